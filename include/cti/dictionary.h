/* Dictionaries give the ranks of a group one numbering of their names. */
#ifndef CTI_DICTIONARY_H
#define CTI_DICTIONARY_H

#include "group.h"

CTI_BEGIN_DECLS

typedef struct CTI_Dictionary_s *CTI_Dictionary;

CTI_API int CTI_Dictionary_create(CTI_Dictionary *made);
CTI_API int CTI_Dictionary_free(CTI_Dictionary *dictionary);

/* Gives the name's local id, and keeps a copy if it is new. Local ids count from 0 and never change. */
CTI_API int CTI_Dictionary_add(CTI_Dictionary dictionary, const char *name, size_t *local);

/* Merges the ranks' names up a tree, and tells every rank the result. Collective. A name's global id is its position
 * in the union, sorted as by strcmp(), so it may change in the next round. Later rounds send only new names. */
CTI_API int CTI_Dictionary_unify(CTI_Dictionary dictionary, CTI_Group group);

/* The number of names in the union, as of the latest round. */
CTI_API size_t CTI_Dictionary_size(CTI_Dictionary dictionary);

/* SIZE_MAX for a name that was added after the latest round. */
CTI_API size_t CTI_Dictionary_global(CTI_Dictionary dictionary, size_t local);

/* NULL past the end. The text lasts until the next round. */
CTI_API const char *CTI_Dictionary_name(CTI_Dictionary dictionary, size_t global);

CTI_END_DECLS
#endif
