/* Every verb, in the order that --help shows them. X(name) stands for `const Verb verb_name`. */
#ifndef TOOLS_VERBS_LIST_H
#define TOOLS_VERBS_LIST_H

#include "tools/cli/verb.h"

#define VERB_LIST(X) \
    X(profile)       \
    X(tree)          \
    X(comm)          \
    X(timeline)      \
    X(counters)      \
    X(waits)         \
    X(path)          \
    X(efficiency)    \
    X(hist)          \
    X(cluster)       \
    X(classify)      \
    X(diff)          \
    X(scaling)       \
    X(report)        \
    X(export)        \
    X(monitor)       \
    X(run)           \
    X(info)          \
    X(backends)

#define VERB_DECLARATION(name) extern const Verb verb_##name;
VERB_LIST(VERB_DECLARATION)
#undef VERB_DECLARATION

#endif
