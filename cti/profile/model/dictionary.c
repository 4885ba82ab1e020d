#include "cti/profile/model/dictionary.h"

#include "cti/collective.h"
#include "cti/reduce.h"

#include <stdlib.h>
#include <string.h>

int CTI_Dictionary_create(CTI_Dictionary *made)
{
    if (!made) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Dictionary_create: the output is null");
    cti_dictionary *dictionary = calloc(1, sizeof *dictionary);
    if (!dictionary) return CTI_OUT_OF_MEMORY();
    *made = dictionary;
    return CTI_SUCCESS;
}

static void forget_union(cti_dictionary *dictionary)
{
    dictionary->sorted.size = dictionary->global.count = dictionary->global_of_local.count = 0;
    dictionary->fingerprint = 0;
}

void cti_dictionary_end(cti_dictionary *dictionary)
{
    cti_names_free(&dictionary->local);
    free(dictionary->sorted.data);
    free(dictionary->global.items);
    free(dictionary->global_of_local.items);
}

int CTI_Dictionary_free(CTI_Dictionary *dictionary)
{
    if (!dictionary) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Dictionary_free: the handle's address is null");
    if (*dictionary) cti_dictionary_end(*dictionary);
    free(*dictionary);
    *dictionary = NULL;
    return CTI_SUCCESS;
}

int CTI_Dictionary_add(CTI_Dictionary dictionary, const char *name, size_t *local)
{
    if (!dictionary || !name || !local) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Dictionary_add: an argument is null");
    return cti_names_intern(&dictionary->local, name, local);
}

size_t CTI_Dictionary_size(CTI_Dictionary dictionary)
{
    return dictionary ? dictionary->global.count : 0;
}

size_t CTI_Dictionary_global(CTI_Dictionary dictionary, size_t local)
{
    if (!dictionary || local >= dictionary->global_of_local.count) return SIZE_MAX;
    return dictionary->global_of_local.items[local];
}

const char *CTI_Dictionary_name(CTI_Dictionary dictionary, size_t global)
{
    return global < CTI_Dictionary_size(dictionary) ? dictionary->global.items[global].name : NULL;
}

static int merge_sorted(cti_cursor *lower, cti_cursor *upper, void *arg, cti_writer *merged)
{
    while (lower->left && upper->left) {
        const int order = strcmp(lower->next, upper->next);
        cti_write_string(merged, cti_read_string(order <= 0 ? lower : upper));
        if (order == 0) (void)cti_read_string(upper);
    }
    return cti_concatenate(lower, upper, arg, merged);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const cti_global_name *)a)->name, ((const cti_global_name *)b)->name);
}

/* Writes, sorted, this rank's names that the union lacks. */
static int write_new_names(const cti_dictionary *dictionary, cti_writer *writer)
{
    const size_t first = dictionary->global_of_local.count;
    cti_global_name *fresh = calloc(dictionary->local.texts.count - first + 1, sizeof *fresh);
    if (!fresh) return CTI_OUT_OF_MEMORY();
    size_t count = 0;
    for (size_t local = first; local < dictionary->local.texts.count; local++) {
        const cti_global_name entry = {dictionary->local.texts.items[local], local};
        if (!dictionary->global.count ||
            !bsearch(&entry, dictionary->global.items, dictionary->global.count, sizeof entry, by_name))
            fresh[count++] = entry;
    }
    qsort(fresh, count, sizeof *fresh, by_name);
    for (size_t i = 0; i < count; i++) cti_write_string(writer, fresh[i].name);
    free(fresh);
    return CTI_SUCCESS;
}

/* Merges everybody's new names into the union, and numbers it afresh. */
static int adopt(cti_dictionary *dictionary, cti_blob new_names)
{
    cti_cursor known = cti_cursor_of(dictionary->sorted);
    cti_cursor fresh = cti_cursor_of(new_names);
    cti_writer sorted = {0};
    (void)merge_sorted(&known, &fresh, NULL, &sorted);
    forget_union(dictionary);
    free(dictionary->sorted.data);
    dictionary->sorted = cti_blob_of(&sorted);
    CTI_TRY(sorted.status);
    for (size_t i = 0; i < sorted.bytes.count; i++)
        dictionary->fingerprint =
            (dictionary->fingerprint ^ ((unsigned char)sorted.bytes.items[i] + 1U)) * 0x100000001B3U;

    CTI_TRY(CTI_ARRAY_RESERVE(&dictionary->global_of_local, dictionary->local.texts.count));
    dictionary->global_of_local.count = dictionary->local.texts.count;
    for (cti_cursor names = cti_cursor_of(dictionary->sorted); names.left;) {
        const char *name = cti_read_string(&names);
        const size_t local = cti_names_find(&dictionary->local, name);
        if (local != CTI_ABSENT) dictionary->global_of_local.items[local] = dictionary->global.count;
        CTI_TRY(CTI_ARRAY_PUSH(&dictionary->global, (cti_global_name){name, local}));
    }
    return CTI_SUCCESS;
}

static int exchange_new_names(cti_dictionary *dictionary, const cti_exchange *exchange)
{
    cti_writer writer = {0};
    cti_blob merged = {0};
    cti_blob new_names = {0};
    CTI_TRY(cti_exchange_reduce(exchange, write_new_names(dictionary, &writer), &writer, merge_sorted, NULL, &merged));
    writer = cti_writer_of(merged);
    int status = cti_exchange_share(exchange, CTI_SUCCESS, &writer, &new_names);
    if (status == CTI_SUCCESS) status = adopt(dictionary, new_names);
    free(new_names.data);
    if (status != CTI_SUCCESS) forget_union(dictionary);
    return CTI_Agree(exchange->group, status);
}

int cti_dictionaries_unify(const cti_exchange *exchange, size_t count, cti_dictionary *const dictionaries[])
{
    struct {
        uint64_t highest, not_lowest; /* of the ranks' fingerprints */
        uint64_t new_names;
    } states[CTI_MOST_DICTIONARIES] = {0};
    for (size_t i = 0; i < count; i++) {
        states[i].highest = dictionaries[i]->fingerprint;
        states[i].not_lowest = ~dictionaries[i]->fingerprint;
        states[i].new_names = dictionaries[i]->local.texts.count - dictionaries[i]->global_of_local.count;
    }
    CTI_TRY(
        CTI_Allreduce(exchange->group, states, states, count * sizeof *states / sizeof(uint64_t), CTI_UINT64, CTI_MAX));
    for (size_t i = 0; i < count; i++) {
        /* Unions differ if a rank has a new dictionary, or has used this one in another group. */
        const bool unions_differ = states[i].highest != ~states[i].not_lowest;
        if (unions_differ) forget_union(dictionaries[i]);
        if (unions_differ || states[i].new_names) CTI_TRY(exchange_new_names(dictionaries[i], exchange));
    }
    return CTI_SUCCESS;
}

int CTI_Dictionary_unify(CTI_Dictionary dictionary, CTI_Group group)
{
    cti_exchange exchange;
    const int checked = dictionary ? CTI_SUCCESS : CTI_FAIL(CTI_ERR_ARGUMENT, "the dictionary is null");
    CTI_TRY(cti_exchange_begin(__func__, group, 0, checked, &exchange));
    return cti_dictionaries_unify(&exchange, 1, &dictionary);
}
