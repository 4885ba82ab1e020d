/* Writes small Cube files into a corpus folder, in both forms that the fuzz target takes. */
#include "tests/cube/generate.h"

#include <string.h>
#include <unistd.h>

static FILE *members;

/* The anchor must come first. */
static void copy_member(const char *member, char **bytes, size_t *size)
{
    if (strcmp(member, "anchor.xml") != 0) fprintf(members, "%c%c", 0, (int)*size);
    fwrite(*bytes, 1, *size, members);
}

static bool write_seeds(cube_file cube, unsigned number)
{
    char name[32];
    snprintf(name, sizeof name, "members-%u", number);
    members = fopen(name, "wb");
    if (!members) return false;
    cube.edit = copy_member;
    cube.anchor_first = true;
    snprintf(name, sizeof name, "archive-%u", number);
    cube_write(&cube, name);
    return fclose(members) == 0;
}

int main(int argc, char **argv)
{
    bool written = argc == 2 && chdir(argv[1]) == 0;
    for (unsigned form = 0; written && form < 6; form++) {
        const cube_metric *atomic = &cube_sample_of_types.metrics[cube_sample_of_types.metric_count - 1];
        const cube_metric second[] = {cube_sample.metrics[1], cube_sample.metrics[2], *atomic};
        cube_file cube = cube_sample;
        cube.metrics = (cube_metric[]){cube_sample.metrics[0], second[form % 3]};
        cube.metric_count = 2;
        cube.node_count = 3;
        cube.location_count = 2;
        cube.compressed = form & 1;
        cube.big_endian = cube.dense = form & 2;
        cube.pax = form == 4;
        written = write_seeds(cube, form);
    }
    return !written;
}
