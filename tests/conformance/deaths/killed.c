/* killed SEED: runs `survive` in real processes, whose victims get SIGKILL. Each survivor prints one line. */
#include "survive.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* A rank spends from microseconds to a tenth of a second in a shrink, so the delays are spread over those scales. */
static void set_timer(void *unused, bool in_shrink, uint64_t random)
{
    (void)unused;
    const uint64_t scale = in_shrink ? UINT64_C(4000) << random % 16 : 5000000;
    const struct itimerspec delay = {.it_value.tv_nsec = (long)(1 + random / 16 % scale)};
    timer_t timer = NULL;
    if (timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL},
                     &timer) != 0 ||
        timer_settime(timer, 0, &delay, NULL) != 0)
        abort();
}

int main(int argc, char **argv)
{
    char history[HISTORY_SIZE] = "";
    int status = argc == 2 ? CTI_Init(NULL, NULL) : CTI_Error_set(CTI_ERR_ARGUMENT, "give a seed");
    if (status == CTI_SUCCESS) status = survive(CTI_GROUP_WORLD, strtoull(argv[1], NULL, 10), set_timer, NULL, history);
    if (status == CTI_SUCCESS)
        printf("survived %s\n", history);
    else
        printf("FAILED %s\n", CTI_Error_message());
    (void)fflush(stdout);
    return CTI_Finalize() == CTI_SUCCESS && status == CTI_SUCCESS ? EXIT_SUCCESS : EXIT_FAILURE;
}
