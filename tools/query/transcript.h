/* The tables and warnings that a verb gives, kept as bytes so that one broadcast takes them to every process. */
#ifndef TOOLS_QUERY_TRANSCRIPT_H
#define TOOLS_QUERY_TRANSCRIPT_H

#include "cti/arrow.h"
#include "cti/base/bytes.h"
#include "cti/base/names.h"
#include "tools/print/document.h"

/* A zeroed one is empty. */
typedef struct {
    cti_names texts; /* each once. All else refers to them by number */
    CTI_ARRAY(struct TranscriptTable) tables;
    cti_writer cells; /* of all tables, row by row */
    CTI_ARRAY(size_t) warnings;
    int status; /* the first failure to keep something */
} Transcript;

/* Has tables and warnings go to the transcript in place of the output and standard error. NULL ends that. */
void transcript_record(Transcript *transcript);

void transcript_pack(const Transcript *transcript, cti_writer *out);
int transcript_unpack(cti_cursor *in, Transcript *transcript);

int transcript_export(const Transcript *transcript, size_t index, struct ArrowSchema *schema, struct ArrowArray *table);

void transcript_free(Transcript *transcript);

#endif
