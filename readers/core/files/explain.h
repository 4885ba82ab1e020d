/* Saying what a file or folder is, when no format can read it. */
#ifndef CTI_READERS_EXPLAIN_H
#define CTI_READERS_EXPLAIN_H

#include "readers/core/files/file.h"

/* For a file that was just opened: words to follow "it is", such as "a zip archive: unpack it". NULL if it is plain. */
const char *cti_explain_compression(const cti_file *file);

/* If the file, or a file in the folder or one level below, is of a known kind, sets the error text to say so. */
bool cti_explain_path(const char *path);

#endif
