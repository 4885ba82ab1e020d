/* The communication matrix as a picture in the terminal. */
#ifndef TOOLS_VERBS_COMM_MATRIX_H
#define TOOLS_VERBS_COMM_MATRIX_H

#include "cti/analysis.h"
#include "tools/print/document.h"

/* Many ranks are drawn in blocks. With no bytes to show, it prints nothing. */
/* The most blocks each way that fit the screen. */
size_t comm_matrix_side(FILE *out);

void comm_matrix_print(Document *document, CTI_Analysis analysis);

#endif
