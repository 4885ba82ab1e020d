/* The markup that TAU writes. It looks like XML, but has many roots, NUL bytes and names in any encoding. */
#ifndef CTI_READERS_TAU_XML_H
#define CTI_READERS_TAU_XML_H

#include "readers/tau/text.h"

/* Both strings last until the next token is read. */
typedef struct {
    char *text;      /* what came before the tag, with entities and CDATA decoded */
    const char *tag; /* what stands between < and >; empty if the token ends otherwise */
    bool at_end;
} cti_tau_token;

typedef enum { CTI_TAU_UNTIL_TAG, CTI_TAU_UNTIL_TAG_OR_LINE_END } cti_tau_until;

int cti_tau_xml_next(cti_tau_text *text, cti_tau_until until, cti_tau_token *token);

/* True for the tag of that name, such as "event" or "/event", whatever its attributes. */
bool cti_tau_xml_is(const cti_tau_token *token, const char *name);

/* A copy of an attribute's value, which the caller frees. It is an error if the tag has none. */
int cti_tau_xml_attribute(const cti_tau_text *text, const cti_tau_token *token, const char *name, char **value);

#endif
