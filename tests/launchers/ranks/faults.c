/* Scenarios in which a rank, the launcher or a link is lost. */
#include "scenario.h"

#include <net/if.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { LARGE = 48 << 20, ABORT_CODE = 42 };

static void die_now(void)
{
    if (rank == victim) raise(SIGKILL);
}

static void after_a_moment(struct sigevent event)
{
    timer_t timer = NULL;
    const struct itimerspec delay = {.it_value.tv_nsec = 50000000};
    expect(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0 && timer_settime(timer, 0, &delay, NULL) == 0, "a timer");
}

static void die_soon(void)
{
    if (rank == victim) after_a_moment((struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL});
}

static int sum_until_failure(void)
{
    for (size_t round = 0;; round++) {
        const int status = checked_sum(WORLD, round % 16 == 15 ? 20000 : 1);
        if (status != CTI_SUCCESS) return status;
    }
}

/* Before any connection to it has formed. */
int die_before(void)
{
    die_now();
    return CTI_Barrier(WORLD);
}

static void combine_and_die(void *lower, const void *upper, size_t count, void *arg)
{
    (void)arg;
    die_now();
    for (size_t i = 0; i < count; i++) ((int *)lower)[i] += ((const int *)upper)[i];
}

int die_inside(void)
{
    enum { COUNT = 50000 }; /* so many that every rank combines a share */
    CTI_Op op = CTI_OP_NULL;
    must(CTI_Op_create(combine_and_die, NULL, &op));
    static int sums[COUNT] = {[COUNT - 1] = 1};
    const int status = CTI_Allreduce(WORLD, sums, sums, COUNT, CTI_INT, op);
    must(CTI_Op_free(&op));
    expect(rank != victim, "the victim combined nothing");
    expect(status != CTI_SUCCESS || sums[COUNT - 1] == ranks, "a sum");
    return status == CTI_SUCCESS ? CTI_Barrier(WORLD) : status;
}

int die_after(void)
{
    const int status = checked_sum(WORLD, 1000);
    die_now();
    return status == CTI_SUCCESS ? CTI_Barrier(WORLD) : status;
}

int die_at_random(void)
{
    must(CTI_Barrier(WORLD));
    die_soon();
    return sum_until_failure();
}

/* Large messages follow each other without a gap, so the fault falls inside one. The other ranks wait for one end. */
static int stream(int sender, int receiver, void (*start_fault)(void))
{
    if (rank != sender && rank != receiver) return CTI_Recv(WORLD, NULL, 0, CTI_BYTE, 0, 0, NULL);
    char *buffer = malloc(LARGE);
    if (!buffer) abort();
    memset(buffer, rank == sender, LARGE);
    int status = CTI_SUCCESS;
    for (int round = 0; status == CTI_SUCCESS; round++) {
        if (round == 1) start_fault();
        if (rank == sender) {
            status = CTI_Send(WORLD, buffer, LARGE, CTI_BYTE, receiver, 0);
            continue;
        }
        for (size_t i = 0; i < LARGE; i += LARGE / 1024) buffer[i] = 0;
        status = CTI_Recv(WORLD, buffer, LARGE, CTI_BYTE, sender, 0, NULL);
        for (size_t i = 0; status == CTI_SUCCESS && i < LARGE; i += LARGE / 1024) expect(buffer[i] == 1, "a message");
    }
    free(buffer);
    return status;
}

int die_sending(void)
{
    return stream(victim, 0, die_soon);
}

int die_receiving(void)
{
    return stream(0, victim, die_soon);
}

/* Rank 0 sends only eager messages, and so has no wait of its own in which to learn of the death. */
int die_under_fire(void)
{
    static char message[CTI_EAGER_LIMIT];
    die_soon();
    int status = CTI_SUCCESS;
    while (status == CTI_SUCCESS)
        status = rank == 0 ? CTI_Send(WORLD, message, sizeof message, CTI_BYTE, victim, 0)
                           : CTI_Recv(WORLD, message, sizeof message, CTI_BYTE, 0, 0, NULL);
    return status;
}

/* Everybody waits for anybody, and nobody for the victim in particular. */
int die_among_bystanders(void)
{
    die_now();
    return CTI_Recv(WORLD, NULL, 0, CTI_BYTE, CTI_ANY_SOURCE, 0, NULL);
}

int finalise_early(void)
{
    return rank == victim ? CTI_SUCCESS : CTI_Barrier(WORLD);
}

/* A group that does not hold the victim outlives it. */
int carry_on(void)
{
    CTI_Group survivors = CTI_GROUP_NULL;
    must(CTI_Group_split(WORLD, rank == victim, 0, &survivors));
    must(CTI_Barrier(WORLD));
    die_soon();
    expect(sum_until_failure() == CTI_ERR_PEER, CTI_Error_message());
    must(checked_sum(survivors, 1));
    return checked_sum(survivors, 200000);
}

int abort_job(void)
{
    if (rank == victim) CTI_Abort(WORLD, ABORT_CODE);
    pause();
    return CTI_SUCCESS;
}

/* Every rank waits for a live one, so only the launcher's loss can end the wait. */
int lose_launcher(void)
{
    must(CTI_Barrier(WORLD));
    if (rank == 0) kill(getppid(), SIGKILL);
    return CTI_Recv(WORLD, NULL, 0, CTI_BYTE, (rank + 1) % ranks, 0, NULL);
}

/* The interface that two-hosts.sh makes for CTI. */
static void take_link_down(union sigval unused)
{
    (void)unused;
    struct ifreq request = {.ifr_name = "data"};
    const int handle = socket(AF_INET, SOCK_DGRAM, 0);
    expect(ioctl(handle, SIOCSIFFLAGS, &request) == 0, "the link stays up");
    close(handle);
}

static void cut_soon(void)
{
    if (rank == 0)
        after_a_moment((struct sigevent){.sigev_notify = SIGEV_THREAD, .sigev_notify_function = take_link_down});
}

int cut_link(void)
{
    must(checked_sum(WORLD, 1));
    cut_soon();
    return sum_until_failure();
}

int cut_transfer(void)
{
    return stream(0, ranks - 1, cut_soon);
}

/* The first message to a rank is sent after that rank has finalised. */
int write_to_departed(void)
{
    if (rank == victim) {
        must(CTI_Finalize());
        give_signal("departed");
        exit(EXIT_SUCCESS);
    }
    await_signal("departed");
    const int status = CTI_Send(WORLD, &rank, 1, CTI_INT, victim, 0);
    return status != CTI_SUCCESS ? status : CTI_Recv(WORLD, NULL, 0, CTI_BYTE, victim, 0, NULL);
}
