/* The man page and the shell completion, written at build time from the tables of verbs and options. */
#ifndef TOOLS_MANUAL_MANUAL_H
#define TOOLS_MANUAL_MANUAL_H

/* Each writes to standard output. */
void manual_write_page(void);
void manual_write_completion(void);

#endif
