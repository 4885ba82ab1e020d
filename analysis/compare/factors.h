/* The POP factors at each size of "scaling", as means over the repeats. */
#ifndef ANALYSIS_COMPARE_FACTORS_H
#define ANALYSIS_COMPARE_FACTORS_H

#include "analysis/compare/sizes.h"

/* Makes the table "scaling.factors", for runs that use efficiency_module. Two factors compare sizes: computation is
 * how well a rank's mean useful time scales, and global is that times the parallel efficiency. */
int factors_publish(const Sizes *sizes, const Run runs[], size_t count);

#endif
