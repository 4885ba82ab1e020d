/* Running a verb for a caller in this process. cli/launch.c does the same for the command line. */
#include "cti/query.h"

#include "analysis/base/background.h"
#include "cti/collective.h"
#include "cti/interrupt.h"
#include "cti/runtime.h"
#include "tools/cli/launch.h"
#include "tools/cli/output.h"
#include "tools/cli/shared.h"
#include "tools/query/options.h"
#include "tools/query/transcript.h"

#include <stdlib.h>
#include <string.h>

struct CTI_Query_s {
    Transcript transcript;
    char *output;
    CTI_ARRAY(const char *) warnings;
    char verdict[CTI_ERROR_TEXT_SIZE];
    CTI_Query_result result;
};

/* What the caller shares with the threads that run its query. */
typedef struct {
    const Verb *verb;
    CTI_ARRAY(char *) inputs; /* ends with NULL */
    const CTI_Attribute *options;
    size_t option_count;
    CTI_Query query;
    atomic_bool stop;
    atomic_bool holds_first_rank;
    int result;
    char message[CTI_ERROR_TEXT_SIZE];
} Job;

static int open_output(const Job *job, FILE **out)
{
    if (shared->output) return output_open(shared->output, job->inputs.items, out);
    *out = open_memstream(&job->query->output, &job->query->result.output_size);
    return *out ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
}

/* On rank 0. */
static int finish(CTI_Query query, const Command *command, int result)
{
    const Transcript *transcript = &query->transcript;
    if (result == ERR_VERDICT) {
        (void)snprintf(query->verdict, sizeof query->verdict, "%s", CTI_Error_message());
        result = CTI_SUCCESS;
    }
    if (result == CTI_SUCCESS && transcript->status != CTI_SUCCESS) result = CTI_OUT_OF_MEMORY();
    query->result.partial = command->partial;
    if (result == CTI_SUCCESS && shared->strict && command->partial)
        result = CTI_FAIL(CTI_ERR_FORMAT, "--strict forbids damage: %s", command->damage);
    return output_close(command->out, result);
}

static int run_rank(void *arg)
{
    Job *job = arg;
    background_enter(&job->stop);
    Command command = {.verb = job->verb->name, .operands = job->inputs.items, .is_query = true};
    CTI_TRY(CTI_Group_rank(CTI_GROUP_WORLD, &command.rank));
    CTI_TRY(CTI_Group_size(CTI_GROUP_WORLD, &command.ranks));
    if (command.rank == 0) job->holds_first_rank = true;

    int result = CTI_Agree(CTI_GROUP_WORLD, command.rank == 0 ? open_output(job, &command.out) : CTI_SUCCESS);
    if (result == CTI_SUCCESS) result = CTI_Agree(CTI_GROUP_WORLD, job->verb->run(&command));
    if (command.out) result = finish(job->query, &command, result);
    return CTI_Agree(CTI_GROUP_WORLD, command.rank == 0 ? result : CTI_SUCCESS);
}

static void pack(CTI_Query query, cti_writer *out)
{
    transcript_pack(&query->transcript, out);
    cti_write_string(out, query->verdict);
    cti_write_u64(out, query->result.partial);
    cti_write(out, query->output, query->result.output_size);
}

static int unpack(cti_cursor in, CTI_Query query)
{
    CTI_TRY(transcript_unpack(&in, &query->transcript));
    (void)snprintf(query->verdict, sizeof query->verdict, "%s", cti_read_string(&in));
    query->result.partial = cti_read_u64(&in);
    query->result.output_size = in.left;
    query->output = malloc(in.left + 1);
    if (!query->output) return CTI_OUT_OF_MEMORY();
    cti_read(&in, query->output, in.left);
    return CTI_SUCCESS;
}

/* Collective over the processes of a launcher's job. */
static int share_result(const Job *job)
{
    cti_writer packed = {0};
    if (job->holds_first_rank) pack(job->query, &packed);
    void *bytes = NULL;
    size_t size = 0;
    int result = CTI_Agree(CTI_GROUP_WORLD, packed.status);
    if (result == CTI_SUCCESS)
        result = CTI_Bcast_alloc(CTI_GROUP_WORLD, packed.bytes.items, packed.bytes.count, 0, &bytes, &size);
    free(packed.bytes.items);
    if (result == CTI_SUCCESS && !job->holds_first_rank) result = unpack((cti_cursor){bytes, .left = size}, job->query);
    free(bytes);
    return result;
}

static void spell_call(const Job *job, cti_writer *out)
{
    cti_write_string(out, job->verb->name);
    cti_write_u64(out, job->inputs.count);
    for (size_t i = 0; i < job->option_count; i++) {
        cti_write_string(out, job->options[i].key);
        cti_write_string(out, job->options[i].value);
    }
}

/* Collective. Processes that mean different things would get one wrong result. The readers compare the inputs. */
static int require_same_call(const Job *job)
{
    cti_writer own = {0};
    spell_call(job, &own);
    void *first = NULL;
    size_t size = 0;
    int result = CTI_Agree(CTI_GROUP_WORLD, own.status);
    if (result == CTI_SUCCESS)
        result = CTI_Bcast_alloc(CTI_GROUP_WORLD, own.bytes.items, own.bytes.count, 0, &first, &size);
    if (result == CTI_SUCCESS && (size != own.bytes.count || memcmp(first, own.bytes.items, size) != 0))
        result = CTI_FAIL(ERR_USAGE, "the processes of a job run a verb together, so all must call the same one with "
                                     "the same options; set CTI_BACKEND=serial to have each work alone");
    free(first);
    free(own.bytes.items);
    return CTI_Agree(CTI_GROUP_WORLD, result);
}

