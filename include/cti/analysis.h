/* Analyses of traces and profiles, with tables as results. Link with cti-analysis.
 *
 * Create an analysis of some readers, add what you want by name, set options, run it once and read its tables.
 * Everything that was added shares one pass over each input, unless it needs more. docs/analysis.md lists the names,
 * options and tables. Every rank makes the same calls, and rank 0 gets the tables, which are the same on any number of
 * ranks. An analysis is used by one thread at a time. */
#ifndef CTI_ANALYSIS_H
#define CTI_ANALYSIS_H

#include "frontend.h"
#include "reader.h"
#include "table.h"

CTI_BEGIN_DECLS

typedef struct CTI_Analysis_s *CTI_Analysis;

/* Collective. CTI_Reader_open, and then the selection that the command's options of these names would make: "decoder",
 * "locations", "ranks", "kind", "from", "to", "no-startup" ("true" or "false"), "within" and "metric". "unit" is that
 * of times which name none. An unknown key or a bad value is CTI_ERR_ARGUMENT, and what the input lacks is
 * CTI_ERR_NOT_FOUND or CTI_ERR_UNSUPPORTED. */
CTI_API int CTI_Reader_open_with(CTI_Group group, const char *path, const CTI_Attribute options[], size_t count,
                                 CTI_Reader *reader);

/* Each reader is one run. Only analyses that compare runs, such as "diff", take more than one. The readers must have
 * been opened on the group and must outlive the analysis. What they select when it runs is what is analysed. */
CTI_API int CTI_Analysis_create(CTI_Group group, const CTI_Reader readers[], size_t count, CTI_Analysis *made);

/* Frees the tables too, and waits for nobody. */
CTI_API int CTI_Analysis_free(CTI_Analysis *analysis);

/* Asks for an analysis, such as "profile" or "tree". Its main table has the same name, and its others have names such
 * as "comm.sizes". An unknown name is an error that lists the known ones. */
CTI_API int CTI_Analysis_add(CTI_Analysis analysis, const char *name);

/* Sets an option of something that was added, such as "tree.depth" to "3", or one that applies to all: "include",
 * "exclude", "unit" or "strict". An unknown option or a bad value is an error that says what is expected. */
CTI_API int CTI_Analysis_set(CTI_Analysis analysis, const char *option, const char *value);

/* Gets the next rows of a table on rank 0. A failure ends the run, and is its result. */
typedef int CTI_Rows_callback(CTI_Table rows, void *arg);

/* Has the run pass a table's rows to callback, in order. Rows that are known early, as those of "per-location" are,
 * come in batches and are not kept, so that memory stays bounded. One table of an analysis can be streamed. */
CTI_API int CTI_Analysis_stream(CTI_Analysis analysis, const char *table, CTI_Rows_callback *callback, void *arg);

/* Collective. Reads the inputs and makes the tables. A failure on one rank is returned on all.
 * Damaged and repaired input is no failure: the table "notes" tells of it. */
CTI_API int CTI_Analysis_run(CTI_Analysis analysis);

/* A finished analysis of a live job's round (see frontend.h), which it must not outlive. Not collective. */
CTI_API int CTI_Analysis_of_round(const CTI_News *round, CTI_Analysis *made);

/* NULL if there is no such table, as on ranks other than 0. */
CTI_API CTI_Table CTI_Analysis_table(CTI_Analysis analysis, const char *name);

/* Lists the tables. NULL past the end. */
CTI_API const char *CTI_Analysis_table_name(CTI_Analysis analysis, size_t index);

CTI_END_DECLS
#endif
