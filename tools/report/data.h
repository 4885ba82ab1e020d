/* The page's data, as JSON that is safe inside a script element. page/data.js describes its shape.
 * A failure is remembered, so a run of calls needs one check, at data_close. A NULL key means an item of an array. */
#ifndef TOOLS_REPORT_DATA_H
#define TOOLS_REPORT_DATA_H

#include "analysis/base/cell.h"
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

/* Exactly, or null for an empty cell. A whole number that a double cannot hold is written as a string of digits. */
void data_number(Data *data, const char *key, Cell number);

/* In place, and shortened to a few kilobytes. */
void data_text(Data *data, const char *key, const char *text);

/* As an index into the names. Each is stored once, and the longest are shortened as far as it takes for all to fit a
 * fixed size. */
void data_name(Data *data, const char *key, const char *name);

#endif
