/* What the files of "findings" share. Each find_ function runs on rank 0, and adds its sentences to the run. */
#ifndef ANALYSIS_BALANCE_FINDINGS_H
#define ANALYSIS_BALANCE_FINDINGS_H

#include "analysis/balance/balance.h"
#include "analysis/flat/flat.h"

/* Waiting, idling and serial time are worth a sentence from this share on. */
#define SUBSTANTIAL 0.1

typedef struct {
    Run *run;
    const Balance *balance;
    RegionList regions; /* by descending exclusive amount */
    bool has_idle_workers;
} Evidence;

Number percent_text(double share);

/* The costliest region on CPUs in one of the classes, which are given as bits. NULL if there is none. */
const CTI_Region_statistics *costliest_region(const Evidence *evidence, unsigned classes);

/* Uneven work and waiting among ranks, threads and GPUs. */
int find_imbalance(const Evidence *evidence);

/* A rank that starts late, and a start-up that hides the rest. */
int find_late_rank(const Evidence *evidence);
int find_long_startup(const Evidence *evidence);

/* GPU streams that are all idle for long. It needs the module. */
extern const Module busy_streams_module;
void find_idle_streams(const Evidence *evidence);

/* Calls so short and frequent that measuring them distorts the run. */
void find_overhead(const Evidence *evidence);

#endif
