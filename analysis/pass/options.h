/* The values of options, from text. Each failure is CTI_ERR_ARGUMENT, and says what was expected. */
#ifndef ANALYSIS_PASS_OPTIONS_H
#define ANALYSIS_PASS_OPTIONS_H

#include <stdbool.h>

/* Names for an error message. */
typedef struct {
    char text[512];
} NameList;

void list_name(NameList *list, const char *name);

/* The choices end with NULL. */
int parse_choice(const char *const choices[], const char *text, int *index);

/* Sets a bit for each choice in a list with commas. */
int parse_choices(const char *const choices[], const char *text, unsigned *bits);

/* "true" or "false". */
int parse_flag(const char *text, bool *flag);

#endif
