/* Sound files, in every form that the format has. */
#include "cti/base/checked.h"
#include "tests/cube/cubes.h"

#include <math.h>
#include <string.h>

Test(cube, reads_every_form_alike)
{
    for (unsigned form = 0; form < 32; form++) {
        cube_file cube = cube_sample;
        cube.big_endian = form & 1;
        cube.dense = form & 2;
        cube.compressed = form & 4;
        cube.anchor_first = form & 8;
        cube.pax = form & 16;
        const reading result = read_input(written(cube), NULL);
        assert_whole(result, SAMPLE_ROWS);
        assert_lines(result.warnings, "");
        assert_contains(result.about, "Cube 4.4 profile; CTI's tests; time* visits min_time* max_time* bytes_put");
    }
}

/* Score-P 9.4 writes such headers. */
Test(cube, accepts_a_wrong_checksum_and_no_type)
{
    size_t size = 0;
    char *bytes = file_read(written(cube_sample), &size);
    bytes[156] = 0;
    file_write(scratch_path("profile.cubex"), bytes, size);
    assert_whole(read_input(scratch_path(""), NULL), SAMPLE_ROWS);
}

Test(cube, gives_the_call_tree_of_each_location)
{
    assert_lines(read_input(written(cube_sample), NULL).paths,
                 "0 /main: 1 10 1\n0 /main/solve<T>: 2 6 1.5\n0 /main/solve<T>/solve<T>: 4 4.5 4.25\n"
                 "0 /main/solve<T>/solve<T>/MPI_Allreduce: 8 0.25 0.25\n0 /main/output: 1 3 1\n"
                 "0 /main/output/write: 3 2 2\n1 /main: 0 7 0\n1 /main/solve<T>: 1 7 7\n2 /idle: 5 0.5 0.5\n");
}

Test(cube, sums_an_exclusive_metric_up_the_tree)
{
    assert_whole(read_input(written(cube_sample), "visits"),
                 "0,main,1,19,1\n0,solve<T>,6,14,6\n0,MPI_Allreduce,8,8,8\n0,output,1,4,1\n0,write,3,3,3\n"
                 "1,main,0,1,0\n1,solve<T>,1,1,1\n2,idle,5,5,5\n");
}

Test(cube, takes_a_metric_with_no_members_as_zero)
{
    assert_contains(read_input(written(cube_sample), "bytes_put").rows, "0,solve<T>,6,0,0\n");
    cube_file cube = cube_sample;
    cube.metrics = (cube_metric[]){cube_sample.metrics[0], {"time", "INCLUSIVE", "DOUBLE", "sec", NULL}};
    cube.metric_count = 2;
    assert_lines(read_input(written(cube), NULL).warnings,
                 "members 1.index and 1.data are missing, so time is 0 everywhere\n");
    cube.metrics = (cube_metric[]){{"visits", "EXCLUSIVE", "UINT64", "occ", NULL}, cube_sample.metrics[1]};
    assert_lines(read_input(written(cube), NULL).warnings,
                 "members 0.index and 0.data are missing, so visits is 0 everywhere\n");
}

Test(cube, never_adds_up_minima_or_maxima)
{
    assert_whole(read_input(written(cube_sample), "min_time"),
                 "0,main,1,0.03125,10\n0,solve<T>,6,0.03125,1.125\n0,MPI_Allreduce,8,0.03125,0.03125\n0,output,1,3,3\n"
                 "1,solve<T>,1,7,7\n2,idle,5,0.10000000000000001,0.10000000000000001\n");
    assert_contains(read_input(written(cube_sample), "max_time").rows, "0,solve<T>,6,3,3\n");
}

Test(cube, reads_every_field_of_every_data_type)
{
    static const struct {
        const char *name;
        int field;
    } metrics[] = {
        {"DOUBLE", 0},
        {"FLOAT", 0},
        {"INTEGER", 0},
        {"INT64", 0},
        {"INT32", 0},
        {"INT16", 0},
        {"INT8", 0},
        {"UINT64", 0},
        {"UINT32", 0},
        {"UINT16", 0},
        {"UINT8", 0},
        {"RATE.numerator", 0},
        {"RATE.denominator", 1},
        {"COMPLEX.real", 0},
        {"COMPLEX.imaginary", 1},
        {"NDOUBLES(3).2", 2},
        {"HISTOGRAM(2).max", 1},
        {"HISTOGRAM(2).bin1", 3},
        {"TAU_ATOMIC.count", 0},
        {"TAU_ATOMIC.min", 1},
        {"TAU_ATOMIC.max", 2},
        {"TAU_ATOMIC", 3},
        {"TAU_ATOMIC.squares", 4},
    };
    cube_file cube = cube_sample_of_types;
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        cube.big_endian = big_endian;
        const char *path = written(cube);
        for (size_t i = 0; i < CTI_LENGTH(metrics); i++) {
            const int value = 6 + 10 * metrics[i].field;
            assert_contains(read_input(path, metrics[i].name).rows, text_format("1,write,0,%d,%d\n", value, value));
        }
        assert_contains(read_input_with(path, "negative", CTI_READ_NEGATIVE).rows, "1,output,0,-11,-5\n");
        assert_contains(read_input(path, NULL).metadata,
                        "Metric that holds no numbers: SCALE_FUNC\nMetric that holds no numbers: formula\n");
    }
}

static const cube_node two_nodes[] = {{0, "main", NULL}, {1, "f", NULL}};
static long double stored[2];

static long double stored_value(size_t node, size_t location, size_t field)
{
    (void)location, (void)field;
    return stored[node];
}

