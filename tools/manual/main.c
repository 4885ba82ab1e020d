#include "tools/manual/manual.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "page") == 0) {
        manual_write_page();
    } else if (argc == 2 && strcmp(argv[1], "completion") == 0) {
        manual_write_completion();
    } else {
        fputs("usage: cti-manual page|completion\n", stderr);
        return EXIT_FAILURE;
    }
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
