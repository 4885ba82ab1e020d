#include "tools/cli/launch.h"
#include "tools/print/text.h"

int main(int argc, char **argv)
{
    (void)setvbuf(stderr, NULL, _IOLBF, 0); /* a launcher forwards each write on its own */
    text_setup();
    Request request;
    const int result = arguments_parse(argc, argv, &request);
    return result == CTI_SUCCESS ? launch_request(&request) : (int)launch_refuse(&request, result);
}
