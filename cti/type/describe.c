/* A type as text: one line for each constructor call, and one for the result. */
#include "cti/type/graph.h"
#include "cti/type/object.h"

#include <stdio.h>
#include <stdlib.h>

static void print_type(FILE *out, const cti_graph *graph, CTI_Type type)
{
    if (cti_type_is_derived(type))
        fprintf(out, "t%zu", cti_graph_find(graph, type) + 1);
    else
        fputs(cti_type_properties_of(type)->name, out);
}

static void print_value(FILE *out, const cti_graph *graph, cti_value_kind kind, cti_value value)
{
    switch (kind) {
    case CTI_VALUE_SIZE: fprintf(out, "%zu", value.size); break;
    case CTI_VALUE_OFFSET: fprintf(out, "%td", value.offset); break;
    case CTI_VALUE_ORDER: fputs(value.size == CTI_ORDER_C ? "CTI_ORDER_C" : "CTI_ORDER_FORTRAN", out); break;
    case CTI_VALUE_ITEM: print_type(out, graph, value.item); break;
    }
}

static void print_recipe(FILE *out, const cti_graph *graph, const cti_recipe *recipe)
{
    const cti_signature *signature = &cti_signatures[recipe->kind];
    fprintf(out, " = %s(", signature->name);
    for (size_t argument = 0; argument < signature->count; argument++) {
        const cti_parameter parameter = signature->parameters[argument];
        if (parameter.is_array) fputc('{', out);
        for (size_t i = 0; i < cti_recipe_length(recipe, argument); i++) {
            if (i > 0) fputs(", ", out);
            print_value(out, graph, parameter.kind, cti_recipe_value(recipe, argument, i));
        }
        if (parameter.is_array) fputc('}', out);
        fputs(argument + 1 < signature->count ? ", " : ")\n", out);
    }
}

static void print_graph(FILE *out, const cti_graph *graph, CTI_Type type)
{
    for (size_t i = 0; i < graph->types.count; i++) {
        print_type(out, graph, graph->types.items[i]);
        print_recipe(out, graph, &graph->types.items[i]->recipe);
    }
    const cti_type_properties *properties = cti_type_properties_of(type);
    const cti_interval data = properties->shape.data;
    print_type(out, graph, type);
    fprintf(out, ": size %zu, lower bound %td, extent %td, true lower bound %td, true extent %td\n",
            properties->shape.layout.size, properties->lower_bound, properties->extent, data.low, data.high - data.low);
}

static int describe(const cti_graph *graph, CTI_Type type, char **text)
{
    char *printed = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&printed, &size);
    if (!out) return CTI_OUT_OF_MEMORY();
    print_graph(out, graph, type);
    const bool failed = ferror(out);
    if (fclose(out) != 0 || failed || !printed) {
        free(printed);
        return CTI_OUT_OF_MEMORY();
    }
    *text = printed;
    return CTI_SUCCESS;
}

int CTI_Type_describe(CTI_Type type, char **text)
{
    CTI_TRY(cti_type_check(__func__, type, text != NULL));
    cti_graph graph = {0};
    int status = cti_graph_add(&graph, type);
    if (status == CTI_SUCCESS) status = describe(&graph, type, text);
    cti_graph_free(&graph);
    return status;
}
