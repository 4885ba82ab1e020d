/* Standard error: warnings, errors and progress. For rank 0 alone. */
#ifndef TOOLS_CLI_NOTICE_H
#define TOOLS_CLI_NOTICE_H

#include "cti/api.h"

/* Each writes one line, with control characters escaped. */
void notice_warning(const char *format, ...) CTI_PRINTF(1);
void notice_error(const char *text);

/* Has warnings go to `receive`, and shows no progress. NULL ends that. */
typedef void WarningReceiver(const char *text, void *arg);
void notice_divert(WarningReceiver *receive, void *arg);

/* Shows how far a task has come, from 0 to 1: on a terminal only, and once it has run for a moment. Cheap to call. */
void progress_show(const char *task, double done);
void progress_end(void);

/* Takes it off the screen until it is next shown. */
void progress_erase(void);

#endif
