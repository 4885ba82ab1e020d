#ifndef CTI_PROFILE_MODEL_DICTIONARY_H
#define CTI_PROFILE_MODEL_DICTIONARY_H

#include "cti/base/names.h"
#include "cti/dictionary.h"
#include "cti/profile/model/exchange.h"

typedef struct {
    const char *name;
    size_t local; /* or CTI_ABSENT */
} cti_global_name;

/* A zeroed one is empty. */
typedef struct CTI_Dictionary_s {
    cti_names local;
    cti_blob sorted;      /* the union's strings, one after another */
    uint64_t fingerprint; /* of those bytes */
    CTI_ARRAY(cti_global_name) global;
    CTI_ARRAY(size_t) global_of_local; /* for the names that were there in the latest round */
} cti_dictionary;

enum { CTI_MOST_DICTIONARIES = 2 };

/* If none has new names, this takes one small collective. */
int cti_dictionaries_unify(const cti_exchange *exchange, size_t count, cti_dictionary *const dictionaries[]);

void cti_dictionary_end(cti_dictionary *dictionary);

#endif
