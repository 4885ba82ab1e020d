/* JSON on a stream, through yajl. Other values are written with yajl's own calls, and yajl_gen_free ends it. */
#ifndef TOOLS_PRINT_JSON_H
#define TOOLS_PRINT_JSON_H

#include "analysis/base/units.h"

#include <stdio.h>
#include <yajl/yajl_gen.h>

/* The "format_version" of every document. It rises when a key goes or changes its meaning. */
enum { JSON_FORMAT_VERSION = 1 };

int json_open(FILE *out, bool indented, yajl_gen *json);

/* A key or a string. JSON cannot hold a byte that is not UTF-8, so such a byte becomes four characters, like \xE9. */
int json_text(yajl_gen json, const char *text);

/* A value, with its key unless that is NULL. */
int json_cell(yajl_gen json, const char *key, Cell cell, Meaning meaning, Scale scale);

/* The same string as json_text writes, with its quotes, for the caller to free. */
int json_quote(const char *text, char **quoted);

#endif
