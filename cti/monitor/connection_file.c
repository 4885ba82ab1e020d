#include "cti/monitor/connection_file.h"

#include "cti/monitor/connection.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TITLE "cti-monitor "
#define VERSION "1"

enum { LONGEST_FILE = 255 };

/* Opens without blocking, in case it is a pipe. */
static int read_text(const char *path, char text[LONGEST_FILE + 1])
{
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return cti_fail_system("open", path);
    const ssize_t size = read(file, text, LONGEST_FILE);
    const int status = size < 0 ? cti_fail_system("read", path) : CTI_SUCCESS;
    close(file);
    text[size < 0 ? 0 : size] = '\0';
    return status;
}

static bool has_title(const char *text)
{
    return strncmp(text, TITLE, strlen(TITLE)) == 0;
}

int cti_contact_read(const char *path, cti_contact *contact)
{
    char text[LONGEST_FILE + 1];
    CTI_TRY(read_text(path, text));
    char version[10] = "";
    char extra = 0;
    const int fields = sscanf(text, TITLE "%9[0-9] address %63s port %5[0-9] token %32[0-9a-f] %c", version,
                              contact->address, contact->port, contact->token, &extra);
    if (fields < 1) return CTI_FAIL(CTI_ERR_FORMAT, "%s is not a connection file", path);
    if (strcmp(version, VERSION) != 0)
        return CTI_FAIL(CTI_ERR_UNSUPPORTED, "%s has version %s, and this library reads " VERSION, path, version);
    if (fields != 4 || strlen(contact->token) != CTI_TOKEN_LENGTH || strtoul(contact->port, NULL, 10) > UINT16_MAX)
        return CTI_FAIL(CTI_ERR_FORMAT, "the connection file %s is damaged", path);
    return CTI_SUCCESS;
}

static int check_replaceable(const char *path)
{
    struct stat about;
    if (lstat(path, &about) != 0) return CTI_SUCCESS;
    char text[LONGEST_FILE + 1] = "";
    if (S_ISREG(about.st_mode)) {
        CTI_TRY(read_text(path, text));
        if (about.st_size == 0 || has_title(text)) return CTI_SUCCESS;
    }
    return CTI_FAIL(CTI_ERR_ARGUMENT, "%s exists and is not a connection file, so it is left as it is", path);
}

int cti_contact_write(const char *path, const cti_contact *contact)
{
    CTI_TRY(check_replaceable(path));
    char *draft = NULL;
    if (asprintf(&draft, "%s.XXXXXX", path) < 0) return CTI_OUT_OF_MEMORY();
    const int file = mkostemp(draft, O_CLOEXEC);
    bool written = file >= 0 && fchmod(file, S_IRUSR | S_IWUSR) == 0 &&
                   dprintf(file, TITLE VERSION "\naddress %s\nport %s\ntoken %s\n", contact->address, contact->port,
                           contact->token) > 0;
    if (file >= 0 && close(file) != 0) written = false;
    const int status = written && rename(draft, path) == 0 ? CTI_SUCCESS : cti_fail_system("write", path);
    if (status != CTI_SUCCESS && file >= 0) unlink(draft);
    free(draft);
    return status;
}