static int run_verb(Job *job)
{
    SavedOptions saved;
    int result = query_options_set(job->verb, job->options, job->option_count, &saved);
    if (result == CTI_SUCCESS) result = verb_check_operands(job->verb, (int)job->inputs.count, job->inputs.items);
    transcript_record(&job->query->transcript);
    if (result == CTI_SUCCESS) result = launch_ranks(run_rank, job);
    transcript_record(NULL);
    query_options_restore(job->verb, &saved);
    return result;
}

static int run_with_other_processes(Job *job)
{
    CTI_TRY(CTI_Init(NULL, NULL));
    int result = require_same_call(job);
    if (result == CTI_SUCCESS) result = run_verb(job);
    if (result == CTI_SUCCESS) result = share_result(job);
    (void)CTI_Finalize(); /* the result is here, or its failure is the one to tell */
    return result;
}

/* A verb's options are static, so one runs at a time. Each uses all cores, so little is lost. */
static int run_in_turn(Job *job)
{
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    for (;;) {
        const struct timespec deadline = background_deadline();
        if (pthread_mutex_timedlock(&turn, &deadline) == 0) break;
        CTI_TRY(CTI_Interrupt_poll());
    }
    const int result = launch_is_on_threads_alone() ? run_verb(job) : run_with_other_processes(job);
    pthread_mutex_unlock(&turn);
    return result;
}

static void *run_job(void *arg)
{
    Job *job = arg;
    background_enter(&job->stop);
    job->result = run_in_turn(job);
    (void)snprintf(job->message, sizeof job->message, "%s", CTI_Error_message());
    return NULL;
}

static int run_and_wait(Job *job)
{
    pthread_t thread;
    CTI_TRY(background_start(&thread, run_job, job));
    for (;;) {
        const struct timespec deadline = background_deadline();
        if (pthread_timedjoin_np(thread, NULL, &deadline) == 0) break;
        if (!job->stop && CTI_Interrupt_poll() != CTI_SUCCESS) job->stop = true;
    }
    if (job->stop) return CTI_FAIL(CTI_ERR_STATE, "interrupted");
    if (job->result == CTI_SUCCESS) return CTI_SUCCESS;
    const int code = job->result == ERR_USAGE ? CTI_ERR_ARGUMENT : job->result;
    return CTI_FAIL(code, "%s", job->message);
}

/* Verbs take them as main does, without const. */
static int copy_inputs(Job *job, const char *const inputs[])
{
    for (const char *const *input = inputs; *input; input++) {
        CTI_TRY(CTI_ARRAY_RESERVE(&job->inputs, job->inputs.count + 2));
        char *copy = strdup(*input);
        if (!copy) return CTI_OUT_OF_MEMORY();
        job->inputs.items[job->inputs.count++] = copy;
    }
    return CTI_SUCCESS;
}

static int describe_result(CTI_Query query)
{
    const Transcript *transcript = &query->transcript;
    for (size_t i = 0; i < transcript->warnings.count; i++)
        CTI_TRY(CTI_ARRAY_PUSH(&query->warnings, transcript->texts.texts.items[transcript->warnings.items[i]]));
    query->result.table_count = transcript->tables.count;
    query->result.output = query->output ? query->output : "";
    query->result.warnings = query->warnings.items;
    query->result.warning_count = query->warnings.count;
    query->result.verdict = *query->verdict ? query->verdict : NULL;
    return CTI_SUCCESS;
}

int CTI_Query_run(const char *verb, const char *const inputs[], const CTI_Attribute options[], size_t count,
                  CTI_Query *query)
{
    if (!verb || !inputs || (count && !options) || !query)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: an argument is null", __func__);
    for (size_t i = 0; i < count; i++)
        if (!options[i].key || !options[i].value)
            return CTI_FAIL(CTI_ERR_ARGUMENT, "option %zu has a null key or value", i);
    Job job = {.verb = query_find_verb(verb), .options = options, .option_count = count};
    if (!job.verb) return CTI_FAIL(CTI_ERR_ARGUMENT, "'%s' is no verb that reads an input", verb);
    job.query = calloc(1, sizeof *job.query);
    if (!job.query) return CTI_OUT_OF_MEMORY();

    int result = copy_inputs(&job, inputs);
    if (result == CTI_SUCCESS) result = run_and_wait(&job);
    if (result == CTI_SUCCESS) result = describe_result(job.query);
    for (size_t i = 0; i < job.inputs.count; i++) free(job.inputs.items[i]);
    free((void *)job.inputs.items);
    if (result == CTI_SUCCESS)
        *query = job.query;
    else
        (void)CTI_Query_free(&job.query);
    return result;
}

int CTI_Query_free(CTI_Query *query)
{
    if (!query) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the handle's address is null", __func__);
    if (!*query) return CTI_SUCCESS;
    transcript_free(&(*query)->transcript);
    free((*query)->output);
    free((void *)(*query)->warnings.items);
    free(*query);
    *query = NULL;
    return CTI_SUCCESS;
}

const CTI_Query_result *CTI_Query_outcome(CTI_Query query)
{
    return query ? &query->result : NULL;
}

int CTI_Query_table(CTI_Query query, size_t index, struct ArrowSchema *schema, struct ArrowArray *table)
{
    if (!query || !schema || !table) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: an argument is null", __func__);
    if (index >= query->result.table_count)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: there is no table %zu", __func__, index);
    return transcript_export(&query->transcript, index, schema, table);
}
