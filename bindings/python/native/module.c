/* The module's functions: queries, and the job that the process is in. */
#include "bindings/python/native/native.h"

#include "cti/collective.h"
#include "cti/query.h"
#include "cti/runtime.h"

static const char **paths_from_tuple(PyObject *tuple)
{
    const char **paths = (const char **)PyMem_Calloc((size_t)PyTuple_Size(tuple) + 1, sizeof *paths);
    if (!paths) return (const char **)PyErr_NoMemory();
    for (Py_ssize_t i = 0; i < PyTuple_Size(tuple); i++) {
        if (PyArg_Parse(PyTuple_GetItem(tuple, i), "y", &paths[i])) continue;
        PyMem_Free((void *)paths);
        return NULL;
    }
    return paths;
}

static PyObject *make_table(CTI_Query query, size_t index)
{
    struct ArrowSchema schema;
    struct ArrowArray array;
    PyThreadState *state = call_begin();
    return call_end(state, CTI_Query_table(query, index, &schema, &array)) ? batch_new(schema, array) : NULL;
}

static PyObject *convert_result(CTI_Query query)
{
    const CTI_Query_result *result = CTI_Query_outcome(query);
    PyObject *tables = PyList_New(0);
    for (size_t i = 0; tables && i < result->table_count; i++)
        if (!append_new(tables, make_table(query, i))) Py_CLEAR(tables);
    if (!tables) return NULL;
    PyObject *warnings = PyList_New(0);
    for (size_t i = 0; warnings && i < result->warning_count; i++)
        if (!append_new(warnings, text_to_python(result->warnings[i]))) Py_CLEAR(warnings);
    return Py_BuildValue("Ny#NNN", tables, result->output, (Py_ssize_t)result->output_size, warnings,
                         PyBool_FromLong(result->partial), text_to_python(result->verdict));
}

static PyObject *run_query(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *verb = NULL;
    PyObject *inputs = NULL;
    PyObject *pairs = NULL;
    if (!PyArg_ParseTuple(arguments, "sO!O!", &verb, &PyTuple_Type, &inputs, &PyTuple_Type, &pairs)) return NULL;
    const char **paths = paths_from_tuple(inputs);
    CTI_Attribute *options = paths ? options_from_tuple(pairs) : NULL;
    CTI_Query query = NULL;
    PyObject *result = NULL;
    if (options) {
        const size_t count = (size_t)PyTuple_Size(pairs);
        PyThreadState *state = call_begin();
        if (call_end(state, CTI_Query_run(verb, paths, options, count, &query))) result = convert_result(query);
    }
    (void)CTI_Query_free(&query);
    PyMem_Free(options);
    PyMem_Free((void *)paths);
    return result;
}

static PyObject *describe_verb(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *verb = NULL;
    PyObject *options = PyArg_ParseTuple(arguments, "s", &verb) ? PyList_New(0) : NULL;
    CTI_Attribute option;
    for (size_t i = 0; options && CTI_Query_option(verb, i, &option); i++)
        if (!append_new(options, Py_BuildValue("ss", option.key, option.value))) Py_CLEAR(options);
    return options ? Py_BuildValue("sN", CTI_Query_description(verb), options) : NULL;
}

static PyObject *join_job(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    int rank = 0;
    int size = 0;
    PyThreadState *state = call_begin();
    int result = CTI_Init(NULL, NULL);
    if (result == CTI_SUCCESS) result = CTI_Group_rank(CTI_GROUP_WORLD, &rank);
    if (result == CTI_SUCCESS) result = CTI_Group_size(CTI_GROUP_WORLD, &size);
    return call_end(state, result) ? Py_BuildValue("iis", rank, size, CTI_Backend_name(CTI_GROUP_WORLD)) : NULL;
}

static PyObject *leave_job(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    PyThreadState *state = PyEval_SaveThread();
    (void)CTI_Finalize(); /* the script has ended, and any failure of the job has been raised in it */
    PyEval_RestoreThread(state);
    Py_RETURN_NONE;
}

static PyObject *concatenate(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *part = NULL;
    Py_ssize_t size = 0;
    if (!PyArg_ParseTuple(arguments, "y#", &part, &size)) return NULL;
    void *all = NULL;
    size_t total = 0;
    PyThreadState *state = call_begin();
    const bool gathered = call_end(state, CTI_Allgatherv_alloc(CTI_GROUP_WORLD, part, (size_t)size, &all, &total));
    PyObject *result = gathered ? PyBytes_FromStringAndSize(all, (Py_ssize_t)total) : NULL;
    free(all);
    return result;
}

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "cti._native",
    .m_size = -1,
    .m_methods = (PyMethodDef[]){{"query", run_query, METH_VARARGS, NULL},
                                 {"describe", describe_verb, METH_VARARGS, NULL},
                                 {"join", join_job, METH_NOARGS, NULL},
                                 {"leave", leave_job, METH_NOARGS, NULL},
                                 {"concatenate", concatenate, METH_VARARGS, NULL},
                                 {0}},
};

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
    PyObject *module = PyModule_Create(&definition);
    if (!module) return NULL;
    if (PyModule_AddType(module, &buffer_type) < 0 || PyModule_AddType(module, &batch_type) < 0 ||
        PyModule_AddType(module, &cursor_type) < 0 || PyModule_AddStringConstant(module, "version", CTI_Version()) < 0)
        Py_CLEAR(module);
    return module;
}
