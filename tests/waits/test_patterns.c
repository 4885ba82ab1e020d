/* Each pattern's rule, on traces small enough to work out by hand. */
#include "tests/tau/samples.h"
#include "tests/waits/traces.h"

Test(patterns, a_receive_waits_until_its_send_starts)
{
    assert_same_text(WAITS(RUN("10-60 MPI_Recv recv 1", "50-55 MPI_Send send 0")), "late_sender,0,MPI_Recv,40\n");
}

Test(patterns, a_send_waits_for_its_receive_unless_it_was_buffered)
{
    const char *receiver = "40-60 MPI_Recv recv 0";
    assert_same_text(WAITS(RUN("10-50 MPI_Ssend send 1", receiver)), "late_receiver,0,MPI_Ssend,30\n");
    assert_same_text(WAITS(RUN("10-40 MPI_Send send 1", receiver)), "");
    assert_same_text(WAITS(RUN("10-50 MPI_Bsend send 1", receiver)), "");
    assert_same_text(WAITS(RUN("10-50 MPI_Sendrecv send 1", receiver)), "");
}

Test(patterns, non_blocking_calls_wait_where_they_complete)
{
    assert_same_text(WAITS(RUN("0-1 MPI_Irecv post 7; 10-60 MPI_Wait irecv 1 7", "50-51 MPI_Isend isend 0 7")),
                     "late_sender,0,MPI_Wait,40\n");
    assert_same_text(WAITS(RUN("0-1 MPI_Isend isend 1 3; 10-60 MPI_Wait sent 3",
                               "35-36 MPI_Irecv post 3; 90-91 MPI_Wait irecv 0 3")),
                     "late_receiver,0,MPI_Wait,25\n");
    assert_same_text(WAITS(RUN("0-1 MPI_Irecv post 7; 10-60 MPI_Test irecv 1 7", "50-51 MPI_Send send 0")), "");
}

Test(patterns, waitall_waits_once_and_prefers_senders)
{
    const char *starts = "0-1 MPI_Startall post 1 post 2 isend 1 3";
    const char *first = text_format("%s; 10-100 MPI_Waitall irecv 1 1 irecv 2 2 sent 3", starts);
    assert_same_text(WAITS(RUN(first, "20-21 MPI_Send send 0; 90-95 MPI_Recv recv 0", "30-31 MPI_Send send 0")),
                     "late_sender,0,MPI_Waitall,20\n");
    assert_same_text(WAITS(RUN(first, "2-3 MPI_Send send 0; 90-95 MPI_Recv recv 0", "4-5 MPI_Send send 0")),
                     "late_receiver,0,MPI_Waitall,80\n");
}

Test(patterns, tags_and_communicators_are_channels_of_their_own)
{
    /* In EVEN_RANKS, ranks 2 and 0 are members 0 and 1. */
    assert_same_text(
        WAITS(RUN("0-45 MPI_Recv comm 1 recv 0; 45-85 MPI_Recv tag 5 recv 2; 85-86 MPI_Recv recv 2", "0-1 idle",
                  "10-11 MPI_Bsend send 0; 40-41 MPI_Bsend comm 1 send 1; 80-81 MPI_Bsend tag 5 send 0")),
        "late_sender,0,MPI_Recv,75\n");
}

Test(patterns, a_cancelled_send_takes_no_place)
{
    assert_same_text(
        WAITS(RUN("0-60 MPI_Recv recv 1", "10-11 MPI_Isend isend 0 1; 50-51 MPI_Send send 0; 90-91 MPI_Wait cancel 1")),
        "late_sender,0,MPI_Recv,50\n");
}

Test(patterns, names_are_known_in_all_their_forms)
{
    for (const char *const *name = LIST("PMPI_Send", "MPI_Send()", "mpi_send_", "MPI_Send_c", "int~MPI_Send(int)~C");
         *name; name++)
        cr_assert_eq(total_time(CSV("waits", RUN(text_format("10-50 %s send 1", *name), "40-60 MPI_Recv recv 0"))), 30,
                     "%s", *name);
}

Test(patterns, a_call_is_charged_even_if_it_holds_others)
{
    assert_same_text(WAITS(RUN("10 +MPI_Recv; 12-20 cuMemcpy; 60 . recv 1; 61 -MPI_Recv", "50-55 MPI_Send send 0")),
                     "late_sender,0,MPI_Recv,40\n");
}

Test(patterns, a_record_in_a_users_region_waits_only_since_the_previous_event)
{
    assert_same_text(WAITS(RUN("0 +main; 0-30 work; 60 . recv 1; 99 -main", "50-55 MPI_Send send 0")),
                     "late_sender,0,main,20\n");
}

Test(patterns, one_sided_calls_neither_wait_nor_are_waited_for)
{
    assert_same_text(WAITS(RUN("0 +main; 55 . recv 1; 99 -main", "50-55 void~shmem_putmem(void~*)~C send 0")), "");
    assert_same_text(WAITS(RUN("0-60 MPI_Get recv 1", "0 +main; 0-30 work; 55 . send 0; 99 -main")), "");
}

