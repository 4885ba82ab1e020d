/* Whole programs: OTF2's own parallel reader, the examples, a real tracer, and the command's bounds. */
#include "tests/otf2/reading.h"

#include <string.h>

static const char *built(const char *relative)
{
    if (!file_exists(build_path(relative))) cr_skip_test("%s is not built", relative);
    return build_path(relative);
}

/* Three ways to set collectives, by four ways to read. */
static void check_parallel_reader(launch_kind kind, int ranks)
{
    const char *anchor = shared_path("data/cases/otf2/counting/traces.otf2");
    const char *program = built("tests/otf2/otf2_parallel_reader");
    for (int mode = 0; mode < 12; mode++) {
        const char *const *modes = LIST(program, anchor, text_format("%d", mode / 4), text_format("%d", mode % 4));
        assert_status(launch(kind, ranks, list_join(modes, LIST("0", "1", "2", "3"))), 0);
    }
}

Test(parallel_reader, on_serial)
{
    check_parallel_reader(LAUNCH_SERIAL, 1);
}

Test(parallel_reader, on_pmix)
{
    check_parallel_reader(LAUNCH_PMIX, 3);
}

Test(parallel_reader, on_mpi)
{
    check_parallel_reader(launch_available(LAUNCH_MPICH) ? LAUNCH_MPICH : LAUNCH_OPENMPI, 3);
}

static const char *profile_of(const char *folder, CTI_Decoder decoder)
{
    CTI_Reader reader = open_reader(folder, decoder);
    const char *text = profile_text(reader, READ_ALL & ~CTI_READ_COUNTS);
    cr_assert_eq(faults_of(reader)->damage_count, 0);
    ok(CTI_Reader_close(&reader));
    return text;
}

Test(examples, the_demo_trace_has_a_slow_rank)
{
    const char *folder = scratch_path("demo");
    assert_status(run(LIST(built("examples/demo_trace"), folder)), 0);
    const run_result found = assert_status(run(LIST(built("examples/longest_call"), folder, "compute_fluxes")), 0);
    assert_contains(found.out, " ms on location 11\n");
    assert_contains(assert_status(run(LIST(built("examples/demo_trace"), folder)), 1).err, "cannot make a trace in");
}

Test(examples, processes_and_threads_write_the_same_demo_trace, .init = start_cti, .fini = end_cti)
{
    assert_status(launch(LAUNCH_PMIX, 3, LIST(built("examples/demo_trace"), scratch_path("processes"))), 0);
    assert_status(run(LIST(built("examples/demo_trace"), scratch_path("threads"), "3")), 0);
    const char *profile = profile_of(scratch_path("processes"), CTI_DECODER_NATIVE);
    assert_same_text(profile, profile_of(scratch_path("threads"), CTI_DECODER_NATIVE));
    assert_same_text(profile, baseline_text(scratch_path("threads/traces.otf2")));
}

/* A real run of the HPC Challenge benchmarks, at their smallest. */
Test(producers, a_fresh_eztrace_trace, .init = start_cti, .fini = end_cti)
{
    if (!program_installed("eztrace") || !program_installed("hpcc")) cr_skip_test("eztrace or hpcc is not installed");
    const char *folder = scratch_folder();
    file_write_text(
        text_format("%s/hpccinf.txt", folder),
        "\n\nHPL.out\n8\n1\n64\n1\n16\n0\n1\n1\n2\n16.0\n1\n2\n1\n4\n1\n2\n1\n1\n1\n1\n1\n1\n2\n64\n0\n0\n1\n8\n"
        "#\n0\n64\n0\n16\n");
    assert_status(
        launch_with(LAUNCH_OPENMPI, 2, LIST("eztrace", "-t", "openmpi", "hpcc"), (run_options){.folder = folder}), 0);
    const char *anchor = paths_matching(text_format("%s/*/*.otf2", folder))[0];
    cr_assert_not_null(anchor);
    const char *expected = baseline_text(anchor);
    assert_contains(expected, "\"MPI_Allreduce\"");
    assert_same_text(profile_of(anchor, CTI_DECODER_NATIVE), expected);
    assert_same_text(profile_of(anchor, CTI_DECODER_LIBOTF2), expected);
}

Test(command, libotf2_prints_nothing_of_its_own)
{
    const char *folder = generated((trace_shape){.locations = 2, .events = 10, .mapped = true});
    size_t size = 0;
    char *anchor = file_read(text_format("%s/traces.otf2", folder), &size);
    anchor[10] = 99; /* the minor version, which libotf2 warns of, as it does of the duplicate mapping table */
    file_write(text_format("%s/traces.otf2", folder), anchor, size);
    const run_result result = run(LIST(built("tools/cti"), "profile", "--decoder", "libotf2", folder));
    assert_same_text(assert_status(result, 0).err, "");
}

Test(command, descriptors_do_not_grow_with_locations)
{
    const char *folder = generated((trace_shape){.locations = 200, .events = 10, .small_chunks = true});
    for (const char *const *decoder = LIST("native", "libotf2"); *decoder; decoder++)
        assert_status(run(LIST("prlimit", "--nofile=32", built("tools/cti"), "profile", "-j", "4", "--decoder",
                               *decoder, folder)),
                      0);
}
