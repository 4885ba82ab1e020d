/* `cti export --format perfetto`. protoc decodes it, and then it must hold the same events as the JSON. */
#include "cti/base/bytes.h"
#include "tests/timeline/sampled.h"
#include "tests/waits/traces.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_THREAD_ID = 10000000, MOST_TRACKS = 64, MOST_NAMES = 1024 };

/* protoc's text, with a line for each packet. */
static char *decoded(const char *const arguments[])
{
    if (!program_installed("protoc")) cr_skip_test("protoc is not installed");
    const char *path = scratch_path("trace.pftrace");
    assert_status(cti_with(list_join(LIST("export", "-o", path), arguments), NULL), 0);
    const char *schema =
        getenv("PERFETTO_PROTO") ? getenv("PERFETTO_PROTO") : source_path("tests/timeline/perfetto.proto");
    const run_result result = assert_status(
        shell("set -o pipefail; protoc --decode=perfetto.protos.Trace -I \"$(dirname \"$1\")\" \"$1\" <trace.pftrace |"
              "tee all.txt | tr -s ' \\n' ' ' | sed 's/ packet {/\\npacket {/g' && ! grep -E '^ *[0-9]' all.txt >&2",
              schema),
        0);
    assert_same_text(result.err, ""); /* of fields that the schema lacks, or text that is not UTF-8 */
    return text_format("%s", result.out);
}

/* What follows the first such key, or NULL. */
static const char *after(const char *text, const char *key)
{
    const char *found = text ? strstr(text, text_format(" %s ", key)) : NULL;
    return found ? found + strlen(key) + 2 : NULL;
}

static uint64_t number_after(const char *text, const char *key)
{
    cr_assert_not_null(after(text, key), "no %s in %s", key, text);
    return strtoull(after(text, key), NULL, 10);
}

static const char *string_after(const char *text, const char *key)
{
    const char *start = after(text, key) + 1;
    return text_format("%.*s", (int)strcspn(start, "\""), start);
}

typedef struct {
    uint64_t uuid, thread;
    const char *name;
} Track;

/* What a viewer keeps while it reads. One sequence ends before the next begins. */
typedef struct {
    Track tracks[MOST_TRACKS];
    size_t track_count;
    struct {
        uint64_t id, clock, thread;
        const char *names[MOST_NAMES], *keys[MOST_NAMES];
    } sequence;
    cti_writer events;
} Viewer;

static const Track *track_of(const Viewer *viewer, const char *text)
{
    const uint64_t uuid = number_after(text, "track_uuid:");
    size_t i = 0;
    while (i < viewer->track_count && viewer->tracks[i].uuid != uuid) i++;
    cr_assert_lt(i, viewer->track_count, "an undescribed track: %s", text);
    return &viewer->tracks[i];
}

static void take_names(const char *packet, const char *field, const char *names[MOST_NAMES])
{
    for (const char *name = after(packet, field); name; name = after(name, field))
        names[number_after(name, "iid:") % MOST_NAMES] = string_after(name, "name:");
}

static void add(cti_writer *events, const char *text)
{
    cti_write(events, text, strlen(text));
}

static void take_event(Viewer *viewer, const char *packet)
{
    cr_assert_eq(number_after(packet, "trusted_packet_sequence_id:"), viewer->sequence.id);
    uint64_t time = number_after(packet, "timestamp:");
    if (!after(packet, "timestamp_clock_id:")) time = viewer->sequence.clock += time;
    add(&viewer->events,
        text_format("%" PRIu64 " %" PRIu64 ".%03" PRIu64, viewer->sequence.thread, time / 1000, time % 1000));

    const char *rest = after(packet, "type:");
    const char *phase = strstr(rest, "_BEGIN")     ? "B"
                        : strstr(rest, "_END")     ? "E"
                        : strstr(rest, "_INSTANT") ? "i"
                                                   : "C";
    add(&viewer->events, text_format(" %s", phase));
    if (*phase == 'B' || *phase == 'i')
        add(&viewer->events, text_format(" %s", viewer->sequence.names[number_after(rest, "name_iid:") % MOST_NAMES]));
    if (*phase == 'C') {
        const char *value = after(rest, after(rest, "counter_value:") ? "counter_value:" : "double_counter_value:");
        add(&viewer->events,
            text_format(" %s value=%.*s", track_of(viewer, rest)->name, (int)strcspn(value, " "), value));
    }
    for (const char *each = after(packet, "debug_annotations"); each; each = after(each, "debug_annotations"))
        add(&viewer->events, text_format(" %s=%" PRIu64, viewer->sequence.keys[number_after(each, "name_iid:")],
                                         number_after(each, "uint_value:")));
    if (after(rest, "flow_ids:")) add(&viewer->events, text_format(" s%" PRIu64, number_after(rest, "flow_ids:")));
    if (after(rest, "terminating_flow_ids:"))
        add(&viewer->events, text_format(" f%" PRIu64, number_after(rest, "terminating_flow_ids:")));
}

static void take_packet(Viewer *viewer, const char *packet)
{
    if (after(packet, "track_descriptor")) {
        cr_assert_lt(viewer->track_count, MOST_TRACKS);
        viewer->tracks[viewer->track_count++] =
            (Track){number_after(packet, "uuid:"), after(packet, "tid:") ? number_after(packet, "tid:") : 0,
                    after(packet, "counter") ? string_after(packet, "name:") : NULL};
    }
    if (after(packet, "sequence_flags:")) {
        assert_contains(packet, "clock_id: 64 timestamp: 0 is_incremental: true");
        cr_assert_eq(number_after(packet, "timestamp_clock_id:"), 64);
        cr_assert_gt(number_after(packet, "trusted_packet_sequence_id:"), viewer->sequence.id);
        memset(&viewer->sequence, 0, sizeof viewer->sequence);
        viewer->sequence.id = number_after(packet, "trusted_packet_sequence_id:");
        viewer->sequence.thread = track_of(viewer, packet)->thread - FIRST_THREAD_ID + 1;
    }
    take_names(packet, "event_names", viewer->sequence.names);
    take_names(packet, "debug_annotation_names", viewer->sequence.keys);
    if (!after(packet, "track_event")) return;
    add(&viewer->events, "\n");
    take_event(viewer, packet);
}

