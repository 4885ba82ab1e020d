#include "team.h"

#include <string.h>

int require(bool holds, const char *text, int line)
{
    int rank = -1;
    (void)CTI_Group_rank(CTI_GROUP_WORLD, &rank);
    return holds ? CTI_SUCCESS : CTI_FAIL(CTI_ERR_STATE, "line %d, rank %d: %s is false", line, rank, text);
}

static int play_rank(void *arg)
{
    const scenario *steps = arg;
    int rank = 0;
    CTI_Recorder recorder = CTI_RECORDER_NULL;
    CTI_TRY(CTI_Group_rank(CTI_GROUP_WORLD, &rank));
    if (steps->before) CTI_TRY(steps->before(rank));
    CTI_TRY(CTI_Recorder_start(CTI_GROUP_WORLD, steps->capacity ? steps->capacity : 20000, &recorder));
    CTI_TRY(steps->during(rank));
    CTI_TRY(CTI_Recorder_stop(recorder));
    CTI_TRY(steps->after(rank, recorder));
    return CTI_Recorder_free(&recorder);
}

void play(scenario steps)
{
    cr_assert_eq(CTI_Run(steps.ranks, play_rank, &steps), CTI_SUCCESS, "%s", CTI_Error_message());
}

int dump_text(CTI_Recorder recorder, CTI_Dump what, const char **text)
{
    static _Thread_local char buffer[16384];
    memset(buffer, 0, sizeof buffer);
    FILE *out = fmemopen(buffer, sizeof buffer - 1, "w");
    const int result = CTI_Recorder_dump(recorder, what, 0, out);
    if (out) (void)fclose(out);
    *text = buffer;
    return result;
}

int send_empty(int peer, int tag)
{
    return CTI_Send(CTI_GROUP_WORLD, NULL, 0, CTI_BYTE, peer, tag);
}

int receive_empty(int peer, int tag)
{
    return CTI_Recv(CTI_GROUP_WORLD, NULL, 0, CTI_BYTE, peer, tag, NULL);
}
