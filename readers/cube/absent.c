/* The Cube format in a build without expat. */
#include "readers/core/format.h"

#include "readers/cube/find.h"

static int refuse(const char *path, CTI_Decoder decoder, cti_catalog *catalog, void **state)
{
    (void)decoder;
    (void)state;
    CTI_TRY(cti_cube_find(path, catalog));
    return CTI_FAIL(CTI_ERR_UNSUPPORTED,
                    "%s: this CTI was built without expat, which Cube profiles need. Build it with -Dcube=enabled",
                    catalog->input.path);
}

const cti_format cti_cube_format = {.name = "cube", .looks_for = CTI_CUBE_LOOKS_FOR, .open = refuse};
