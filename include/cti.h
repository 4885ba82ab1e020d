/* CTI: collectives, messages, datatypes and profile aggregation for performance tools, with or without MPI.
 *
 * Unless it says otherwise, a call returns CTI_SUCCESS or an error code, and writes its outputs only on success.
 * A rank's groups and requests are used by one thread at a time. */
#ifndef CTI_H
#define CTI_H

#include "cti/classify.h"
#include "cti/cluster.h"
#include "cti/collective.h"
#include "cti/dictionary.h"
#include "cti/error.h"
#include "cti/event.h"
#include "cti/frontend.h"
#include "cti/group.h"
#include "cti/histogram.h"
#include "cti/message.h"
#include "cti/monitor.h"
#include "cti/profile.h"
#include "cti/recorder.h"
#include "cti/reduce.h"
#include "cti/runtime.h"
#include "cti/statistics.h"
#include "cti/timers.h"
#include "cti/type.h"
#include "cti/view.h"

#endif
