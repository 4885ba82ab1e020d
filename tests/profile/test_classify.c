#include "tests/profile/table.h"

#include <regex.h>

static void check_guesses(CTI_Class expected, const char *const names[])
{
    for (; *names; names++) check_at(__FILE__, __LINE__, *names, CTI_Class_guess(*names) == expected);
}

Test(classify, names_suggest_classes)
{
    check_guesses(CTI_CLASS_POINT_TO_POINT,
                  LIST("MPI_Send", "MPI_Irecv()", "MPI_Waitall()  ", "mpi_sendrecv_", "MPI_Get",
                       "int MPI_Iprobe(int, int) C", "MPI_Send_init", "shmem_int_put"));
    check_guesses(CTI_CLASS_COLLECTIVE,
                  LIST("MPI_Allreduce()", "MPI_Ibarrier", "MPI_Neighbor_alltoallw", "MPI_Win_fence", "ncclAllReduce",
                       "!$omp implicit barrier @jacobi.c:252", "for (barrier enter/exit) [OpenMP location: file:a.c]",
                       "pthread_mutex_lock", "cudaDeviceSynchronize", "clFinish", "acc_wait@hydro.f90:256"));
    check_guesses(CTI_CLASS_IO, LIST("MPI_File_write_all", "fwrite", "read()", "H5Dwrite", "ADIOS open",
                                     "ssize_t write(int, const void *, size_t) C"));
    check_guesses(CTI_CLASS_OTHER, LIST("MPI_Init()", "MPI_Comm_rank", "MPI_Get_count()", "MPI_Type_get_extent",
                                        "MPI_Wtime", "MPI_Type_create_indexed_block", "cuInit", "hipMalloc", "usleep"));
    check_guesses(CTI_CLASS_COMPUTATION,
                  LIST("", "main", "int main(int, char **) [{mpi_send.c} {1,1}]", "read_mesh", "cull", "clover_pack",
                       "!$omp for @barrier.c:3", ".TAU application", "Grid::write(int)", "(", "send_halo"));
    CHECK(same_text(CTI_Class_name(CTI_CLASS_IO), "io") && !CTI_Class_name(CTI_CLASS_COUNT));
}

Test(classify, finds_idle_time_and_waits_for_a_device_only_for_those_who_ask)
{
    CHECK(CTI_Class_of_region("hipEventSynchronize", CTI_CLASS_OTHER) == CTI_CLASS_DEVICE_WAIT);
    CHECK(CTI_Class_of_region("acc_wait@a.c:1", CTI_CLASS_COLLECTIVE) == CTI_CLASS_DEVICE_WAIT);
    CHECK(CTI_Class_of_region("cudaStreamWaitEvent", CTI_CLASS_BY_NAME) == CTI_CLASS_OTHER);
    CHECK(CTI_Class_of_region("nanosleep", CTI_CLASS_BY_NAME) == CTI_CLASS_IDLE);
    CHECK(CTI_Class_of_region("sleep", CTI_CLASS_COMPUTATION) == CTI_CLASS_COMPUTATION);
    CHECK(CTI_Class_of_region("save", CTI_CLASS_IO) == CTI_CLASS_IO);
    CHECK(CTI_Class_guess("nanosleep") == CTI_CLASS_OTHER);
    size_t count = 0;
    for (CTI_Class each = 0; CTI_Class_name(each); each = CTI_Class_next(each), count++)
        CHECK(CTI_Class_basic(each) < CTI_CLASS_COUNT && (int)each < CTI_CLASS_LIMIT);
    CHECK(count == 7);
}

