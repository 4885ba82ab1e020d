/* The file by which a front end tells jobs where it is:
 *
 *   cti-monitor 1
 *   address 127.0.0.1
 *   port 40123
 *   token 32 hexadecimal digits */
#ifndef CTI_MONITOR_CONNECTION_FILE_H
#define CTI_MONITOR_CONNECTION_FILE_H

enum { CTI_TOKEN_LENGTH = 32 };

/* The address is numeric, so that no job waits for a name server. */
typedef struct {
    char address[64];
    char port[6];
    char token[CTI_TOKEN_LENGTH + 1];
} cti_contact;

int cti_contact_read(const char *path, cti_contact *contact);

/* A job sees the old file or the new one, never part of either. A file of any other sort is left alone. */
int cti_contact_write(const char *path, const cti_contact *contact);

#endif
