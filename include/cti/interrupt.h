/* Stopping long work early, as on Ctrl-C. Link with cti-readers. */
#ifndef CTI_INTERRUPT_H
#define CTI_INTERRUPT_H

#include "api.h"

CTI_BEGIN_DECLS

/* Returns true to stop the work. */
typedef bool CTI_Interrupt_check(void *arg);

/* Has this thread call `check` between the batches of every read, and about 50 times a second while it waits in a
 * call of cti/query.h or cti/stream.h. The call that is stopped fails with CTI_ERR_STATE. NULL ends the checks. */
CTI_API void CTI_Interrupt_set(CTI_Interrupt_check *check, void *arg);

/* Makes this thread's check now, and fails if it says to stop. */
CTI_API int CTI_Interrupt_poll(void);

CTI_END_DECLS
#endif
