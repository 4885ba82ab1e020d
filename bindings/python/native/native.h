/* cti._native: the public API's queries and streams, as Python objects. cti/_native.pyi describes them. */
#ifndef BINDINGS_PYTHON_NATIVE_H
#define BINDINGS_PYTHON_NATIVE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "cti/arrow.h"
#include "cti/reader.h"

#include <stdatomic.h>

/* call.c */

/* Lets go of the interpreter lock for a call into CTI, which a signal handler that raises will interrupt. */
PyThreadState *call_begin(void);

/* Takes the lock again. False, with an exception set, if the call failed or a handler raised. */
bool call_end(PyThreadState *state, int result);

/* Takes a tuple of pairs of a str and bytes, which must outlive the result. End that with PyMem_Free. */
CTI_Attribute *options_from_tuple(PyObject *pairs);

/* A message or a name, which need not be UTF-8. None for NULL. */
PyObject *text_to_python(const char *text);

/* Appends a new reference, which is NULL after a failure, and gives it up. */
bool append_new(PyObject *list, PyObject *item);

/* arrow.c */

/* A table that Python and any number of Arrow's readers use at once. The last to leave frees it, on any thread. */
typedef struct {
    atomic_size_t users;
    struct ArrowSchema schema;
    struct ArrowArray array;
} SharedTable;

void shared_table_leave(SharedTable *table);

PyObject *schema_capsule(SharedTable *table);

/* A stream of the table's rows, and then of each Batch that the iterator `rest` gives, unless that is NULL. */
PyObject *stream_capsule(SharedTable *table, PyObject *rest);

/* batch.c */

extern PyTypeObject batch_type, buffer_type;

/* Takes both over, even if it fails. */
PyObject *batch_new(struct ArrowSchema schema, struct ArrowArray array);

/* NULL, with an exception set, if the object is no Batch. */
SharedTable *batch_table(PyObject *batch);

/* cursor.c */

extern PyTypeObject cursor_type;

#endif
