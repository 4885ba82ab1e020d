/* The layouts that are timed. */
#ifndef TESTS_BENCH_TYPE_LAYOUTS_H
#define TESTS_BENCH_TYPE_LAYOUTS_H

#include "cti/type.h"

typedef struct {
    CTI_Type type;
    size_t count;
    size_t n;       /* the layout's own scale */
    int32_t *picks; /* the indices of an indexed layout, or NULL; the caller frees them */
} workload;

typedef void hand_loop(const workload *work, bool packing, char *memory, char *packed);

typedef struct {
    const char *name;
    workload (*make)(size_t packed_size); /* of about that size */
    hand_loop *by_hand;                   /* the standard layouts have one, and the further ones do not */
} layout;

/* Ends with a NULL name. */
extern const layout layouts[];

hand_loop hand_milc, hand_lu, hand_mg, hand_wrf, hand_lammps, hand_specfem, hand_fft, hand_gaps, hand_rec, hand_v1,
    hand_v4, hand_v8;

/* Both end the program on a failure. */
void must(int status);
void *allocate(size_t size) __attribute__((returns_nonnull));

/* Picks rise by 1 to this. */
enum { WIDEST_GAP = 7 };

#endif
