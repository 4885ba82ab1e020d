/* The libotf2 baseline as a program of its own, so that it pays for no library of CTI's at start-up. */
#include "tests/otf2/baseline.h"

int main(int argc, char **argv)
{
    if (argc == 2) baseline_profile(argv[1], stdout);
    return argc != 2;
}
