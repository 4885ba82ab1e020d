/* Telling the user what was repaired in an input, and what was damaged. */
#ifndef TOOLS_CLI_FAULTS_H
#define TOOLS_CLI_FAULTS_H

#include "tools/cli/input.h"

typedef struct {
    char text[512];
} RepairText;

/* Such as "3 faults on 2 locations: 1 leave ... ignored, 2 calls ... closed". Empty if there were none. */
RepairText faults_describe_repairs(const CTI_Faults *faults);

uint64_t faults_repair_count(const CTI_Faults *faults);

/* Warns on rank 0, and marks the command's result as partial if files are damaged. Fails under --strict. */
int faults_announce(const Input *input);

#endif
