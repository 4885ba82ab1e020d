/* A small archive with sampled counters, written by libotf2. */
#ifndef TESTS_TIMELINE_SAMPLED_H
#define TESTS_TIMELINE_SAMPLED_H

/* Returns a new folder. Ticks are microseconds, and the trace lasts from 100 to 200.
 *
 * Location 0 is a thread that runs "main", with the total "cycles" and the gauge "heap" (3 and then 5, in units of 2^10
 * bytes) at its enter and leave. Location 1 is a metric location. It samples "power" in W: 10.5 at 110, 20 at 120, NaN
 * at 130 and 29.5 at 190. It samples "temperature" for two things: -5 at 140 for instance 3, and 7 at 150 for 4. */
const char *sampled_trace(void);

#endif
