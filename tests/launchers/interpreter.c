/* interpreter LIBRARY: runs the main of a library that it loads privately, as Python loads mpi4py. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
    int (*run)(void) = library ? (int (*)(void))dlsym(library, "main") : NULL;
    if (run) return run();
    fprintf(stderr, "%s\n", dlerror());
    return EXIT_FAILURE;
}
