/* Error codes and their text. The library never prints an error, exits or installs a signal handler. */
#ifndef CTI_ERROR_H
#define CTI_ERROR_H

#include "api.h"

CTI_BEGIN_DECLS

/* New codes go at the end. */
#define CTI_ERROR_LIST(X)                                                                 \
    X(CTI_SUCCESS)         /* 0 */                                                        \
    X(CTI_ERR_ARGUMENT)    /* a null handle, or a value out of range */                   \
    X(CTI_ERR_STATE)       /* a call out of turn, such as one before CTI_Init */          \
    X(CTI_ERR_MEMORY)      /* an allocation failed */                                     \
    X(CTI_ERR_LIMIT)       /* a size overflows, or passes a stated limit */               \
    X(CTI_ERR_BACKEND)     /* a backend is unknown, cannot load or has broken */          \
    X(CTI_ERR_TRUNCATED)   /* a message is larger than its receive */                     \
    X(CTI_ERR_MISMATCH)    /* ranks entered different collectives */                      \
    X(CTI_ERR_DEADLOCK)    /* a wait that nobody can end */                               \
    X(CTI_ERR_PEER)        /* a peer died, or finalised while it was awaited */           \
    X(CTI_ERR_TIMEOUT)     /* a wait outlasted CTI_TIMEOUT */                             \
    X(CTI_ERR_SYSTEM)      /* the operating system refused, for a file or a socket say */ \
    X(CTI_ERR_FORMAT)      /* input is malformed or cut short */                          \
    X(CTI_ERR_NOT_FOUND)   /* nothing has that name */                                    \
    X(CTI_ERR_UNSUPPORTED) /* this build or this input cannot do that */

#define CTI_ERROR_ENUMERATOR(name) name,
enum { CTI_ERROR_LIST(CTI_ERROR_ENUMERATOR) };
#undef CTI_ERROR_ENUMERATOR

/* The text of this thread's latest error. It names the operation, the rank and the peer or file, and stays valid
 * until the thread's next failing call. */
CTI_API const char *CTI_Error_message(void);

/* The name of a code, such as "CTI_ERR_PEER". Never NULL. */
CTI_API const char *CTI_Error_name(int code);

/* Sets this thread's error text and returns code, so that callbacks and libraries on top of CTI fail as it does.
 * CTI_Error_message() may be among the arguments. */
CTI_API int CTI_Error_set(int code, const char *format, ...) CTI_PRINTF(2);

CTI_END_DECLS
#endif
