/* An outside program on libcti: prints the backend and the sum of the ranks' numbers. */
#include <cti.h>

#include <stdio.h>

/* Stands for a library that owns the cti_ prefix. libcti has a hidden function of this name. */
int cti_array_grow(void);
int cti_array_grow(void)
{
    return 1;
}

int main(void)
{
    int rank = 0;
    int sum = 0;
    if (CTI_Init(NULL, NULL) || CTI_Group_rank(CTI_GROUP_WORLD, &rank) ||
        CTI_Allreduce(CTI_GROUP_WORLD, &(int){rank + cti_array_grow()}, &sum, 1, CTI_INT, CTI_SUM)) {
        fprintf(stderr, "%s\n", CTI_Error_message());
        return 1;
    }
    if (rank == 0) printf("%s %d\n", CTI_Backend_name(CTI_GROUP_WORLD), sum);
    return CTI_Finalize();
}
