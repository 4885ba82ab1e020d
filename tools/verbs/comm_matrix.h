/* The communication matrix as a picture in the terminal. */
#ifndef TOOLS_VERBS_COMM_MATRIX_H
#define TOOLS_VERBS_COMM_MATRIX_H

#include "tools/analysis/traffic.h"
#include "tools/print/document.h"

/* Many ranks are drawn in blocks. With no bytes to show, it prints nothing. */
void comm_matrix_print(Document *document, const Traffic *traffic);

#endif
