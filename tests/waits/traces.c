#include "tests/waits/traces.h"

#include "tests/waits/archive.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    OTF2_EvtWriter *out;
    uint32_t rank;
    char *rest; /* of the statement */
    uint64_t from, to;
    uint32_t tag, communicator, root;
    uint64_t sent, received;
} statement;

static char *next_word(statement *self)
{
    return strtok_r(NULL, " ", &self->rest);
}

static uint32_t next_number(statement *self)
{
    return (uint32_t)strtoul(next_word(self), NULL, 10);
}

static bool is(const char *word, const char *wanted)
{
    return strcmp(word, wanted) == 0;
}

static OTF2_ErrorCode write_collective(const statement *self, const char *word)
{
    static const char *const names[] = {[OTF2_COLLECTIVE_OP_BARRIER] = "barrier",
                                        [OTF2_COLLECTIVE_OP_BCAST] = "bcast",
                                        [OTF2_COLLECTIVE_OP_ALLTOALLV] = "alltoallv",
                                        [OTF2_COLLECTIVE_OP_ALLREDUCE] = "allreduce",
                                        [OTF2_COLLECTIVE_OP_REDUCE] = "reduce"};
    OTF2_CollectiveOp operation = 0;
    while (!names[operation] || !is(word, names[operation]))
        cr_assert_lt(++operation, sizeof names / sizeof *names, "%s", word);
    (void)OTF2_EvtWriter_MpiCollectiveBegin(self->out, NULL, self->from);
    return OTF2_EvtWriter_MpiCollectiveEnd(self->out, NULL, self->to, operation, self->communicator, self->root,
                                           self->sent, self->received);
}

static OTF2_ErrorCode write_record(statement *self, const char *word)
{
    OTF2_EvtWriter *out = self->out;
    if (is(word, "team")) return OTF2_EvtWriter_ThreadTeamBegin(out, NULL, self->from, FIRST_TEAM + self->rank);
    if (is(word, "end_team")) return OTF2_EvtWriter_ThreadTeamEnd(out, NULL, self->to, FIRST_TEAM + self->rank);
    if (is(word, "post")) return OTF2_EvtWriter_MpiIrecvRequest(out, NULL, self->from, next_number(self));
    if (is(word, "sent")) return OTF2_EvtWriter_MpiIsendComplete(out, NULL, self->to, next_number(self));
    if (is(word, "cancel")) return OTF2_EvtWriter_MpiRequestCancelled(out, NULL, self->to, next_number(self));
    if (!strstr(word, "send") && !strstr(word, "recv")) return write_collective(self, word);

    const uint32_t peer = next_number(self);
    if (is(word, "send")) return OTF2_EvtWriter_MpiSend(out, NULL, self->from, peer, self->communicator, self->tag, 8);
    if (is(word, "recv")) return OTF2_EvtWriter_MpiRecv(out, NULL, self->to, peer, self->communicator, self->tag, 8);
    if (is(word, "isend"))
        return OTF2_EvtWriter_MpiIsend(out, NULL, self->from, peer, self->communicator, self->tag, 8,
                                       next_number(self));
    return OTF2_EvtWriter_MpiIrecv(out, NULL, self->to, peer, self->communicator, self->tag, 8, next_number(self));
}

static void write_records(statement *self)
{
    for (const char *word; (word = next_word(self));) {
        if (is(word, "tag"))
            self->tag = next_number(self);
        else if (is(word, "comm"))
            self->communicator = next_number(self);
        else if (is(word, "root"))
            self->root = next_number(self);
        else if (is(word, "bytes"))
            self->sent = next_number(self), self->received = next_number(self);
        else
            cr_assert_eq(write_record(self, word), OTF2_SUCCESS, "%s", word);
    }
}

/* Returns the time of its end. */
static uint64_t write_statement(archive *trace, uint32_t location, uint32_t rank, char *text)
{
    statement self = {archive_writer(trace, location), rank, .sent = 8, .received = 8};
    char *times = strtok_r(text, " ", &self.rest);
    self.from = self.to = strtoull(times, &times, 10);
    if (*times == '-') self.to = strtoull(times + 1, NULL, 10);
    char *name = next_word(&self);
    for (char *at = name; (at = strchr(at, '~'));) *at = ' ';

    const char form = *name;
    const OTF2_RegionRef region = form == '.' ? 0 : archive_region(trace, name + (form == '+' || form == '-'));
    if (form != '.' && form != '-') cr_assert_eq(OTF2_EvtWriter_Enter(self.out, NULL, self.from, region), OTF2_SUCCESS);
    write_records(&self);
    if (form != '.' && form != '+') cr_assert_eq(OTF2_EvtWriter_Leave(self.out, NULL, self.to, region), OTF2_SUCCESS);
    return self.to;
}

const char *scripted_run(uint32_t threads_per_rank, const char *const scripts[])
{
    uint32_t count = 0;
    while (scripts[count]) count++;
    const uint32_t ranks = count / threads_per_rank;
    const char *folder = scratch_folder();
    archive *trace = archive_open(folder, (archive_shape){ranks, .threads = threads_per_rank});
    uint64_t length = 0;
    for (uint32_t location = 0; location < count; location++) {
        char *rest = NULL;
        for (char *text = strtok_r(text_format("%s", scripts[location]), ";", &rest); text;
             text = strtok_r(NULL, ";", &rest)) {
            const uint64_t end = write_statement(trace, location, location % ranks, text);
            if (end > length) length = end;
        }
    }
    archive_close(trace, length);
    return folder;
}

simulated_run simulated(simulation plan)
{
    const char *path = text_format("%s/planted.csv", scratch_folder());
    FILE *out = fopen(path, "w");
    cr_assert_not_null(out);
    (void)fputs("pattern,location,region,time\n", out);
    simulated_run made = {.folder = scratch_folder()};
    made.totals = simulate(made.folder, plan, out);
    cr_assert_eq(fclose(out), 0);
    made.waits = wait_lines(file_read(path, NULL));
    return made;
}

const char *wait_lines(const char *csv)
{
    return sheet_lines(sheet_parse(csv), LIST("pattern", "location", "region", "time"));
}

const char *time_lines(const char *csv)
{
    return sheet_lines(sheet_parse(csv), LIST("location", "region", "time"));
}

uint64_t total_time(const char *csv)
{
    const sheet table = sheet_parse(csv);
    uint64_t sum = 0;
    for (size_t row = 0; row < table.rows; row++) sum += strtoull(sheet_at(table, row, "time"), NULL, 10);
    return sum;
}

uint64_t json_count(yajl_val value, const char *path)
{
    yajl_val found = json_at(value, path);
    return YAJL_IS_ARRAY(found) ? YAJL_GET_ARRAY(found)->len : strtoull(json_text_at(value, path), NULL, 10);
}
