/* Records of communication, their details, and the sends that must not count. */
#include "tests/otf2/described.h"

#include <inttypes.h>

TestSuite(messages, .init = start_cti, .fini = end_cti);

static const char *sends(CTI_Reader reader)
{
    return detail_text(reader, CTI_READ_SENDS);
}

static const char *released_kinds(CTI_Reader reader)
{
    return detail_text(reader, READ_MESSAGES);
}

static const char *all_kinds(CTI_Reader reader)
{
    return detail_text(reader, READ_MESSAGES | CTI_READ_REQUESTS | CTI_READ_COLLECTIVE_BEGINS | CTI_READ_THREADS |
                                   CTI_READ_ONE_SIDED | CTI_READ_COPIES);
}

Test(messages, further_kinds_come_only_on_request)
{
    const char *folder = described((description){
        LIST("0:MpiIrecvRequest(5)@1 MpiIsend(0,1,7,64,6)@2 MpiIrecv(1,0,7,32,5)@3 MpiIsendComplete(6)@4 "
             "MpiCollectiveBegin()@5 MpiCollectiveEnd(b1,1,0,8,8)@6 NonBlockingCollectiveComplete(b0,0,-1,0,0,9)@7",
             "0:ThreadFork(b3,2)@1 ThreadTeamBegin(2)@2 ThreadTeamEnd(2)@3 ThreadJoin(b3)@4 OmpFork(2)@5 OmpJoin()@6",
             "1:")});
    assert_gives(folder, released_kinds,
                 "0: send@2,peer=1,bytes=64,comm=1,request=6 receive@3,peer=1,bytes=32,comm=0,request=5 "
                 "collective@6,comm=1,root=1 collective@7,comm=0,request=9\n");
    assert_gives(
        folder, all_kinds,
        "0: posted@1,request=5 send@2,peer=1,bytes=64,comm=1,request=6 receive@3,peer=1,bytes=32,comm=0,request=5 "
        "sent@4,request=6 begin@5 collective@6,comm=1,root=1 collective@7,comm=0,request=9\n"
        "1: fork@1 team@2,comm=2 end@3,comm=2 join@4 fork@5 join@6\n");
}

static const char *members_text(const uint32_t members[], size_t size)
{
    const char *text = "";
    for (size_t i = 0; i < size; i++) text = text_format("%s%" PRIu32, text, members[i]);
    return text;
}

static const char *communicators(CTI_Reader reader)
{
    const char *const kinds[] = {"ranks", "self", "inter", "team"};
    const CTI_Communicator *comm = NULL;
    const char *text = "";
    for (size_t i = 0; CTI_Reader_communicator(reader, i, &comm) == CTI_SUCCESS; i++)
        text = text_format("%s%s:%s/%s ", text, kinds[comm->kind], members_text(comm->members, comm->size),
                           members_text(comm->other_members, comm->other_size));
    return text;
}

Test(messages, communicators_list_their_members)
{
    assert_gives(described((description){LIST("0:", "0:", "1:")}), communicators, "ranks:01/ ranks:10/ team:012/ ");
    assert_gives(generated((trace_shape){3, 1}), communicators, "ranks:012/ ranks:210/ self:/ inter:02/1 ranks:210/ ");
}

Test(messages, a_cancellation_withdraws_only_the_pending_send_with_its_id)
{
    const char *folder = described((description){
        LIST("0:MpiIsend(1,0,0,1,5)@1 MpiIsendComplete(5)@2 MpiIsend(1,0,0,2,5)@3 MpiRequestCancelled(5)@3 "
             "MpiIsend(1,0,0,3,5)@3 MpiIrecvRequest(5)@6 MpiRequestCancelled(5)@7 MpiIsend(1,0,0,4,6)@8",
             "0:MpiRequestCancelled(6)@9", "1:MpiIsend(0,0,0,5,6)@1")});
    assert_gives(folder, sends,
                 "0: send@1,peer=1,bytes=1,comm=0,request=5 send@3,peer=1,bytes=3,comm=0,request=5\n"
                 "2: send@1,peer=0,bytes=5,comm=0,request=6\n");
}

static const char *sends_in_window(CTI_Reader reader)
{
    ok(CTI_Reader_select_window(reader, 2, 5));
    return sends(reader);
}

Test(messages, a_cancellation_counts_from_outside_the_window)
{
    const char *folder = described((description){
        LIST("0:MpiIsend(0,0,0,1,1)@1 MpiIsend(0,0,0,2,2)@2 MpiIsend(0,0,0,3,3)@3 MpiRequestCancelled(2)@9")});
    assert_gives(folder, sends_in_window, "0: send@3,peer=0,bytes=3,comm=0,request=3\n");
}

Test(messages, a_caller_that_reads_requests_sees_the_cancelled_send)
{
    assert_gives(described((description){LIST("0:MpiIsend(0,0,0,1,4)@1 MpiRequestCancelled(4)@2")}), all_kinds,
                 "0: send@1,peer=0,bytes=1,comm=0,request=4 cancelled@2,request=4\n");
}

Test(messages, mpi_proc_null_is_no_peer)
{
    const char *folder = described((description){
        LIST("0:+10@0 MpiSend(-1,0,0,1)@1 MpiIsend(4294967294,0,0,1,3)@2 -10@2 MpiRecv(4294967294,0,0,0)@3 "
             "MpiIrecv(-1,0,0,0,4)@4 RmaPut(0,4294967294,8,0)@5")});
    assert_gives(folder, all_kinds, "0: cancelled@4,request=4\n");
    assert_gives(folder, faults_text, "");
}

