/* Lending tables to other libraries, by Arrow's C stream interface and its capsules. No values are copied. */
#include "bindings/python/native/native.h"

#include <errno.h>

void shared_table_leave(SharedTable *table)
{
    if (--table->users > 0) return;
    table->schema.release(&table->schema);
    table->array.release(&table->array);
    free(table);
}

/* A loan is a copy of the structs alone. Each of them counts as a user, since a reader may move any out of its parent.
 * A struct's children, its dictionary and its list of children are in one allocation, in that order. */

typedef struct {
    SharedTable *table;
    struct ArrowSchema below[];
} SchemaLoan;

typedef struct {
    SharedTable *table;
    struct ArrowArray below[];
} ArrayLoan;

static void return_schema(struct ArrowSchema *schema)
{
    SchemaLoan *loan = schema->private_data;
    for (int64_t i = 0; i <= schema->n_children; i++)
        if (loan->below[i].release) loan->below[i].release(&loan->below[i]);
    shared_table_leave(loan->table);
    free(loan);
    schema->release = NULL;
}

static bool lend_schema(SharedTable *table, const struct ArrowSchema *own, struct ArrowSchema *lent)
{
    const size_t count = (size_t)own->n_children;
    SchemaLoan *loan = calloc(1, sizeof *loan + (count + 1) * sizeof *loan->below + count * sizeof(void *));
    if (!loan) return false;
    loan->table = table;
    table->users++;
    *lent = *own;
    lent->children = (struct ArrowSchema **)&loan->below[count + 1];
    lent->dictionary = own->dictionary ? &loan->below[count] : NULL;
    lent->release = return_schema;
    lent->private_data = loan;
    bool whole = !own->dictionary || lend_schema(table, own->dictionary, lent->dictionary);
    for (size_t i = 0; i < count && whole; i++) {
        lent->children[i] = &loan->below[i];
        whole = lend_schema(table, own->children[i], lent->children[i]);
    }
    if (!whole) return_schema(lent);
    return whole;
}

static void return_array(struct ArrowArray *array)
{
    ArrayLoan *loan = array->private_data;
    for (int64_t i = 0; i <= array->n_children; i++)
        if (loan->below[i].release) loan->below[i].release(&loan->below[i]);
    shared_table_leave(loan->table);
    free(loan);
    array->release = NULL;
}

static bool lend_array(SharedTable *table, const struct ArrowArray *own, struct ArrowArray *lent)
{
    const size_t count = (size_t)own->n_children;
    ArrayLoan *loan = calloc(1, sizeof *loan + (count + 1) * sizeof *loan->below + count * sizeof(void *));
    if (!loan) return false;
    loan->table = table;
    table->users++;
    *lent = *own;
    lent->children = (struct ArrowArray **)&loan->below[count + 1];
    lent->dictionary = own->dictionary ? &loan->below[count] : NULL;
    lent->release = return_array;
    lent->private_data = loan;
    bool whole = !own->dictionary || lend_array(table, own->dictionary, lent->dictionary);
    for (size_t i = 0; i < count && whole; i++) {
        lent->children[i] = &loan->below[i];
        whole = lend_array(table, own->children[i], lent->children[i]);
    }
    if (!whole) return_array(lent);
    return whole;
}

/* Streams. Readers call these from any thread, with or without the interpreter lock. */

typedef struct {
    SharedTable *first;
    bool has_given_first;
    PyObject *rest;
    int failure; /* a reader that asks again must not take a broken stream for a finished one */
    char message[2048];
} Source;

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *schema)
{
    const Source *source = stream->private_data;
    return lend_schema(source->first, &source->first->schema, schema) ? 0 : ENOMEM;
}

/* An exception cannot pass through the reader, which gets its text. */
static void keep_exception(Source *source)
{
    const bool is_interrupt = PyErr_ExceptionMatches(PyExc_KeyboardInterrupt);
    PyObject *type = NULL;
    PyObject *value = NULL;
    PyObject *traceback = NULL;
    PyErr_Fetch(&type, &value, &traceback);
    PyErr_NormalizeException(&type, &value, &traceback);
    PyObject *text = PyObject_Str(value);
    const char *bytes = text ? PyUnicode_AsUTF8(text) : NULL;
    if (is_interrupt) bytes = "interrupted by Ctrl-C";
    if (bytes) (void)snprintf(source->message, sizeof source->message, "%s", bytes);
    source->failure = is_interrupt ? EINTR : EIO;
    PyErr_Clear();
    Py_XDECREF(text);
    Py_XDECREF(type);
    Py_XDECREF(value);
    Py_XDECREF(traceback);
}

static void pull_batch(Source *source, struct ArrowArray *array)
{
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject *batch = PyIter_Next(source->rest);
    SharedTable *table = batch ? batch_table(batch) : NULL;
    if (table && !lend_array(table, &table->array, array)) source->failure = ENOMEM;
    if (PyErr_Occurred()) keep_exception(source);
    Py_XDECREF(batch);
    PyGILState_Release(state);
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *array)
{
    Source *source = stream->private_data;
    *array = (struct ArrowArray){0}; /* which is the end */
    if (!source->has_given_first && source->first->array.length > 0) {
        source->has_given_first = true;
        if (!lend_array(source->first, &source->first->array, array)) source->failure = ENOMEM;
    } else if (source->rest && !source->failure) {
        if (!Py_IsInitialized()) return ECANCELED;
        pull_batch(source, array);
    }
    return source->failure;
}

static const char *get_last_error(struct ArrowArrayStream *stream)
{
    const Source *source = stream->private_data;
    return *source->message ? source->message : NULL;
}

static void release_stream(struct ArrowArrayStream *stream)
{
    Source *source = stream->private_data;
    if (source->rest && Py_IsInitialized()) {
        const PyGILState_STATE state = PyGILState_Ensure();
        Py_DECREF(source->rest);
        PyGILState_Release(state);
    }
    shared_table_leave(source->first);
    free(source);
    stream->release = NULL;
}

/* Capsules. A reader that has taken the contents leaves them marked as released. */

static void free_schema_capsule(PyObject *capsule)
{
    struct ArrowSchema *schema = PyCapsule_GetPointer(capsule, "arrow_schema");
    if (schema->release) schema->release(schema);
    free(schema);
}

PyObject *schema_capsule(SharedTable *table)
{
    struct ArrowSchema *schema = calloc(1, sizeof *schema);
    PyObject *capsule = schema ? PyCapsule_New(schema, "arrow_schema", free_schema_capsule) : NULL;
    if (capsule && lend_schema(table, &table->schema, schema)) return capsule;
    if (!capsule) free(schema);
    Py_XDECREF(capsule);
    return PyErr_NoMemory();
}

static void free_stream_capsule(PyObject *capsule)
{
    struct ArrowArrayStream *stream = PyCapsule_GetPointer(capsule, "arrow_array_stream");
    if (stream->release) stream->release(stream);
    free(stream);
}

PyObject *stream_capsule(SharedTable *table, PyObject *rest)
{
    Source *source = calloc(1, sizeof *source);
    struct ArrowArrayStream *stream = calloc(1, sizeof *stream);
    PyObject *capsule = source && stream ? PyCapsule_New(stream, "arrow_array_stream", free_stream_capsule) : NULL;
    if (!capsule) {
        free(source);
        free(stream);
        return PyErr_NoMemory();
    }
    source->first = table;
    table->users++;
    source->rest = rest;
    Py_XINCREF(rest);
    *stream = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release_stream, source};
    return capsule;
}
