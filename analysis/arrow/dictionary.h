/* The names that a column's codes stand for. A zeroed one is empty. */
#ifndef ANALYSIS_ARROW_DICTIONARY_H
#define ANALYSIS_ARROW_DICTIONARY_H

#include "cti/arrow.h"
#include "cti/base/names.h"

typedef struct DictionaryBuffers DictionaryBuffers;

typedef struct {
    cti_names names;
    DictionaryBuffers *buffers; /* of the latest export. Later ones share them until a name is added */
} Dictionary;

/* Gives the name's code, and adds it if it is new. */
int dictionary_code(Dictionary *dictionary, const char *name, int32_t *code);

/* Gives the names new codes, in the order of their bytes. Call it before any export. */
int dictionary_sort(Dictionary *dictionary);

/* Makes an array of the names so far, which may outlive the dictionary. */
int dictionary_export(Dictionary *dictionary, struct ArrowArray *array);

void dictionary_free(Dictionary *dictionary);

#endif