static bool matches(const char *pattern, const char *name)
{
    regex_t compiled;
    CHECK(regcomp(&compiled, text_format("^(%s)(_init)?(_c)?$", pattern), REG_EXTENDED | REG_ICASE | REG_NOSUB) == 0);
    const bool found = regexec(&compiled, name, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

/* By the standard's chapters, less the calls that only make or query objects. */
static CTI_Class class_in_the_standard(const char *name)
{
    if (matches("File_.*", name)) return CTI_CLASS_IO;
    if (matches(
            "I?(Neighbor_)?(Barrier|Bcast|(All)?(Gatherv?|Reduce)|Scatterv?|Alltoall[vw]?|Reduce_scatter.*|(Ex)?Scan)",
            name) ||
        matches("Win_(fence|(un)?lock.*|flush.*|sync|post|start|complete|wait|test)", name))
        return CTI_CLASS_COLLECTIVE;
    if (matches(
            "I?([BRSP]?Send|[MP]?Recv|Sendrecv.*|M?Probe)|(Wait|Test|Start)(all|any|some)?|Cancel|Pready.*|Parrived",
            name) ||
        matches("Request_get_status.*|R?(Put|Get|(Get_)?Accumulate)|Fetch_and_op|Compare_and_swap", name))
        return CTI_CLASS_POINT_TO_POINT;
    return CTI_CLASS_OTHER;
}

Test(classify, every_function_of_the_mpi_standard_in_every_spelling)
{
    static const char *const names[] = {
#define CTI_MPI_COVERED(result, name, parameters) #name,
#include "bindings/mpi/include/cti-mpi/covered.h"
#define CTI_MPI_UNSUPPORTED(name, raised_on, parameters) #name,
#include "bindings/mpi/include/cti-mpi/unsupported.h"
        "Comm_c2f", "Status_f2c", "Status_c2f08", "Sizeof", "F_sync_reg", NULL};
    const char *const spellings[][2] = {
        {"MPI_", ""}, {"PMPI_", "()  "}, {"mpi_", "_"}, {"mpi_", "_f08_"}, {"int MPI_", "(void *) C"}};
    for (const char *const *name = names; *name; name++) {
        const CTI_Class expected = class_in_the_standard(*name);
        for (size_t i = 0; i < 5; i++)
            check_guesses(expected, LIST(text_format("%s%s%s", spellings[i][0], *name, spellings[i][1])));
    }
    check_guesses(CTI_CLASS_POINT_TO_POINT, LIST("MPI_Get_accumulate", "PMPI_Send", "MPI_Wait (halo)", "MPI_Recv<8>"));
    check_guesses(CTI_CLASS_OTHER, LIST("MPI_Topo_test", "MPI_Attr_put", "MPI_Reduce_local", "MPI_Test_cancelled"));
}

Test(classify, labels_each_location_with_its_largest_class)
{
    const Table table = table_of(4, 3);
    table.names[0] = "solve", table.names[1] = "MPI_Recv", table.names[2] = "MPI_Wait";
    table_set(&table, 0, 0, 10), table_set(&table, 0, 1, 9);
    table_set(&table, 1, 0, 10), table_set(&table, 1, 1, 6), table_set(&table, 1, 2, 6);
    table_set(&table, 2, 0, 3), table_set(&table, 2, 2, 3);
    const CTI_Class labels[] = {CTI_CLASS_COMPUTATION, CTI_CLASS_POINT_TO_POINT, CTI_CLASS_COMPUTATION,
                                CTI_CLASS_OTHER};
    for (int ranks = 1; ranks <= 5; ranks++) {
        Results results = analyse(&table, ranks);
        for (size_t i = 0; i < 4; i++) {
            const CTI_Classified_location *found = CTI_Classes_location(results.classes, i);
            CHECK(found->location == i && found->label == labels[i]);
        }
        CHECK(is_whole(CTI_Classes_location(results.classes, 1)->time[CTI_CLASS_POINT_TO_POINT], 12));
        const CTI_Class_total *total = CTI_Classes_total(results.classes, CTI_CLASS_POINT_TO_POINT);
        CHECK(is_whole(total->time, 24) && total->locations == 1);
        results_free(&results);
    }
}

static int classify_with_a_role(void *unused)
{
    (void)unused;
    CTI_Profile profile = NULL;
    Results results = {0};
    size_t region = 0;
    OK(CTI_Profile_create(NULL, &profile));
    if (world_rank() == 1) OK(CTI_Profile_define_region(profile, "MPI_Send", CTI_CLASS_IO, &region));
    add_value(profile, (uint64_t)world_rank(), "MPI_Send", 5);
    OK(CTI_Statistics_reduce(profile, CTI_GROUP_WORLD, CTI_ALL_RANKS, &results.statistics));
    OK(CTI_Classes_reduce(profile, results.statistics, 0, CTI_GROUP_WORLD, CTI_ALL_RANKS, &results.classes));
    CHECK(CTI_Classes_total(results.classes, CTI_CLASS_IO)->locations == 3);
    results_free(&results);
    return CTI_Profile_free(&profile);
}

Test(classify, a_class_given_on_any_rank_overrides_the_name_on_all)
{
    OK(CTI_Run(3, classify_with_a_role, NULL));
}
