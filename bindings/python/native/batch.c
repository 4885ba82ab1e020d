/* Batch, which holds an Arrow table, and Buffer, which shows a part of its memory to memoryview and NumPy. */
#include "bindings/python/native/native.h"

typedef struct {
    PyObject_HEAD SharedTable *table;
} Batch;

typedef struct {
    PyObject_HEAD PyObject *batch;
    void *address;
    Py_ssize_t size;
} Buffer;

static void buffer_free(PyObject *self)
{
    Py_DECREF(((Buffer *)self)->batch);
    PyObject_Free(self);
}

/* It is writable, for a data frame that is the only user of its batch. */
static int buffer_view(PyObject *self, Py_buffer *view, int flags)
{
    const Buffer *buffer = (Buffer *)self;
    return PyBuffer_FillInfo(view, self, buffer->address, buffer->size, false, flags);
}

PyTypeObject buffer_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "cti._native.Buffer",
    .tp_basicsize = sizeof(Buffer),
    .tp_dealloc = buffer_free,
    .tp_as_buffer = &(PyBufferProcs){.bf_getbuffer = buffer_view},
    .tp_flags = Py_TPFLAGS_DEFAULT,
};

/* None where the array has no such buffer. */
static PyObject *buffer_new(PyObject *batch, const struct ArrowArray *array, size_t index, int64_t size)
{
    if (!array->buffers[index]) Py_RETURN_NONE;
    Buffer *buffer = PyObject_New(Buffer, &buffer_type);
    if (!buffer) return NULL;
    Py_INCREF(batch);
    buffer->batch = batch;
    memcpy((void *)&buffer->address, (const void *)&array->buffers[index], sizeof buffer->address); /* drops const */
    buffer->size = size;
    return (PyObject *)buffer;
}

static int64_t values_size(const char *format, int64_t count)
{
    switch (*format) {
    case 'b': return (count + 7) / 8;
    case 'i':
    case 'I': return 4 * count;
    case 'd': return 16 * count;
    default: return 8 * count;
    }
}

static PyObject *describe_names(PyObject *batch, const struct ArrowArray *names)
{
    if (!names) Py_RETURN_NONE;
    const int32_t *offsets = names->buffers[1];
    return Py_BuildValue("NN", buffer_new(batch, names, 1, values_size("i", names->length + 1)),
                         buffer_new(batch, names, 2, offsets[names->length]));
}

static PyObject *batch_columns(PyObject *self, PyObject *unused)
{
    (void)unused;
    const SharedTable *table = batch_table(self);
    PyObject *columns = PyList_New(0);
    for (int64_t i = 0; columns && i < table->array.n_children; i++) {
        const struct ArrowSchema *schema = table->schema.children[i];
        const struct ArrowArray *array = table->array.children[i];
        PyObject *column = Py_BuildValue("NsNNN", text_to_python(schema->name), schema->format,
                                         buffer_new(self, array, 0, values_size("b", array->length)),
                                         buffer_new(self, array, 1, values_size(schema->format, array->length)),
                                         describe_names(self, array->dictionary));
        if (!append_new(columns, column)) Py_CLEAR(columns);
    }
    return columns;
}

static PyObject *batch_name(PyObject *self, PyObject *unused)
{
    (void)unused;
    return text_to_python(batch_table(self)->schema.name);
}

static Py_ssize_t batch_length(PyObject *self)
{
    return batch_table(self)->array.length;
}

static PyObject *batch_schema(PyObject *self, PyObject *unused)
{
    (void)unused;
    return schema_capsule(batch_table(self));
}

/* A reader may ask for other types, which Arrow lets us ignore, but not for other columns. */
static bool can_meet(const SharedTable *table, PyObject *requested)
{
    if (requested == Py_None) return true;
    const struct ArrowSchema *schema = PyCapsule_GetPointer(requested, "arrow_schema");
    if (schema && schema->n_children != table->schema.n_children)
        PyErr_Format(PyExc_ValueError, "the requested schema has %lld columns, and the table has %lld",
                     (long long)schema->n_children, (long long)table->schema.n_children);
    return !PyErr_Occurred();
}

static PyObject *batch_stream(PyObject *self, PyObject *arguments)
{
    PyObject *requested = NULL;
    PyObject *rest = NULL;
    if (!PyArg_ParseTuple(arguments, "O|O", &requested, &rest) || !can_meet(batch_table(self), requested)) return NULL;
    if (rest && !PyIter_Check(rest)) return PyErr_Format(PyExc_TypeError, "expected an iterator");
    return stream_capsule(batch_table(self), rest);
}

static PyObject *batch_reduce(PyObject *self, PyObject *unused)
{
    (void)self, (void)unused;
    return PyErr_Format(PyExc_TypeError, "a cti.Table or cti.Stream cannot be pickled, but its to_pandas() can");
}

static void batch_free(PyObject *self)
{
    shared_table_leave(batch_table(self));
    PyObject_Free(self);
}

PyTypeObject batch_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "cti._native.Batch",
    .tp_basicsize = sizeof(Batch),
    .tp_dealloc = batch_free,
    .tp_as_sequence = &(PySequenceMethods){.sq_length = batch_length},
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_methods = (PyMethodDef[]){{"name", batch_name, METH_NOARGS, NULL},
                                  {"columns", batch_columns, METH_NOARGS, NULL},
                                  {"schema", batch_schema, METH_NOARGS, NULL},
                                  {"stream", batch_stream, METH_VARARGS, NULL},
                                  {"__reduce__", batch_reduce, METH_NOARGS, NULL},
                                  {0}},
};

PyObject *batch_new(struct ArrowSchema schema, struct ArrowArray array)
{
    SharedTable *table = malloc(sizeof *table);
    Batch *batch = table ? PyObject_New(Batch, &batch_type) : NULL;
    if (!batch) {
        free(table);
        schema.release(&schema);
        array.release(&array);
        return PyErr_NoMemory();
    }
    *table = (SharedTable){1, schema, array};
    batch->table = table;
    return (PyObject *)batch;
}

SharedTable *batch_table(PyObject *batch)
{
    if (Py_TYPE(batch) == &batch_type) return ((Batch *)batch)->table;
    PyErr_SetString(PyExc_TypeError, "expected a batch");
    return NULL;
}
