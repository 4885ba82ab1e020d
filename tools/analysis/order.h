/* For comparison functions. */
#ifndef TOOLS_ANALYSIS_ORDER_H
#define TOOLS_ANALYSIS_ORDER_H

/* -1, 0 or 1, as the number a is less than, equal to or greater than b. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
