#include "analysis/arrow/dictionary.h"

#include "analysis/base/utf8.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct DictionaryBuffers {
    atomic_size_t users;
    size_t count;
    const void *addresses[3]; /* as Arrow lists them: no validity, the offsets, and the text that follows those */
    int32_t offsets[];
};

static int intern_escaped(Dictionary *dictionary, const char *name, size_t *index)
{
    cti_writer escaped = {0};
    utf8_write_escaped(&escaped, name);
    cti_write(&escaped, "", 1);
    const int result = escaped.status == CTI_SUCCESS ? cti_names_intern(&dictionary->names, escaped.bytes.items, index)
                                                     : escaped.status;
    free(escaped.bytes.items);
    return result;
}

int dictionary_code(Dictionary *dictionary, const char *name, int32_t *code)
{
    size_t index = cti_names_find(&dictionary->names, name);
    if (index == CTI_ABSENT)
        CTI_TRY(name[utf8_valid_size(name)] ? intern_escaped(dictionary, name, &index)
                                            : cti_names_intern(&dictionary->names, name, &index));
    *code = (int32_t)index; /* the export fails long before this could overflow */
    return CTI_SUCCESS;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

int dictionary_sort(Dictionary *dictionary)
{
    cti_names earlier = dictionary->names;
    if (!earlier.texts.count) return CTI_SUCCESS;
    qsort((void *)earlier.texts.items, earlier.texts.count, sizeof *earlier.texts.items, compare_names);
    dictionary->names = (cti_names){0};
    int result = CTI_SUCCESS;
    for (size_t i = 0; i < earlier.texts.count && result == CTI_SUCCESS; i++)
        result = cti_names_intern(&dictionary->names, earlier.texts.items[i], &(size_t){0});
    cti_names_free(&earlier);
    return result;
}

static void leave_buffers(DictionaryBuffers *buffers)
{
    if (buffers && --buffers->users == 0) free(buffers);
}

static int make_buffers(Dictionary *dictionary)
{
    char *const *names = dictionary->names.texts.items;
    const size_t count = dictionary->names.texts.count;
    size_t text_size = 0;
    for (size_t i = 0; i < count; i++) text_size += strlen(names[i]);
    if (text_size > INT32_MAX) return CTI_FAIL(CTI_ERR_LIMIT, "the names of one column pass the limit of 2 GiB");
    DictionaryBuffers *made = malloc(sizeof *made + (count + 1) * sizeof *made->offsets + text_size);
    if (!made) return CTI_OUT_OF_MEMORY();

    char *text = (char *)&made->offsets[count + 1];
    *made = (DictionaryBuffers){1, count, {NULL, made->offsets, text}};
    made->offsets[0] = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t size = strlen(names[i]);
        memcpy(text + made->offsets[i], names[i], size);
        made->offsets[i + 1] = made->offsets[i] + (int32_t)size;
    }
    leave_buffers(dictionary->buffers);
    dictionary->buffers = made;
    return CTI_SUCCESS;
}

static void release(struct ArrowArray *array)
{
    leave_buffers(array->private_data);
    array->release = NULL;
}

int dictionary_export(Dictionary *dictionary, struct ArrowArray *array)
{
    if (!dictionary->buffers || dictionary->buffers->count != dictionary->names.texts.count)
        CTI_TRY(make_buffers(dictionary));
    DictionaryBuffers *buffers = dictionary->buffers;
    buffers->users++;
    *array = (struct ArrowArray){.length = (int64_t)buffers->count,
                                 .n_buffers = 3,
                                 .buffers = buffers->addresses,
                                 .release = release,
                                 .private_data = buffers};
    return CTI_SUCCESS;
}

void dictionary_free(Dictionary *dictionary)
{
    cti_names_free(&dictionary->names);
    leave_buffers(dictionary->buffers);
}
