/* Linked ahead of the library, this and the modelled kernels take the place of its own. */
#include "cti/error.h"
#include "cti/type/kernels/kernels.h"

int cti_kernels_choose(const cti_kernels **chosen)
{
    *chosen = &cti_avx512_kernels;
    return CTI_SUCCESS;
}
