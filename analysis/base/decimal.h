/* Doubles as text that reads back as the same value. */
#ifndef ANALYSIS_BASE_DECIMAL_H
#define ANALYSIS_BASE_DECIMAL_H

enum { DECIMAL_SIZE = 32 };

/* Writes what the first of %.15g, %.16g and %.17g that reads back as `value` gives. */
void decimal_write(double value, char text[DECIMAL_SIZE]);

#endif
