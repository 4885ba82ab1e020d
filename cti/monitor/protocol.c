#include "cti/monitor/protocol.h"

#include "cti/monitor/connection_file.h"
#include "cti/profile/model/results.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

enum { LONGEST_NAME = 255 };

static const char greeting[] = "cti-monitor";

static void write_name(cti_writer *writer, const char *name)
{
    cti_write(writer, name, strnlen(name, LONGEST_NAME));
    cti_write_string(writer, "");
}

void cti_hello_write(cti_writer *writer, const char *token, int ranks, const char *backend)
{
    cti_put(writer, CTI_SAY_HELLO);
    cti_write_string(writer, greeting);
    cti_put(writer, CTI_PROTOCOL_VERSION);
    cti_write(writer, token, CTI_TOKEN_LENGTH);
    cti_put(writer, (uint64_t)ranks);
    write_name(writer, backend);
    write_name(writer, program_invocation_short_name);
}

/* Takes the same time wherever they differ. */
static bool same_token(const char *a, const char *b)
{
    volatile int difference = 0;
    for (size_t i = 0; i < CTI_TOKEN_LENGTH; i++) difference |= a[i] ^ b[i];
    return difference == 0;
}

int cti_hello_read(cti_blob packet, const char *token, CTI_News *job)
{
    cti_cursor cursor = cti_cursor_of(packet);
    if (cti_get(&cursor) != CTI_SAY_HELLO || strcmp(cti_read_string(&cursor), greeting) != 0)
        return CTI_FAIL(CTI_ERR_FORMAT, "it does not speak the monitor's protocol");
    const uint64_t version = cti_get(&cursor);
    if (version != CTI_PROTOCOL_VERSION)
        return CTI_FAIL(CTI_ERR_UNSUPPORTED, "it speaks version %" PRIu64 " of the protocol, and this is version %d",
                        version, CTI_PROTOCOL_VERSION);
    char offered[CTI_TOKEN_LENGTH];
    cti_read(&cursor, offered, sizeof offered);
    if (!same_token(offered, token)) return CTI_FAIL(CTI_ERR_FORMAT, "its token is wrong");
    job->ranks = (int)cti_get_at_most(&cursor, INT_MAX);
    job->backend = cti_read_string(&cursor);
    job->program = cti_read_string(&cursor);
    return cti_get_end(&cursor);
}

bool cti_plan_is_valid(const CTI_Frontend_plan *plan)
{
    return plan->bins <= CTI_MAX_BINS && plan->keep >= 0 && plan->keep <= 1 && plan->k <= CTI_MAX_CLUSTERS;
}

void cti_plan_write(cti_writer *writer, const CTI_Frontend_plan *plan)
{
    cti_put(writer, CTI_SAY_PLAN);
    cti_put(writer, plan->histograms);
    cti_put(writer, plan->clusters);
    cti_put(writer, plan->classes);
    cti_put(writer, plan->send_back);
    write_name(writer, plan->counter ? plan->counter : "");
    cti_put(writer, plan->bins);
    cti_put_real(writer, plan->keep);
    cti_put(writer, plan->k);
}

int cti_plan_read(cti_blob packet, CTI_Frontend_plan *plan)
{
    cti_cursor cursor = cti_cursor_of(packet);
    if (cti_get(&cursor) != CTI_SAY_PLAN) cti_reject(&cursor);
    plan->histograms = cti_get(&cursor) != 0;
    plan->clusters = cti_get(&cursor) != 0;
    plan->classes = cti_get(&cursor) != 0;
    plan->send_back = cti_get(&cursor) != 0;
    plan->counter = cti_read_string(&cursor);
    plan->bins = cti_get(&cursor);
    plan->keep = cti_get_real(&cursor);
    plan->k = cti_get(&cursor);
    if (cti_get_end(&cursor) == CTI_SUCCESS && cti_plan_is_valid(plan)) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_FORMAT, "the plan is malformed or out of range");
}

static void write_result(cti_writer *writer, const void *result)
{
    cti_put(writer, result != NULL);
    if (result) cti_put_part(writer, cti_result_encoding(result));
}

void cti_report_write(cti_writer *writer, const CTI_News *report)
{
    cti_put(writer, CTI_SAY_REPORT);
    cti_put(writer, report->round);
    cti_put(writer, report->elapsed);
    cti_put(writer, report->counter);
    write_result(writer, report->statistics);
    write_result(writer, report->histograms);
    write_result(writer, report->clusters);
    write_result(writer, report->classes);
}

static int read_result(cti_cursor *cursor, cti_decode *decode, void *result)
{
    if (!cti_get(cursor)) return CTI_SUCCESS;
    cti_cursor part = cti_get_part(cursor);
    const cti_blob copy = {malloc(part.left + 1), part.left};
    if (!copy.data) return CTI_OUT_OF_MEMORY();
    cti_read(&part, copy.data, copy.size);
    return decode(copy, result);
}

int cti_report_read(cti_blob packet, CTI_News *report)
{
    cti_cursor cursor = cti_cursor_of(packet);
    if (cti_get(&cursor) != CTI_SAY_REPORT) cti_reject(&cursor);
    report->round = cti_get(&cursor);
    report->elapsed = cti_get(&cursor);
    report->counter = cti_get(&cursor);
    CTI_TRY(read_result(&cursor, cti_statistics_decode, (void *)&report->statistics));
    CTI_TRY(read_result(&cursor, cti_histograms_decode, (void *)&report->histograms));
    CTI_TRY(read_result(&cursor, cti_clusters_decode, (void *)&report->clusters));
    CTI_TRY(read_result(&cursor, cti_classes_decode, (void *)&report->classes));
    CTI_TRY(cti_get_end(&cursor));
    return cti_statistics_check(report->statistics, report->counter);
}

void cti_report_end(CTI_News *report)
{
    (void)CTI_Statistics_free(&report->statistics);
    (void)CTI_Histograms_free(&report->histograms);
    (void)CTI_Clusters_free(&report->clusters);
    (void)CTI_Classes_free(&report->classes);
}
