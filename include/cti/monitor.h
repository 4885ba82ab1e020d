/* A job's side of live monitoring. It reports to the front end whose connection file CTI_MONITOR names.
 *
 * A front end that is missing, slow or killed never fails the job, and a dump connects to one that starts later. No
 * call waits for it longer than CTI_MONITOR_WAIT_MS, and once it has been late no call waits at all until it catches
 * up. Profiles that cannot be analysed, because two ranks have one location id say, end the monitoring too. The only
 * errors are null arguments and a group that has failed. */
#ifndef CTI_MONITOR_H
#define CTI_MONITOR_H

#include "statistics.h"

CTI_BEGIN_DECLS

enum { CTI_MONITOR_WAIT_MS = 1000 };

typedef struct CTI_Monitor_s *CTI_Monitor;

/* Collective. Rank 0 connects, if its CTI_MONITOR is set. The group must outlive the monitor. */
CTI_API int CTI_Monitor_open(CTI_Group group, CTI_Monitor *made);

/* Disconnects, and waits for no other rank. */
CTI_API int CTI_Monitor_close(CTI_Monitor *monitor);

/* An online dump: runs the analyses that the front end asks for, and reports them. Collective. The front end takes a
 * counter named "time" to be nanoseconds. If any profile is streaming, it gets statistics alone.
 *
 * If it asks for results to be sent back, every rank's *sent_back gets the statistics, which the caller frees, and
 * otherwise NULL. sent_back may itself be NULL. */
CTI_API int CTI_Monitor_dump(CTI_Monitor monitor, CTI_Profile profile, CTI_Statistics *sent_back);

/* On rank 0, why the front end that CTI_MONITOR names is not getting reports. NULL if it is, if none is named, and on
 * other ranks. The text lasts until the monitor's next call. */
CTI_API const char *CTI_Monitor_problem(CTI_Monitor monitor);

CTI_END_DECLS
#endif