static reading read_inclusive(const char *data_type, long double caller, long double callee, unsigned what)
{
    stored[0] = caller;
    stored[1] = callee;
    const cube_metric metric = {"met_time", "INCLUSIVE", data_type, "sec", stored_value};
    return read_input_with(written((cube_file){two_nodes, 2, &metric, 1, .location_count = 1}), NULL, what);
}

Test(cube, subtracts_counters_exactly)
{
    const reading result = read_inclusive("UINT64", 0x1p63L + 1, 0x1p63L, 0);
    assert_contains(result.paths, "0 /main: 0 9.22337e+18 1\n");
}

Test(cube, keeps_a_negative_value_only_on_request)
{
    for (const char *const *type = LIST("DOUBLE", "UINT64"); *type; type++) {
        const reading clamped = read_inclusive(*type, 3, 5, 0);
        assert_whole(clamped, "0,main,0,3,0\n0,f,0,5,5\n");
        const reading kept = read_inclusive(*type, 3, 5, CTI_READ_NEGATIVE);
        assert_whole(kept, "0,main,0,3,-2\n0,f,0,5,5\n");
        cr_assert(clamped.invalid_values == 1 && kept.invalid_values == 0);
    }
}

Test(cube, tells_rounding_from_invalid_values)
{
    const reading rounded = read_inclusive("DOUBLE", 1, 1 + 1e-14, CTI_READ_NEGATIVE);
    assert_contains(rounded.rows, "0,main,0,1,0\n");
    cr_assert(rounded.invalid_values == 0);
    static const double invalid[] = {NAN, INFINITY, -INFINITY, 1e30};
    for (size_t i = 0; i < CTI_LENGTH(invalid); i++) {
        const reading result = read_inclusive("DOUBLE", 3, invalid[i], CTI_READ_NEGATIVE);
        assert_whole(result, "0,main,0,3,3\n");
        cr_assert(result.invalid_values == 1);
    }
}

Test(cube, knows_threads_and_gpu_streams_in_any_order)
{
    cube_file cube = cube_sample;
    cube.location_count = 3;
    cube.system = "<locationgroup Id=\"1\"><name>CUDA Context 1</name><rank>8</rank><type>accelerator</type>"
                  "<attr key=\"Creating location group\" value=\"MPI Rank 7\"/>"
                  "<location Id=\"1\"><name>CUDA[0:7]</name><rank>0</rank><type>accelerator stream</type></location>"
                  "</locationgroup><locationgroup Id=\"0\"><name>MPI Rank 7</name><rank>7</rank><type>process</type>"
                  "<location Id=\"0\"><name>OMP thread 1</name><rank>1</rank><type>thread</type></location>"
                  "<location Id=\"2\"><name>Master thread</name><rank>0</rank><type>thread</type></location>"
                  "</locationgroup>";
    const reading result = read_input(written(cube), NULL);
    assert_whole(result, SAMPLE_ROWS);
    assert_lines(result.locations, "0: cpu 1 of rank 7\n1: gpu 0 of rank 7\n2: cpu 0 of rank 7\n");

    cube.system = "<process Id=\"0\"><rank>4</rank><thread Id=\"0\"><rank>0</rank></thread>"
                  "<thread Id=\"1\"><type>metric</type></thread><thread Id=\"2\"><type>new</type></thread></process>";
    assert_lines(read_input(written(cube), NULL).locations,
                 "0: cpu 0 of rank 4\n1: metric 0 of rank 4\n2: other 0 of rank 4\n");
}

Test(cube, warns_of_clustered_iterations)
{
    const cube_file cube = with_text(cube_sample, "<metrics>", "<attr key=\"CLUSTERING\" value=\"ON\"/><metrics>");
    assert_contains(read_input(written(cube), NULL).warnings, "merged into clusters");
}

static long double distinct_value(size_t node, size_t location, size_t field)
{
    (void)field;
    return node % 100 == 0 ? (long double)(location * 1000 + node + 1) : 0;
}

static void check_location(CTI_Reader reader, size_t location)
{
    const CTI_Location_summary *summary = NULL;
    cr_assert(!CTI_Reader_read(reader, location, CTI_READ_PROFILE, NULL, NULL, &summary) && !summary->damage);
    cr_assert(summary->tree_count == 3);
    for (size_t i = 0; i < summary->tree_count; i++)
        cr_assert(summary->tree[i].exclusive == distinct_value(100 * i, location, 0));
}

/* Each of these takes several blocks, and the second has rows that keep their inflaters. */
Test(cube, reads_locations_in_any_order_across_blocks)
{
    cube_node nodes[210];
    for (size_t i = 0; i < CTI_LENGTH(nodes); i++) nodes[i] = (cube_node){0, "f", NULL};
    const cube_metric metric = {"time", "EXCLUSIVE", "DOUBLE", "sec", distinct_value};
    cr_assert(!CTI_Init(NULL, NULL));
    for (int form = 0; form < 3; form++) {
        const size_t count = form == 1 ? 8300 : 2000;
        const cube_file cube = {nodes, CTI_LENGTH(nodes), &metric, 1, count, .dense = true, .compressed = form > 0};
        CTI_Reader reader = CTI_READER_NULL;
        cr_assert(!CTI_Reader_open(CTI_GROUP_WORLD, written(cube), CTI_DECODER_AUTO, &reader));
        check_location(reader, count - 1);
        for (size_t location = 0; location < count; location += 7) check_location(reader, location);
        cr_assert(!CTI_Reader_close(&reader));
    }
    cr_assert(!CTI_Finalize());
}
