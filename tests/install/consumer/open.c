/* An outside program on libcti-readers: prints how many locations an input has. */
#include <cti.h>
#include <cti/reader.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    CTI_Reader reader = CTI_READER_NULL;
    const CTI_Input *input = NULL;
    if (argc != 2) return 2;
    if (CTI_Init(&argc, &argv) || CTI_Reader_open(CTI_GROUP_WORLD, argv[1], CTI_DECODER_AUTO, &reader) ||
        CTI_Reader_input(reader, &input)) {
        fprintf(stderr, "%s\n", CTI_Error_message());
        return 1;
    }
    printf("%zu location\n", input->location_count);
    return CTI_Reader_close(&reader) || CTI_Finalize();
}
