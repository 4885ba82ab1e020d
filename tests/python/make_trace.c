/* make-trace FOLDER LOCATIONS EVENTS [irregular]: an OTF2 archive with about that many events on each location. */
#include "tests/otf2/generate.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc < 4) return EXIT_FAILURE;
    const trace_shape shape = {strtoul(argv[2], NULL, 10), strtoul(argv[3], NULL, 10), .irregular = argc > 4,
                               .world_only = argc == 4};
    generate_trace(argv[1], &shape);
    return EXIT_SUCCESS;
}
