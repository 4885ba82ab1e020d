/* The page's data, as JSON that is safe inside a script element. page/data.js describes its shape.
 * A failure is remembered, so a run of calls needs one check, at data_close. A NULL key means an item of an array. */
#ifndef TOOLS_REPORT_DATA_H
#define TOOLS_REPORT_DATA_H

#include "cti/base/names.h"
#include "tools/print/json.h"

typedef struct {
    yajl_gen json;
    cti_names names;
    int status;
} Data;

/* Begins the outermost object. */
int data_open(FILE *out, Data *data);

/* Writes the names, and ends the object. */
int data_close(Data *data);

void data_check(Data *data, int status);

void data_object(Data *data, const char *key);
void data_object_end(Data *data);
void data_array(Data *data, const char *key);
void data_array_end(Data *data);

void data_null(Data *data, const char *key);
void data_text(Data *data, const char *key, const char *text);
void data_count(Data *data, const char *key, uint64_t count);

/* Digits are most of a large report, so each number has only as many as its use needs. */
typedef enum { DIGITS_FOR_COLOUR = 4, DIGITS_FOR_TEXT = 7, DIGITS_FOR_AXIS = 15 } Digits;

void data_real(Data *data, const char *key, double value, Digits digits);

/* Text from the input, as an index into the names. Each is stored once, and the longest are shortened as far as it
 * takes for all to fit a fixed size. */
void data_name(Data *data, const char *key, const char *name);

#endif
