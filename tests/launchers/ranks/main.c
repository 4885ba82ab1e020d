/* scenario NAME FOLDER */
#include "scenario.h"

#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { PROMISED_SECONDS = 5, LAST_RESORT_SECONDS = 200 };

int rank = -1, ranks, victim;
static int reports;

void report(const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    char line[sizeof text + 32];
    if (write(reports, line, (size_t)snprintf(line, sizeof line, "[%d] %s\n", rank, text)) < 0) abort();
}

void expect(bool condition, const char *what)
{
    if (condition) return;
    report("WRONG: %s", what);
    exit(EXIT_FAILURE);
}

void must(int status)
{
    expect(status == CTI_SUCCESS, CTI_Error_message());
}

void give_signal(const char *name)
{
    close(creat(name, S_IRUSR));
}

void await_signal(const char *name)
{
    while (access(name, F_OK) != 0) usleep(1000);
}

int checked_sum(CTI_Group group, size_t count)
{
    int size = 0, own = 0;
    must(CTI_Group_size(group, &size));
    must(CTI_Group_rank(group, &own));
    int64_t *values = malloc(count * sizeof *values);
    if (!values) abort();
    for (size_t i = 0; i < count; i++) values[i] = (int64_t)i + own;
    const int status = CTI_Allreduce(group, values, values, count, CTI_INT64, CTI_SUM);
    for (size_t i = 0; status == CTI_SUCCESS && i < count; i++)
        expect(values[i] == (int64_t)i * size + size * (size - 1) / 2, "a sum");
    free(values);
    return status;
}

static void play(int (*scenario)(void))
{
    must(CTI_Group_rank(WORLD, &rank));
    must(CTI_Group_size(WORLD, &ranks));
    victim = ranks - 2;
    const uint64_t start = CTI_Time();
    const int status = scenario();
    if (status == CTI_SUCCESS) {
        report("done");
    } else {
        const bool prompt = CTI_Time() - start < PROMISED_SECONDS * UINT64_C(1000000000);
        report("%s %s: %s", prompt ? "promptly" : "late", CTI_Error_name(status), CTI_Error_message());
        expect(CTI_Barrier(WORLD) != CTI_SUCCESS, "the group did not stay failed");
    }
    CTI_Finalize();
    report("finalised");
}

int main(int argc, char **argv)
{
#define SCENARIO_ENTRY(name) {#name, name},
    static const struct {
        const char *name;
        int (*body)(void);
    } scenarios[] = {SCENARIO_LIST(SCENARIO_ENTRY)};

    if (argc != 3 || chdir(argv[2]) != 0) return EXIT_FAILURE;
    reports = open("reports", O_WRONLY | O_CREAT | O_APPEND, S_IRUSR | S_IWUSR);
    flock(reports, LOCK_SH);
    alarm(LAST_RESORT_SECONDS);

    const char *own = getenv("PMIX_RANK");
    if (strcmp(argv[1], "die_unjoined") == 0 && own && strcmp(own, "1") == 0) raise(SIGKILL);
    if (strcmp(argv[1], "stall_unjoined") == 0 && own && strcmp(own, "1") == 0) return await_signal("gave-up"), 0;
    const int status = CTI_Init(NULL, NULL);
    if (status != CTI_SUCCESS) {
        report("cannot start, %s: %s", CTI_Error_name(status), CTI_Error_message());
        give_signal("gave-up");
        return EXIT_SUCCESS; /* so that the launcher lets the others report too */
    }
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++)
        if (strcmp(argv[1], scenarios[i].name) == 0) play(scenarios[i].body);
    return EXIT_SUCCESS;
}
