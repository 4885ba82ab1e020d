#include "readers/core/original.h"

#include "cti/collective.h"
#include "cti/reduce.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

/* A process id alone is the same on other nodes, and in other containers. It stays 0 if there is no randomness. */
static uint64_t process_number;

static void draw_process_number(void)
{
    if (getentropy(&process_number, sizeof process_number) != 0) process_number = 0;
}

/* A number that only the ranks of this process have, and only if they open the same input. */
static uint64_t identity_of(const char *path, CTI_Decoder decoder)
{
    uint64_t identity = process_number ^ ((uint64_t)getpid() << 32 | decoder); /* a fork keeps the number */
    for (const char *c = path; *c; c++)
        identity = (identity ^ identity >> 29 ^ (unsigned char)*c) * 0x9E3779B97F4A7C15U;
    return identity;
}

/* Any failure gives NULL. The ranks then meet it themselves. */
static cti_original *open_original(const cti_format *format, const char *path, CTI_Decoder decoder, int users)
{
    cti_original *made = malloc(sizeof *made);
    if (!made) return NULL;
    *made = (cti_original){.format = format, .users = users};
    if (format->open(path, decoder, &made->catalog, &made->state) == CTI_SUCCESS) return made;
    cti_catalog_free(&made->catalog);
    free(made);
    return NULL;
}

static int open_for_all(CTI_Group ranks, const cti_format *format, const char *path, CTI_Decoder decoder,
                        cti_original **original)
{
    int rank = 0;
    int size = 0;
    CTI_TRY(CTI_Group_rank(ranks, &rank));
    CTI_TRY(CTI_Group_size(ranks, &size));
    if (size == 1) return CTI_SUCCESS;

    /* A colour holds only part of an identity, so the ranks compare the whole. */
    uint64_t largest[] = {identity_of(path, decoder), ~identity_of(path, decoder)};
    CTI_TRY(CTI_Allreduce(ranks, largest, largest, 2, CTI_UINT64, CTI_MAX));
    if (largest[0] != ~largest[1]) return CTI_SUCCESS;

    if (rank == 0) *original = open_original(format, path, decoder, size);
    return CTI_Bcast(ranks, (void *)original, sizeof(cti_original *), 0);
}

int cti_original_open(CTI_Group group, const cti_format *format, const char *path, CTI_Decoder decoder,
                      cti_original **original)
{
    static pthread_once_t drawn = PTHREAD_ONCE_INIT;
    (void)pthread_once(&drawn, draw_process_number);
    *original = NULL;
    const int color = process_number ? (int)(identity_of(path, decoder) % INT_MAX) : CTI_NO_COLOR;
    CTI_Group ranks = CTI_GROUP_NULL;
    CTI_TRY(CTI_Group_split(group, color, 0, &ranks));
    if (color == CTI_NO_COLOR) return CTI_SUCCESS;
    const int status = open_for_all(ranks, format, path, decoder, original);
    (void)CTI_Group_free(&ranks);
    return status;
}

void cti_original_release(cti_original *original)
{
    if (!original || --original->users > 0) return;
    original->format->close(original->state);
    cti_catalog_free(&original->catalog);
    free(original);
}
