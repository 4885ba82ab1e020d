/* What a job and a front end say to each other. Each packet starts with its kind, and is encoded as codec.h has it.
 *
 *   job        HELLO    "cti-monitor", the version, the token, ranks, backend, program
 *   front end  PLAN     for the next round; the first also says that the job is welcome
 *   job        REPORT   round, nanoseconds, counter, and the encodings of statistics, histograms, clusters and classes
 *              ...      plans and reports alternate
 *   job        GOODBYE
 *
 * A plan is sent as soon as the last report is in, so it is normally waiting when the job next dumps. */
#ifndef CTI_MONITOR_PROTOCOL_H
#define CTI_MONITOR_PROTOCOL_H

#include "cti/frontend.h"
#include "cti/profile/model/codec.h"

enum { CTI_PROTOCOL_VERSION = 1, CTI_LONGEST_SMALL_PACKET = 1024 };

typedef enum { CTI_SAY_HELLO = 1, CTI_SAY_PLAN, CTI_SAY_REPORT, CTI_SAY_GOODBYE } cti_saying;

void cti_hello_write(cti_writer *writer, const char *token, int ranks, const char *backend);

/* Fails unless it holds the token. Fills the job's description, which points into the packet. */
int cti_hello_read(cti_blob packet, const char *token, CTI_News *job);

bool cti_plan_is_valid(const CTI_Frontend_plan *plan);
void cti_plan_write(cti_writer *writer, const CTI_Frontend_plan *plan);

/* Fails for a plan that is not valid. The plan points into the packet. */
int cti_plan_read(cti_blob packet, CTI_Frontend_plan *plan);

/* These carry the round's fields of the news. cti_report_end frees its results, also after a failure to read. */
void cti_report_write(cti_writer *writer, const CTI_News *report);
int cti_report_read(cti_blob packet, CTI_News *report);
void cti_report_end(CTI_News *report);

#endif
