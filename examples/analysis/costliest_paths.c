/* Prints the five costliest call paths of a trace. It runs alone or under any launcher. */
#include <cti.h>
#include <cti/analysis.h>
#include <stdio.h>

/* Rows are in depth-first order, and a path's callers always come with it. */
static void print_paths(CTI_Table tree)
{
    const char *stack[5] = {0};
    const size_t inclusive = CTI_Table_find(tree, "inclusive");
    const uint64_t ticks_per_second = CTI_Table_column(tree, inclusive)->ticks_per_second;
    for (size_t row = 0; row < CTI_Table_row_count(tree); row++) {
        const size_t depth = (size_t)CTI_Table_number(tree, row, CTI_Table_find(tree, "depth"));
        stack[depth] = CTI_Table_text(tree, row, CTI_Table_find(tree, "region"));
        printf("%12.6f ", CTI_Table_number(tree, row, inclusive) / (ticks_per_second ? (double)ticks_per_second : 1));
        for (size_t i = 0; i <= depth; i++) printf(" %s%s", stack[i], i < depth ? " >" : "\n");
    }
}

static int analyse(const char *input)
{
    CTI_Reader reader = NULL;
    CTI_Analysis analysis = NULL;
    int result = CTI_Reader_open(CTI_GROUP_WORLD, input, CTI_DECODER_AUTO, &reader);
    if (result == CTI_SUCCESS) result = CTI_Analysis_create(CTI_GROUP_WORLD, &reader, 1, &analysis);
    if (result == CTI_SUCCESS) result = CTI_Analysis_add(analysis, "tree");
    if (result == CTI_SUCCESS) result = CTI_Analysis_set(analysis, "tree.top", "5");
    if (result == CTI_SUCCESS) result = CTI_Analysis_run(analysis);

    CTI_Table tree = CTI_Analysis_table(analysis, "tree"); /* only rank 0 has it */
    if (tree) print_paths(tree);
    CTI_Analysis_free(&analysis);
    CTI_Reader_close(&reader);
    return result;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s TRACE\n", argv[0]);
        return 2;
    }
    int result = CTI_Init(&argc, &argv);
    if (result == CTI_SUCCESS) result = analyse(argv[1]);
    if (result != CTI_SUCCESS) fprintf(stderr, "%s\n", CTI_Error_message());
    CTI_Finalize();
    return result != CTI_SUCCESS;
}
