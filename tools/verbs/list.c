#include "tools/verbs/list.h"

#define VERB_ADDRESS(name) &verb_##name,
const Verb *const verbs[] = {VERB_LIST(VERB_ADDRESS) NULL};