Test(messages, one_sided_traffic_and_copies_are_told_apart)
{
    const char *folder =
        described((description){LIST("0:RmaPut(1,0,10,0)@1 RmaGet(0,1,20,0)@2 RmaAtomic(0,1,b0,8,0,0)@3 "
                                     "RmaAtomic(0,1,b3,16,8,0)@4 RmaPut(2,1,5,0)@5",
                                     "0g:RmaGet(2,0,1,0)@1 RmaPut(2,0,2,0)@2 RmaGet(2,1,3,0)@3", "1:")});
    assert_gives(folder, all_kinds,
                 "0: put@1,peer=1,bytes=10,comm=1 get@2,peer=1,bytes=20,comm=0 put@3,peer=1,bytes=8,comm=0 "
                 "put@4,peer=1,bytes=16,comm=0 get@4,peer=1,bytes=8,comm=0 copy@5,to-device,bytes=5\n"
                 "1: copy@1,to-device,bytes=1 copy@2,to-host,bytes=2 copy@3,between-devices,bytes=3\n");
    assert_gives(folder, released_kinds, "");
}

Test(messages, sending_functions_without_records_make_the_totals_incomplete)
{
    const char *const *ranks =
        LIST("0:+10@0 >1@1 -10@2 +10@2 -10@3 +11@3 -11@4 +12@5 -12@6 +13@7 -13@8", "1:+10@0 -10@1 +11@3 -11@4");
    const char *start = "message totals are incomplete: the trace has no message record for";
    const char *rest = "2 calls of MPI_Sendrecv, 1 call of MPI_Send_init";
    assert_gives(described((description){ranks}), faults_text,
                 text_format("%s 2 calls of MPI_Send, %s\n", start, rest));
    /* These two may have gone to MPI_PROC_NULL, since another call of MPI_Send holds a record. */
    assert_gives(described((description){ranks, .producer = "TAU"}), faults_text, text_format("%s %s\n", start, rest));
    assert_gives(described((description){LIST("0:+12@5 -12@6 +13@7 MpiIsend(0,0,0,1,1)@7 -13@8")}), faults_text, "");
}

static const char *faults_in_window(CTI_Reader reader)
{
    ok(CTI_Reader_select_window(reader, 2, 5));
    return faults_text(reader);
}

Test(messages, a_call_that_is_cut_off_before_its_send_lacks_nothing)
{
    assert_gives(described((description){LIST("0:+10@0 >0@1 -10@3 +11@4 +1@6 -1@6 >0@7 -11@8")}), faults_in_window, "");
}

Test(messages, ranks_follow_the_processes_if_the_list_of_locations_repeats_one)
{
    assert_gives(described((description){LIST("0:>1@1", "1:>0@2"), .world = LIST("0", "0")}), sends,
                 "0: send@1,peer=1,bytes=64,comm=0\n1: send@2,peer=0,bytes=64,comm=0\n");
}

/* Everything but the bytes that a record's kind leaves unset. */
static uint64_t hash_of_batches(CTI_Reader reader, size_t location, bool *has_clock_offsets)
{
    CTI_Location_reader source = NULL;
    const CTI_Batch *batch = NULL;
    uint64_t hash = 0;
    ok(CTI_Location_reader_open(reader, location, ~0U, &source));
    for (ok(CTI_Location_reader_next(source, &batch)); batch->count; ok(CTI_Location_reader_next(source, &batch))) {
        for (size_t i = 0; i < batch->count; i++) {
            const CTI_Record *record = &batch->records[i];
            const CTI_Record_details *details = &batch->details[i];
            hash = rng_next(&(rng){hash + record->time * 32 + record->kind});
            if (record->kind <= CTI_RECORD_LEAVE) continue;
            hash = rng_next(&(rng){hash + details->request + details->communicator * 3ULL + details->root * 5ULL});
            hash += record->message.bytes + record->message.peer + details->nonblocking;
        }
    }
    cr_assert(batch->first_time > 0 && batch->last_time > batch->first_time);
    hash += batch->first_time + 3 * batch->last_time;
    *has_clock_offsets = batch->has_clock_offsets;
    ok(CTI_Location_reader_close(&source));
    return hash;
}

Test(messages, the_decoders_agree_on_all_details)
{
    for (int clocked = 0; clocked < 2; clocked++) {
        const char *folder = generated((trace_shape){3, 20000, .irregular = true, .mapped = true, .clocked = clocked,
                                                     .every_kind = true, .small_chunks = true});
        CTI_Reader readers[] = {open_reader(folder, CTI_DECODER_NATIVE), open_reader(folder, CTI_DECODER_LIBOTF2)};
        for (size_t location = 0; location < 3; location++) {
            bool offsets[2];
            cr_assert_eq(hash_of_batches(readers[0], location, &offsets[0]),
                         hash_of_batches(readers[1], location, &offsets[1]));
            cr_assert(offsets[0] == clocked && offsets[1] == clocked);
        }
        for (int i = 0; i < 2; i++) ok(CTI_Reader_close(&readers[i]));
    }
}
