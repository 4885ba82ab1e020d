/* The OTF2 format in a build without libotf2. */
#include "readers/otf2/archive.h"

static int refuse(const char *path, CTI_Decoder decoder, cti_catalog *catalog, void **state)
{
    (void)decoder;
    (void)state;
    CTI_TRY(cti_otf2_find_anchor(path, catalog));
    return CTI_FAIL(CTI_ERR_UNSUPPORTED, "%s: this CTI was built without OTF2. Build it with -Dotf2=enabled",
                    catalog->input.path);
}

const cti_format cti_otf2_format = {.name = "otf2", .looks_for = "an OTF2 anchor (*.otf2)", .open = refuse};
