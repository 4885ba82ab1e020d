/* Choosing how a node is moved, from its structure and this processor's kernels. */
#ifndef CTI_TYPE_PLAN_H
#define CTI_TYPE_PLAN_H

#include "cti/type/layout.h"

/* Fills in the kernels and the plan, in bounded time and memory. */
void cti_plan_node(cti_pool *pool, cti_node *node);

#endif
