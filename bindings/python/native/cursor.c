/* Cursor, which is one pass over a CTI_Stream. */
#include "bindings/python/native/native.h"

#include "cti/stream.h"

#include <unistd.h>

typedef struct {
    PyObject_HEAD CTI_Stream stream;
    pid_t process; /* a forked child has none of the stream's threads */
    bool is_busy;
} Cursor;

static void cursor_free(PyObject *self)
{
    Cursor *cursor = (Cursor *)self;
    if (cursor->process == getpid()) {
        PyThreadState *state = PyEval_SaveThread();
        (void)CTI_Stream_close(&cursor->stream);
        PyEval_RestoreThread(state);
    }
    PyObject_Free(self);
}

static PyObject *cursor_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    const char *table = NULL;
    const char *path = NULL;
    PyObject *pairs = NULL;
    if (!PyArg_ParseTuple(arguments, "syO!", &table, &path, &PyTuple_Type, &pairs)) return NULL;
    CTI_Attribute *options = options_from_tuple(pairs);
    Cursor *cursor = options ? (Cursor *)PyType_GenericAlloc(type, 0) : NULL;
    if (cursor) {
        const size_t count = (size_t)PyTuple_Size(pairs);
        cursor->process = getpid();
        PyThreadState *state = call_begin();
        if (!call_end(state, CTI_Stream_open(table, path, options, count, &cursor->stream))) Py_CLEAR(cursor);
    }
    PyMem_Free(options);
    return (PyObject *)cursor;
}

static bool is_usable(const Cursor *cursor)
{
    if (cursor->process != getpid()) PyErr_SetString(PyExc_RuntimeError, "this iteration began in another process");
    if (cursor->is_busy) PyErr_SetString(PyExc_RuntimeError, "this iteration is in use");
    return !PyErr_Occurred();
}

static PyObject *cursor_take(PyObject *self, PyObject *argument)
{
    Cursor *cursor = (Cursor *)self;
    const size_t rows = PyLong_AsSize_t(argument);
    if (PyErr_Occurred() || !is_usable(cursor)) return NULL;
    struct ArrowSchema schema;
    struct ArrowArray array;
    cursor->is_busy = true;
    PyThreadState *state = call_begin();
    const bool has_batch = call_end(state, CTI_Stream_next(cursor->stream, rows, &schema, &array));
    cursor->is_busy = false;
    return has_batch ? batch_new(schema, array) : NULL;
}

static PyObject *cursor_faults(PyObject *self, PyObject *unused)
{
    (void)unused;
    const Cursor *cursor = (Cursor *)self;
    PyObject *warnings = is_usable(cursor) ? PyList_New(0) : NULL;
    for (size_t i = 0; warnings && CTI_Stream_warning(cursor->stream, i); i++)
        if (!append_new(warnings, text_to_python(CTI_Stream_warning(cursor->stream, i)))) Py_CLEAR(warnings);
    return warnings ? Py_BuildValue("NN", warnings, PyBool_FromLong(CTI_Stream_is_partial(cursor->stream))) : NULL;
}

PyTypeObject cursor_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "cti._native.Cursor",
    .tp_basicsize = sizeof(Cursor),
    .tp_new = cursor_new,
    .tp_dealloc = cursor_free,
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_methods =
        (PyMethodDef[]){{"take", cursor_take, METH_O, NULL}, {"faults", cursor_faults, METH_NOARGS, NULL}, {0}},
};
