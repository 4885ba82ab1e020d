/* What the caller of CTI_Stream_open asks for. */
#ifndef ANALYSIS_RECORDS_REQUEST_H
#define ANALYSIS_RECORDS_REQUEST_H

#include "analysis/base/filter.h"
#include "analysis/records/rows.h"

#include <limits.h>

/* The kinds of a request that names none. */
#define ALL_KINDS UINT_MAX

typedef struct {
    const RowFormat *format;
    const char *path;                   /* this and the selection are the caller's, and last only while it opens */
    CTI_ARRAY(CTI_Attribute) selection; /* for CTI_Reader_open_with */
    Filter filter;
    Unit unit;
    unsigned kinds; /* a bit for each CTI_Record_kind */
    bool strict;
    size_t threads;
    size_t part, parts; /* which run of the selected locations is read */
} StreamRequest;

/* Free it after a failure too. */
int stream_request_parse(const char *table, const char *path, const CTI_Attribute options[], size_t count,
                         StreamRequest *request);
void stream_request_free(StreamRequest *request);

#endif
