/* Every verb, in the order that --help shows them. X(name) stands for `const Verb verb_name`. */
#ifndef TOOLS_VERBS_LIST_H
#define TOOLS_VERBS_LIST_H

#include "tools/cli/verb.h"

#define VERB_LIST(X) \
    X(profile)       \
    X(tree)          \
    X(comm)          \
    X(report)        \
    X(efficiency)    \
    X(waits)         \
    X(path)          \
    X(timeline)      \
    X(counters)      \
    X(export)        \
    X(hist)          \
    X(cluster)       \
    X(classify)      \
    X(diff)          \
    X(scaling)       \
    X(info)          \
    X(monitor)       \
    X(run)           \
    X(backends)

#define VERB_DECLARATION(name) extern const Verb verb_##name;
VERB_LIST(VERB_DECLARATION)
#undef VERB_DECLARATION

#endif
