/* Crossing between Python and CTI: the interpreter lock, signals, errors and arguments. */
#include "bindings/python/native/native.h"

#include "cti/error.h"
#include "cti/interrupt.h"
#include "cti/runtime.h"

#include <unistd.h>

enum { NS_BETWEEN_CHECKS = 10000000 };

/* Taking the lock can mean waiting for other threads, so this does not do so every time. */
static bool handler_raises(void *state)
{
    static uint64_t next_check;
    if (CTI_Time() < next_check) return false;
    PyEval_RestoreThread(state);
    const bool raised = PyErr_CheckSignals() != 0;
    (void)PyEval_SaveThread();
    CTI_Interrupt_set(handler_raises, state); /* a handler may have made a call of its own */
    next_check = CTI_Time() + NS_BETWEEN_CHECKS;
    return raised;
}

PyThreadState *call_begin(void)
{
    PyThreadState *state = PyEval_SaveThread();
    /* Only the main thread runs handlers. Another that asked for the lock at exit would be ended in mid-call. */
    if (gettid() == getpid()) CTI_Interrupt_set(handler_raises, state);
    return state;
}

static void raise_error(int code)
{
    PyObject *message = text_to_python(CTI_Error_message());
    PyObject *errors = message ? PyImport_ImportModule("cti._errors") : NULL;
    PyObject *type = errors ? PyObject_GetAttrString(errors, code == CTI_ERR_ARGUMENT ? "UsageError" : "Error") : NULL;
    if (type) PyErr_SetObject(code == CTI_ERR_MEMORY ? PyExc_MemoryError : type, message);
    Py_XDECREF(type);
    Py_XDECREF(errors);
    Py_XDECREF(message);
}

bool call_end(PyThreadState *state, int result)
{
    CTI_Interrupt_set(NULL, NULL);
    PyEval_RestoreThread(state);
    if (result != CTI_SUCCESS && !PyErr_Occurred()) raise_error(result);
    return !PyErr_Occurred();
}

CTI_Attribute *options_from_tuple(PyObject *pairs)
{
    CTI_Attribute *options = PyMem_Calloc((size_t)PyTuple_Size(pairs), sizeof *options);
    if (!options) return (CTI_Attribute *)PyErr_NoMemory();
    for (Py_ssize_t i = 0; i < PyTuple_Size(pairs); i++) {
        if (PyArg_ParseTuple(PyTuple_GetItem(pairs, i), "sy", &options[i].key, &options[i].value)) continue;
        PyMem_Free(options);
        return NULL;
    }
    return options;
}

PyObject *text_to_python(const char *text)
{
    if (!text) Py_RETURN_NONE;
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "backslashreplace");
}

bool append_new(PyObject *list, PyObject *item)
{
    const bool appended = item && PyList_Append(list, item) == 0;
    Py_XDECREF(item);
    return appended;
}
