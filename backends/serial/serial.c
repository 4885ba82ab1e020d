/* The core delivers a rank's messages to itself, so with no peers there is nothing to move. */
#include "backends/serial/serial.h"

#include <stdio.h>

static int serial_probe(const CTI_Backend_host *host, char *detail, size_t detail_size)
{
    (void)host;
    (void)snprintf(detail, detail_size, "one rank");
    return CTI_SUCCESS;
}

static int serial_open(const CTI_Backend_host *host, const void *origin, CTI_Backend_job *job, void **state)
{
    (void)host, (void)origin;
    *job = (CTI_Backend_job){.size = 1, .frame_limit = CTI_MIN_FRAME_LIMIT};
    *state = NULL;
    return CTI_SUCCESS;
}

static int serial_idle(void *state)
{
    (void)state;
    return CTI_SUCCESS;
}

const CTI_Backend cti_serial_backend = {
    .size = sizeof(CTI_Backend),
    .abi = CTI_BACKEND_ABI,
    .name = "serial",
    .probe = serial_probe,
    .open = serial_open,
    .progress = serial_idle,
    .close = serial_idle,
};