Test(patterns, collectives_wait_by_their_operation)
{
    static const char *const cases[][2] = {
        {"barrier", "wait_at_barrier,0,MPI_X,40\nwait_at_barrier,1,MPI_X,20\n"},
        {"allreduce", "wait_at_nxn,0,MPI_X,40\nwait_at_nxn,1,MPI_X,20\n"},
        {"root 1 bcast", "late_broadcast,0,MPI_X,20\n"},
        {"root 1 reduce", "early_reduce,1,MPI_X,20\n"},
        {"bytes 0 0 allreduce", ""},
        {"root 1 bytes 0 8 bcast", ""},
        {"root 1 bytes 8 0 reduce", ""},
        {"alltoallv", ""},
        {"comm 3 barrier", ""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_same_text(
            WAITS(RUN(text_format("10-60 MPI_X %s", cases[i][0]), text_format("30-60 MPI_X %s", cases[i][0]),
                      text_format("50-60 MPI_X %s", cases[i][0]))),
            cases[i][1]);
}

Test(patterns, if_some_leave_early_only_receivers_wait_and_only_for_senders)
{
    assert_same_text(WAITS(RUN("10-35 MPI_X bytes 0 8 allreduce", "30-35 MPI_X bytes 8 0 allreduce",
                               "50-60 MPI_X bytes 0 8 allreduce")),
                     "wait_at_nxn,0,MPI_X,20\n");
}

Test(patterns, threads_wait_at_barriers_less_the_tasks_that_they_run)
{
    const char *master = "0 . team; 10 +!$omp~barrier; 15-25 task; 60 -!$omp~barrier; 60 . end_team";
    assert_same_text(WAITS(scripted_run(2, LIST(master, "1 . team; 50-60 !$omp~barrier; 60 . end_team"))),
                     "wait_at_omp_barrier,0,!$omp barrier,30\n");
}

Test(patterns, threads_share_their_ranks_channels_and_requests)
{
    /* Rank 0's second thread sends first, and also completes what the first thread starts. */
    const char *trace = scripted_run(2, LIST("40-41 MPI_Isend isend 1 9", "0-25 MPI_Recv recv 0; 70-75 MPI_Recv recv 0",
                                             "20-21 MPI_Bsend send 1; 50-80 MPI_Wait sent 9", "0-1 idle"));
    assert_same_text(WAITS(trace), "late_receiver,2,MPI_Wait,20\nlate_sender,1,MPI_Recv,20\n");
}

Test(patterns, call_paths_are_told_apart_on_request)
{
    const char *trace = RUN("0 +a; 0-15 MPI_Recv recv 1; 15 -a; 20 +b; 20-55 MPI_Recv recv 1; 55 -b",
                            "10-11 MPI_Send send 0; 50-51 MPI_Send send 0");
    assert_same_text(sheet_lines(sheet_parse(CSV("waits", trace)), LIST("region", "time", "calls", "late")),
                     "MPI_Recv,40,2,1\n");
    assert_same_text(sheet_lines(sheet_parse(CSV("waits", "--call-paths", trace)), LIST("call_path", "time")),
                     "a > MPI_Recv,10\nb > MPI_Recv,30\n");
}

Test(patterns, simulated_runs_give_the_waits_that_they_planted)
{
    for (uint32_t ranks = 2; ranks < 12; ranks += 3) {
        const simulated_run run = simulated((simulation){ranks, .steps = 300, .seed = ranks});
        assert_same_text(WAITS(run.folder, "-j3"), run.waits);
    }
}

static void write_tau_node(unsigned node, const tau_record records[3])
{
    unsigned char bytes[4 * LARGEST_RECORD];
    const tau_record all[] = {{ID_INIT, 3, 1000, node}, records[0], records[1], records[2]};
    file_write(scratch_path(text_format("tautrace.%u.0.0.trc", node)), bytes,
               encode_records(all, 4, layouts[0], bytes));
    file_write_text(scratch_path(text_format("events.%u.edf", node)), "5 dynamic_trace_events\n"
                                                                      "1 MPI 0 \"MPI_Recv()  \" EntryExit\n"
                                                                      "2 MPI 0 \"MPI_Send()  \" EntryExit\n"
                                                                      "5 TRACER 0 \"EV_INIT\" none\n"
                                                                      "9 TAU_MESSAGE -7 \"MESSAGE_SEND\" par\n"
                                                                      "10 TAU_MESSAGE -8 \"MESSAGE_RECV\" par\n");
}

Test(patterns, tau_traces_have_them_too)
{
    enum { RECV = 1, SEND = 2, ENTER = 1, LEAVE = -1, WITH_RANK_0 = 8, WITH_RANK_1 = 1 << 24 | 8 };
    write_tau_node(0,
                   (tau_record[]){{RECV, ENTER, 1010, 0}, {ID_RECEIVE, WITH_RANK_1, 1060, 0}, {RECV, LEAVE, 1060, 0}});
    write_tau_node(1, (tau_record[]){{SEND, ENTER, 1050, 1}, {ID_SEND, WITH_RANK_0, 1051, 1}, {SEND, LEAVE, 1055, 1}});
    assert_same_text(WAITS(scratch_path(".")), "late_sender,0.0.0,MPI_Recv(),40\n");
}

Test(patterns, both_decoders_agree)
{
    const simulated_run run = simulated((simulation){4, .steps = 20, .seed = 1});
    assert_same_text(WAITS(run.folder, "--decoder=libotf2"), run.waits);
}
