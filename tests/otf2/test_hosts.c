/* Finding a location's host in the system tree. */
#include "tests/otf2/described.h"
#include "tests/otf2/writers.h"

TestSuite(hosts, .init = start_cti, .fini = end_cti);

/* Location N of these is on node N. A node's name is "fN". */
static void define_tree(OTF2_GlobalDefWriter *writer)
{
    enum { NODE_CLASS = 100, BY_CLASS = 1, BY_DOMAIN, SOCKET, CIRCLE };
    must(OTF2_GlobalDefWriter_WriteString(writer, NODE_CLASS, "node"));
    must(OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, BY_CLASS, BY_CLASS, NODE_CLASS, 0));
    must(OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, BY_DOMAIN, BY_DOMAIN, 0, 0));
    must(OTF2_GlobalDefWriter_WriteSystemTreeNodeDomain(writer, BY_DOMAIN, OTF2_SYSTEM_TREE_DOMAIN_SHARED_MEMORY));
    must(OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, SOCKET, SOCKET, 0, BY_DOMAIN));
    must(OTF2_GlobalDefWriter_WriteSystemTreeNodeDomain(writer, SOCKET, OTF2_SYSTEM_TREE_DOMAIN_SOCKET));
    must(OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, CIRCLE, CIRCLE, 0, CIRCLE));
    for (uint32_t id = BY_CLASS; id <= CIRCLE; id++) {
        must(OTF2_GlobalDefWriter_WriteLocationGroup(writer, id, 0, OTF2_LOCATION_GROUP_TYPE_PROCESS, id, UINT32_MAX));
        must(OTF2_GlobalDefWriter_WriteLocation(writer, id, 0, OTF2_LOCATION_TYPE_CPU_THREAD, 0, id));
    }
}

Test(hosts, are_the_nearest_nodes_that_say_so)
{
    CTI_Reader reader = open_reader(described((description){LIST("0:"), .define_more = define_tree}), CTI_DECODER_AUTO);
    const char *const expected[] = {"", "f1", "f2", "f2", ""};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        const CTI_Location *location = NULL;
        ok(CTI_Reader_location(reader, i, &location));
        assert_same_text(location->node, expected[i]);
    }
    ok(CTI_Reader_close(&reader));
}
