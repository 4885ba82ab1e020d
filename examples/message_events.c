/* Watches one large message from rank 0 to rank 1 in three ways, and prints what happened inside CTI.
 *
 *   message_events 2               on two threads
 *   mpirun -n 2 message_events     on two processes
 *
 * Any further ranks only take part in the recording. */
#include <cti.h>

#include <stdio.h>
#include <stdlib.h>

enum { SENDER = 0, RECEIVER = 1, TAG = 4711, COUNT = 180189, CAPACITY = 1000 };

typedef struct {
    CTI_Group watched;
    CTI_Group control; /* for putting the ranks in order, unseen by the recorder */
    int rank;
    int *data;
} bench;

static void check(int result)
{
    if (result == CTI_SUCCESS) return;
    (void)fprintf(stderr, "message_events: %s\n", CTI_Error_message());
    CTI_Abort(CTI_GROUP_WORLD, EXIT_FAILURE);
    _Exit(EXIT_FAILURE);
}

/* Messages arrive only while a rank waits or polls. The receiver does neither between its word to go ahead and posting
 * its receive, so the receive is there first. */
static void blocking_receive_first(const bench *b)
{
    if (b->rank == SENDER) {
        check(CTI_Recv(b->control, NULL, 0, CTI_BYTE, RECEIVER, 0, NULL));
        check(CTI_Send(b->watched, b->data, COUNT, CTI_INT, RECEIVER, TAG));
    } else if (b->rank == RECEIVER) {
        CTI_Request go_ahead = CTI_REQUEST_NULL;
        check(CTI_Isend(b->control, NULL, 0, CTI_BYTE, SENDER, 0, &go_ahead));
        check(CTI_Recv(b->watched, b->data, COUNT, CTI_INT, SENDER, TAG, NULL));
        check(CTI_Wait(&go_ahead, NULL));
    }
}

static void nonblocking_receive_first(const bench *b)
{
    CTI_Request request = CTI_REQUEST_NULL;
    if (b->rank == RECEIVER) check(CTI_Irecv(b->watched, b->data, COUNT, CTI_INT, SENDER, TAG, &request));
    check(CTI_Barrier(b->control));
    if (b->rank == SENDER) check(CTI_Isend(b->watched, b->data, COUNT, CTI_INT, RECEIVER, TAG, &request));
    check(CTI_Wait(&request, NULL));
}

/* The probe returns once the message stands in the unexpected queue. */
static void message_first(const bench *b)
{
    if (b->rank == SENDER) {
        check(CTI_Send(b->watched, b->data, COUNT, CTI_INT, RECEIVER, TAG));
    } else if (b->rank == RECEIVER) {
        check(CTI_Probe(b->watched, SENDER, TAG, NULL));
        check(CTI_Recv(b->watched, b->data, COUNT, CTI_INT, SENDER, TAG, NULL));
    }
}

static void record(const bench *b, const char *title, void (*experiment)(const bench *b))
{
    CTI_Recorder recorder = CTI_RECORDER_NULL;
    check(CTI_Recorder_start(b->watched, CAPACITY, &recorder));
    experiment(b);
    check(CTI_Recorder_stop(recorder));

    if (b->rank == 0) printf("Experiment %s\n\n", title);
    check(CTI_Recorder_dump(recorder, CTI_DUMP_TIMELINE, 0, stdout));
    if (b->rank == 0) printf("\n");
    check(CTI_Recorder_dump(recorder, CTI_DUMP_SUMMARY, 0, stdout));
    if (b->rank == 0) printf("\n");
    check(CTI_Recorder_free(&recorder));
}

static int run_experiments(void *unused)
{
    (void)unused;
    bench b = {.watched = CTI_GROUP_WORLD};
    int size = 0;
    check(CTI_Group_rank(b.watched, &b.rank));
    check(CTI_Group_size(b.watched, &size));
    if (size < 2) check(CTI_Error_set(CTI_ERR_ARGUMENT, "give a number of threads, or launch at least 2 ranks"));
    check(CTI_Group_dup(b.watched, &b.control));
    b.data = calloc(COUNT, sizeof *b.data);
    if (!b.data) check(CTI_Error_set(CTI_ERR_MEMORY, "out of memory"));

    record(&b, "1: a blocking receive, then the message", blocking_receive_first);
    record(&b, "2: a non-blocking receive, then the message", nonblocking_receive_first);
    record(&b, "3: the message, then a probe and the receive", message_first);

    free(b.data);
    return CTI_Group_free(&b.control);
}

int main(int argc, char **argv)
{
    check(CTI_Init(&argc, &argv));
    check(argc > 1 ? CTI_Run((int)strtol(argv[1], NULL, 10), run_experiments, NULL) : run_experiments(NULL));
    check(CTI_Finalize());
    return EXIT_SUCCESS;
}
