#include "tests/tau/samples.h"

const char sample_profile[] =
    "4 templated_functions_MULTI_TIME\n"
    "# Name Calls Subrs Excl Incl ProfileCalls # <metadata><attribute><name>TAU Version</name><value>2.34</value>"
    "</attribute><attribute><name>Command</name><value><![CDATA[a <b> &amp;]]></value></attribute></metadata>\n"
    "\"main  \" 1 2 100.25 1000 0 GROUP=\"TAU_DEFAULT\" \n"
    "\"say \"hi\" 3 4\" 1.5E+03 0 8.9975E+02 899.75 0 GROUP=\"A | B\" \n"
    "\"main   => say \"hi\" 3 4\" 1500 0 899.75 899.75 0 GROUP=\"TAU_CALLPATH|A\" \n"
    "\"[SAMPLE] f [{f.c} {9}]\" 2 0 20 20 0 GROUP=\"TAU_SAMPLE\" \n"
    "0 aggregates\n"
    "2 userevents\n"
    "# eventname numevents max min mean sumsqr\n"
    "\"Message size sent to node 7 : main\" 3 6 2 3.333333333333333 44\n"
    "\"Message size sent to node 7\" 3 6 2 3.333333333333333 44\n";

const char sample_merged_profile[] =
    "<profile_xml>\n<definitions thread=\"*\">\n"
    "<metric id=\"0\"><name>PAPI_TOT_CYC</name>\n<units>unknown</units>\n</metric>\n"
    "<metric id=\"1\"><name>TIME</name>\n<units>unknown</units>\n</metric>\n"
    "<event id=\"0\"><name>main  </name><group>TAU_DEFAULT</group></event>\n"
    "<event id=\"1\"><name><![CDATA[f<a>() ]]></name><group>TAU_USER</group></event>\n"
    "<event id=\"2\"><name>main  =&gt; f&lt;a&gt;()</name><group>TAU_CALLPATH</group></event>\n"
    "<userevent id=\"0\"><name>Message size sent to node 2</name></userevent>\n"
    "</definitions>\n</profile_xml>\n"
    "<profile_xml>\n<thread id=\"10.0.0.77\" node=\"10\" context=\"0\" thread=\"0\">\n</thread>\n"
    "<definitions thread=\"10.0.0.77\">\n<event id=\"1\"><name>own</name><group>G</group></event>\n</definitions>\n"
    "<profile thread=\"10.0.0.77\">\n<name>early</name>\n<interval_data metrics=\"0 1\">\n0 1 0 1 1 1 1 \n"
    "</interval_data>\n</profile>\n"
    "<profile thread=\"10.0.0.77\">\n<name>final</name>\n<interval_data metrics=\"1 0\">\n"
    "0 1 1 5 7 50 70 \n1 1 0 2 2 20 20 \n2 0 0 0 0 0 0 \n</interval_data>\n</profile>\n</profile_xml>\n\0"
    "<profile_xml>\n<thread id=\"0.0.0.76\" node=\"0\" context=\"0\" thread=\"0\">\n<metadata>\n<attribute>\n"
    "<name>TAU Version</name>\n<value>2.30</value>\n</attribute>\n</metadata>\n</thread>\n"
    "<profile thread=\"0.0.0.76\">\n<interval_data metrics=\"0 1\">\n"
    "0 1 2 400 1000 40 100 \n1 2 0 600 600 60 60 \n2 2 0 600 600 60 60 \n</interval_data>\n"
    "<atomic_data>\n0 2 8 4 6 80\n</atomic_data>\n</profile>\n</profile_xml>\n"
    "<profile_xml>\n<derivedentity id=\"total\">\n</derivedentity>\n<derivedprofile derivedentity=\"total\">\n"
    "<derivedinterval_data metrics=\"0 1\">\n0 2 3 450 1070 45 107 \n</derivedinterval_data>\n</derivedprofile>\n"
    "</profile_xml>\n";
const size_t sample_merged_profile_size = sizeof sample_merged_profile - 1;

const char sample_edf[] = "12 dynamic_trace_events\n"
                          "# FunctionId Group Tag \"Name Type\" Parameters\n"
                          "2 TAU_USER 0 \"work(\"x\")   C \" EntryExit\n"
                          "1 TAU_DEFAULT 0 \"main \" EntryExit\n"
                          "3 TAUEVENT 0 \"Heap\" TriggerValue\n"
                          "4 TAUEVENT 1 \"PAPI_TOT_CYC\" TriggerValue\n"
                          "40 TAUEVENT 0 \"TAU Version | 2.33\" TriggerValue\n"
                          "5 TRACER 0 \"EV_INIT\" none\n"
                          "6 TRACER 0 \"FLUSH\" EntryExit\n"
                          "7 TRACER 0 \"FLUSH_CLOSE\" none\n"
                          "8 TRACER 0 \"WALL_CLOCK\" none\n"
                          "9 TAU_MESSAGE -7 \"MESSAGE_SEND\" par\n"
                          "10 TAU_MESSAGE -8 \"MESSAGE_RECV\" par\n";

const tau_layout layouts[LAYOUTS] = {{24, false}, {24, true}, {32, false}, {32, true}};

void sample_records(unsigned node, unsigned thread, tau_record records[SAMPLE_RECORDS])
{
    static const int64_t events[SAMPLE_RECORDS][3] = {
        {ID_INIT, 3, 1000},
        {ID_CLOCK, 1, 1000},
        {ID_MAIN, 1, 1000},
        {ID_CYCLES, 500, 1000},
        {ID_WORK, 1, 1010},
        {ID_CYCLES, 700, 1010},
        {ID_HEAP, 0, 1015},
        {ID_HEAP, 1, 1015},
        {ID_HEAP, 0, 1015},
        {ID_SEND, 0x3000fa0, 1020},
        {ID_SEND, (int64_t)0x81ABFFFF02CDFFFFU, 1021},
        {ID_RECEIVE, 0x1050010, 1030},
        {ID_WORK, -1, 1040},
        {ID_CYCLES, 2700, 1040},
        {ID_MAIN, -1, 1100},
        {ID_CYCLES, 3500, 1100},
        {ID_CLOSE, 0, 1101},
        {ID_CLOCK, 1, 1101},
    };
    for (size_t i = 0; i < SAMPLE_RECORDS; i++)
        records[i] = (tau_record){events[i][0], events[i][1], (uint64_t)events[i][2], node, thread};
}

static unsigned char *put(unsigned char *bytes, uint64_t value, size_t size, bool big_endian)
{
    for (size_t i = 0; i < size; i++) bytes[big_endian ? size - 1 - i : i] = (unsigned char)(value >> 8 * i);
    return bytes + size;
}

size_t encode_records(const tau_record records[], size_t count, tau_layout layout, unsigned char *bytes)
{
    const bool old = layout.size == LARGEST_RECORD;
    for (const tau_record *record = records; record < records + count; record++) {
        bytes = put(bytes, (uint64_t)record->id, old ? 8 : 4, layout.big_endian);
        bytes = put(bytes, record->node, 2, layout.big_endian);
        bytes = put(bytes, record->thread, 2, layout.big_endian);
        bytes = put(bytes, 0, old ? 4 : 0, layout.big_endian);
        bytes = put(bytes, (uint64_t)record->parameter, 8, layout.big_endian);
        bytes = put(bytes, record->time, 8, layout.big_endian);
    }
    return count * layout.size;
}
