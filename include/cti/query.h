/* The verbs of the cti command as calls, with Arrow tables as results. Link with cti-query.
 *
 * A query runs the command's own code, so its options, columns, values and messages are the command's. It reads on
 * threads of its own, one for each core, and prints nothing. Any thread may run one, and those of several threads may
 * have to take turns. A child that was forked during a query must not run any.
 *
 * Under a launcher it is collective over the job: call CTI_Init first, and make no other call on CTI_GROUP_WORLD
 * meanwhile. All processes give the same verb and options, in the same order, and all get the result. */
#ifndef CTI_QUERY_H
#define CTI_QUERY_H

#include "arrow.h"
#include "reader.h"

CTI_BEGIN_DECLS

typedef struct CTI_Query_s *CTI_Query;

/* Runs a verb on its inputs, whose list ends with NULL. Options have their long names with no leading dashes, may be
 * repeated as on a command line, and are "true" or "false" for a flag. What the command calls a usage error is
 * CTI_ERR_ARGUMENT. Under "strict", damage fails as repairs do. */
CTI_API int CTI_Query_run(const char *verb, const char *const inputs[], const CTI_Attribute options[], size_t count,
                          CTI_Query *query);

/* Sets *query to NULL. Freeing a null one does nothing. */
CTI_API int CTI_Query_free(CTI_Query *query);

typedef struct {
    /* Table 0 is what the command writes as CSV, and the others are what its JSON has beside that. The schema's name
     * is the key there. A verb that writes a file of its own kind has no tables. */
    size_t table_count;

    const char *output; /* that file, such as the page of "report", unless the option "output" gave it a path */
    size_t output_size;

    const char *const *warnings; /* sentences, as of repairs and damage */
    size_t warning_count;
    bool partial;        /* some file could not be read whole */
    const char *verdict; /* NULL, or how the result fails a test that an option such as "threshold" set */
} CTI_Query_result;

/* It lasts until the query is freed, and can grow at its end. */
CTI_API const CTI_Query_result *CTI_Query_outcome(CTI_Query query);

/* Makes one of the tables, which may outlive the query. */
CTI_API int CTI_Query_table(CTI_Query query, size_t index, struct ArrowSchema *schema, struct ArrowArray *table);

/* What a verb does, in a paragraph. NULL unless it is one that reads an input. */
CTI_API const char *CTI_Query_description(const char *verb);

/* The name and the help of each option that a query of that verb takes. False past the last. */
CTI_API bool CTI_Query_option(const char *verb, size_t index, CTI_Attribute *option);

CTI_END_DECLS
#endif
