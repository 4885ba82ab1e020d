#include "tools/analysis/order.h"
#include "tools/analysis/traffic.h"
#include "tools/cli/result.h"
#include "tools/cli/shared.h"
#include "tools/verbs/comm_matrix.h"
#include "tools/verbs/list.h"

#include <stdlib.h>

enum { TABLE_PAIRS = 5, TABLE_PAIRS_ALONE = 20 };

typedef enum { PART_PAIRS, PART_SIZES, PART_COLLECTIVES, PART_ALL } Part;

static Part shown_part = PART_ALL;

static const Option options[] = {
    {"show", .help = "show one part (default: all, and in CSV the pairs)", option_choice, &shown_part,
     (const char *const[]){"pairs", "sizes", "collectives", NULL}},
    {0},
};

static Cell cell_bytes(cti_uint128 bytes)
{
    return cell_integer((cti_int128)bytes);
}

static SizeBin total_of(const Traffic *traffic)
{
    SizeBin total = {0};
    for (size_t i = 0; i < traffic->pairs.count; i++) {
        total.messages += traffic->pairs.items[i].messages;
        total.bytes += traffic->pairs.items[i].bytes;
    }
    return total;
}

static void print_totals(Document *document, const Traffic *traffic, SizeBin total)
{
    document_field(document, (Column){"messages", .meaning = AS_COUNT}, cell_integer(total.messages));
    document_field(document, (Column){"bytes", .meaning = AS_BYTES}, cell_bytes(total.bytes));
    if (total.messages)
        document_say(document, "%s carry %s between %s of world ranks.",
                     counted(total.messages, "point-to-point message").text,
                     number_readable(cell_bytes(total.bytes), AS_BYTES, (Scale){0}).text,
                     counted(traffic->pairs.count, "pair").text);
    else if (traffic->input->about->has_records)
        document_say(document, "There are no point-to-point messages.");
    else
        document_say(document, "This profile records no messages. TAU does so with TAU_COMM_MATRIX=1.");
}

static int compare_by_weight(const void *left, const void *right)
{
    const TrafficPair *a = left;
    const TrafficPair *b = right;
    if (a->bytes != b->bytes) return ORDER(b->bytes, a->bytes);
    if (a->messages != b->messages) return ORDER(b->messages, a->messages);
    return a->sender != b->sender ? ORDER(a->sender, b->sender) : ORDER(a->receiver, b->receiver);
}

static void print_pairs(Document *document, Traffic *traffic, SizeBin total)
{
    static const Column columns[] = {
        {"sender", "Sender", .meaning = AS_ID},        {"receiver", "Receiver", .meaning = AS_ID},
        {"messages", "Messages", .meaning = AS_COUNT}, {"bytes", "Bytes", .meaning = AS_BYTES},
        {NULL, "Share", AS_SHARE, .spare = 1},         {0},
    };
    const size_t count = traffic->pairs.count;
    const size_t limit = shared_row_limit(shown_part == PART_ALL ? TABLE_PAIRS : TABLE_PAIRS_ALONE);
    if (count && limit != SIZE_MAX) qsort(traffic->pairs.items, count, sizeof(TrafficPair), compare_by_weight);
    document_table(document, "pairs", columns);
    for (size_t i = 0; i < count && i < limit; i++) {
        const TrafficPair *pair = &traffic->pairs.items[i];
        document_row(document,
                     (Cell[]){cell_integer(pair->sender), cell_integer(pair->receiver), cell_integer(pair->messages),
                              cell_bytes(pair->bytes), cell_real((double)pair->bytes / (double)total.bytes)});
    }
    result_note_cut(document, limit, count, "pair");
}

