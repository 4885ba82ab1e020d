/* libotf2 has one error handler for the whole process, and it belongs to the host. */
#include "tests/otf2/reading.h"

#include <otf2/otf2.h>
#include <stdio.h>

TestSuite(error_handler, .init = start_cti, .fini = end_cti);

__attribute__((format(printf, 6, 0))) static OTF2_ErrorCode count_error(void *count, const char *file, uint64_t line,
                                                                        const char *function, OTF2_ErrorCode code,
                                                                        const char *format, va_list arguments)
{
    (void)file, (void)line, (void)function, (void)format, (void)arguments;
    ++*(int *)count;
    return code;
}

/* libotf2 reports the archive's duplicate mapping table as an error, and the read goes on. */
static void read_with_libotf2(void)
{
    CTI_Reader reader = open_reader(generated((trace_shape){1, 10, .mapped = true}), CTI_DECODER_LIBOTF2);
    assert_contains(profile_text(reader, 0), "0,\"f1\",1,");
    ok(CTI_Reader_close(&reader));
}

Test(error_handler, of_the_host_stays_with_its_data)
{
    int count = 0;
    (void)OTF2_Error_RegisterCallback(count_error, &count);
    read_with_libotf2();
    cr_assert_gt(count, 0);
    count = 0;
    cr_assert_null(OTF2_Reader_Open(NULL));
    cr_assert_gt(count, 0);
    cr_assert_eq(OTF2_Error_RegisterCallback(NULL, NULL), count_error);
}

Test(error_handler, without_one_only_the_hosts_own_errors_are_printed)
{
    const char *log = scratch_path("log");
    cr_assert_not_null(freopen(log, "w", stderr));
    read_with_libotf2();
    cr_assert_eq(fflush(stderr), 0);
    assert_same_text(file_read(log, NULL), "");
    cr_assert_null(OTF2_Reader_Open(NULL));
    cr_assert_eq(fflush(stderr), 0);
    assert_contains(file_read(log, NULL), "[OTF2] ");
}
