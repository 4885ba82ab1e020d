/* The side of live monitoring that listens to jobs. `cti monitor` is built on it. It needs no CTI_Init. */
#ifndef CTI_FRONTEND_H
#define CTI_FRONTEND_H

#include "classify.h"
#include "cluster.h"
#include "histogram.h"

CTI_BEGIN_DECLS

/* Limits on the connections that are open at once, and on the bytes of one round's report. */
enum { CTI_FRONTEND_MAX_CONNECTIONS = 64, CTI_FRONTEND_MAX_REPORT = 32 << 20 };

/* What a job is to do in one round, beyond statistics. */
typedef struct {
    bool histograms, clusters, classes;
    bool send_back;      /* every rank gets the statistics too */
    const char *counter; /* the one that is analysed; the first if this is NULL or the job lacks it */
    size_t bins;         /* these two as in CTI_Histogram_options */
    double keep;
    size_t k; /* as in CTI_Cluster_options */
    uint64_t reserved[2];
} CTI_Frontend_plan;

typedef enum {
    CTI_NEWS_NONE,    /* the time ran out, or a signal came */
    CTI_NEWS_JOINED,  /* a job connected */
    CTI_NEWS_ROUND,   /* it reported */
    CTI_NEWS_LEFT,    /* it disconnected */
    CTI_NEWS_LOST,    /* it vanished, or sent something malformed and was dropped */
    CTI_NEWS_REFUSED, /* a connection that was not a job's was dropped */
} CTI_News_kind;

/* Text in it came over the network, and may hold any bytes. */
typedef struct {
    CTI_News_kind kind;
    const char *reason; /* why it was lost or refused, or "" */

    uint64_t job; /* counted from 1; 0 for no job */
    const char *program, *backend;
    int ranks;
    uint64_t round;   /* of the latest report: the job's dumps, counted from 1, with any that were skipped */
    uint64_t elapsed; /* nanoseconds from the job's connecting to that dump */

    /* Of a round. Those that were not planned are NULL. */
    size_t counter; /* the one that was analysed */
    CTI_Statistics statistics;
    CTI_Histograms histograms;
    CTI_Clusters clusters;
    CTI_Classes classes;
} CTI_News;

typedef struct CTI_Frontend_s *CTI_Frontend;

/* Listens, and writes a connection file of mode 0600 with a random token. It replaces only an earlier connection file.
 * address is one of this machine's, by which jobs can reach it; NULL means loopback. Port 0 is any free one. */
CTI_API int CTI_Frontend_open(const char *file, const char *address, int port, CTI_Frontend *made);

/* Drops the jobs, which carry on, and removes the file. */
CTI_API int CTI_Frontend_close(CTI_Frontend *frontend);

/* Where it listens, such as "127.0.0.1 port 40123". */
CTI_API const char *CTI_Frontend_address(CTI_Frontend frontend);

/* Waits for something to happen. The news, with all that it points to, lasts until the next wait. */
CTI_API int CTI_Frontend_wait(CTI_Frontend frontend, int milliseconds, const CTI_News **news);

/* Tells a job what to do in its next round. Call it once when the job joins and once after each of its rounds:
 * until then, the job skips its dumps. */
CTI_API int CTI_Frontend_request(CTI_Frontend frontend, uint64_t job, const CTI_Frontend_plan *plan);

CTI_END_DECLS
#endif