static void print_sizes(Document *document, const SizeBin sizes[SIZE_BIN_COUNT])
{
    static const Column columns[] = {
        {"low", "Size from", .meaning = AS_BYTES},
        {"high", .meaning = AS_BYTES},
        {NULL, "Below", .meaning = AS_BYTES},
        {"messages", "Messages", .meaning = AS_COUNT},
        {NULL, "", AS_BAR, .spare = 1},
        {"bytes", "Bytes", .meaning = AS_BYTES},
        {0},
    };
    uint64_t most = 0;
    for (size_t bin = 0; bin < SIZE_BIN_COUNT; bin++) most = sizes[bin].messages > most ? sizes[bin].messages : most;
    document_table(document, "sizes", columns);
    for (size_t bin = 0; bin < SIZE_BIN_COUNT; bin++) {
        if (!sizes[bin].messages) continue;
        const cti_uint128 end = (cti_uint128)1 << bin;
        document_row(document,
                     (Cell[]){cell_bytes(end / 2), cell_bytes(end - 1), cell_bytes(end),
                              cell_integer(sizes[bin].messages), cell_real((double)sizes[bin].messages / (double)most),
                              cell_bytes(sizes[bin].bytes)});
    }
}

static void print_collectives(Document *document, const CollectiveTotal collectives[CTI_COLLECTIVE_LIMIT])
{
    static const Column columns[] = {
        {"collective", "Collective", .meaning = AS_LABEL},
        {"calls", "Calls", .meaning = AS_COUNT},
        {"bytes_sent", "Sent", .meaning = AS_BYTES},
        {"bytes_received", "Received", .meaning = AS_BYTES},
        {0},
    };
    bool any = false;
    document_table(document, "collectives", columns);
    for (unsigned operation = 0; operation < CTI_COLLECTIVE_LIMIT; operation++) {
        const CollectiveTotal *total = &collectives[operation];
        if (!total->calls) continue;
        document_row(document, (Cell[]){cell_text(CTI_Collective_name(operation)), cell_integer(total->calls),
                                        cell_bytes(total->sent), cell_bytes(total->received)});
        any = true;
    }
    if (!any && shown_part == PART_COLLECTIVES) document_say(document, "There are no collective operations.");
}

static bool shows(Part part)
{
    return shown_part == part || shown_part == PART_ALL;
}

static int print(Traffic *traffic)
{
    Document document = result_open(traffic->input);
    const SizeBin total = total_of(traffic);
    print_totals(&document, traffic, total);
    if (shows(PART_PAIRS) && document.format == FORMAT_TABLE) comm_matrix_print(&document, traffic);
    if (shows(PART_PAIRS)) print_pairs(&document, traffic, total);
    if (shows(PART_SIZES)) print_sizes(&document, traffic->totals.sizes);
    if (shows(PART_COLLECTIVES)) print_collectives(&document, traffic->totals.collectives);
    return result_close(traffic->input, &document);
}

static int analyse(Input *input)
{
    if (shown_part == PART_SIZES) CTI_TRY(input_require_trace(input, "--show sizes"));
    if (shown_part == PART_COLLECTIVES) CTI_TRY(input_require_trace(input, "--show collectives"));
    Traffic traffic = {.input = input};
    int result = input_read(input, (Accumulator[]){traffic_accumulator(&traffic)}, 1);
    if (result == CTI_SUCCESS) result = traffic_merge(&traffic);
    if (result == CTI_SUCCESS && input->command->rank == 0) result = print(&traffic);
    traffic_free(&traffic);
    return result;
}

static int run(Command *command)
{
    return input_with(command, analyse);
}

const Verb verb_comm = {
    .name = "comm",
    .operands = "PATH",
    .summary = "who sends how much to whom, message sizes and collectives",
    .description = "Shows point-to-point traffic between world ranks, as a matrix and as its heaviest pairs; a "
                   "histogram of message sizes; and collectives by kind, apart. Messages are counted where they are "
                   "sent, so --locations chooses senders.",
    .takes = TAKES_ALL & ~TAKES_FILTER,
    .options = options,
    .examples = (const Example[]){{"run/", "See the pattern of communication."},
                                  {"--format csv run/", "Get the whole sparse matrix."},
                                  {"--show sizes --from 10s run/", "See message sizes after start-up."},
                                  {0}},
    .run = run,
};