static const char *finished(cti_writer *events)
{
    cti_write(events, "", 1);
    const char *text = text_format("%s", events->bytes.items);
    free(events->bytes.items);
    return text;
}

/* Both give lines of "tid ts phase name arguments flow". */
static const char *events_in_protobuf(const char *const arguments[])
{
    Viewer *viewer = lasting_memory(sizeof *viewer);
    for (char *rest = decoded(arguments), *packet; (packet = strsep(&rest, "\n"));) take_packet(viewer, packet);
    return finished(&viewer->events);
}

static const char *events_in_json(const char *const arguments[])
{
    const char *text = assert_status(cti_with(list_join(LIST("export"), arguments), NULL), 0).out;
    yajl_val all = json_at(json_parse(text), "traceEvents");
    cti_writer events = {0};
    for (yajl_val *event = all->u.array.values; event < all->u.array.values + all->u.array.len; event++) {
        const char *phase = json_text_at(*event, "ph");
        if (*phase == 's' || *phase == 'f') add(&events, text_format(" %s%s", phase, json_text_at(*event, "id")));
        if (!strchr("BEiC", *phase)) continue;
        add(&events, text_format("\n%s %s %s", json_text_at(*event, "tid"), json_text_at(*event, "ts"), phase));
        if (*phase != 'E') add(&events, text_format(" %s", json_text_at(*event, "name")));
        yajl_val args = yajl_tree_get(*event, (const char *[]){"args", NULL}, yajl_t_object);
        for (size_t i = 0; args && i < args->u.object.len; i++)
            add(&events, text_format(" %s=%s", args->u.object.keys[i], json_text_at(args, args->u.object.keys[i])));
    }
    return finished(&events);
}

/* Returns them. */
static const char *assert_same_events(const char *const arguments[])
{
    const char *events = events_in_protobuf(arguments);
    assert_same_text(events, events_in_json(arguments));
    return events;
}

Test(perfetto, has_the_slices_marks_and_flows_of_the_json)
{
    const char *events = assert_same_events(LIST(simulated((simulation){.ranks = 3, .steps = 4, .skew = 1000}).folder));
    assert_contains(events, " B smooth\n");
    assert_contains(events, " s1\n");
    assert_contains(events, " f1\n");
    assert_contains(events, " sent=");
}

Test(perfetto, follows_the_selection_and_carries_a_metric)
{
    const char *trace = generated((trace_shape){.locations = 3, .events = 600, .irregular = true, .counters = true});
    assert_contains(
        assert_same_events(LIST("--metric=cycles", "--exclude=1$|watts", "--ranks=1-", "--from=9us", trace)),
        " E cycles=");
}

Test(perfetto, keeps_the_times_of_events_that_are_out_of_order)
{
    const char *trace =
        generated((trace_shape){.locations = 2, .events = 2000, .irregular = true, .faulty = true, .clocked = true});
    assert_contains(decoded(LIST(trace)), "timestamp_clock_id: 6 ");
    assert_same_events(LIST(trace));
}

Test(perfetto, has_a_track_for_each_counter)
{
    assert_contains(assert_same_events(LIST("--exclude=heap", sampled_trace())),
                    "2 40.000 C temperature (instance 3) value=-5");
    assert_contains(decoded(LIST(sampled_trace())),
                    "name: \"heap (location 0)\" parent_uuid: 1 counter { unit_name: \"bytes\" }");
}

Test(perfetto, names_are_demangled_utf8_of_any_length)
{
    const char *long_name = text_format("%020000d", 7);
    const char *text = decoded(LIST(written_trace(
        LIST(text_format("0 cpu +_Z5solvei@0 -_Z5solvei@1 +caf\xE9@2 -caf\xE9@3 +%s@4 -%s@5", long_name, long_name)))));
    assert_contains(text, "process { pid: 1 process_name: \"Rank 0\" }");
    assert_contains(text, "thread_name: \"rank 0 (location 0)\"");
    assert_contains(text, "name: \"solve(int)\"");
    assert_contains(text, "name: \"caf\\\\xE9\"");
    assert_contains(text, text_format("name: \"%s\"", long_name));
}

Test(perfetto, is_small_and_the_same_on_any_number_of_ranks)
{
    const char *trace = generated((trace_shape){.locations = 5, .events = 30000});
    const run_result alone = assert_status(CTI("export", "--format=perfetto", "-j1", trace), 0);
    const run_result shared = assert_status(CTI("export", "--format=perfetto", "-j3", trace), 0);
    cr_assert(alone.out_size == shared.out_size && memcmp(alone.out, shared.out, alone.out_size) == 0);
    cr_assert_lt(4 * alone.out_size, assert_status(CTI("export", trace), 0).out_size);
}

Test(perfetto, refuses_times_that_it_cannot_hold)
{
    const char *trace = written_trace(LIST("0 cpu +a@0 -a@18000000000000000000"));
    assert_refused(CTI("export", "--format=perfetto", trace), 1, "too long for Perfetto");
    assert_contains(OUTPUT("export", trace), "\"ts\":18000000000000000000.000,");
}
