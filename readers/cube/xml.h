/* Parsing an XML member, which may be gzipped, in bounded memory. A document type, and so any entity, is refused. */
#ifndef CTI_READERS_CUBE_XML_H
#define CTI_READERS_CUBE_XML_H

#include "readers/cube/archive.h"

/* A failure ends the parse. CTI_ERR_FORMAT and CTI_ERR_LIMIT get the file, member and line put before their text. */
typedef struct {
    /* attributes holds names and values in turn, and ends with NULL. */
    int (*start)(void *arg, const char *name, const char **attributes);
    /* text is what stands between the tag before and this end tag, which is all of an element with no children. */
    int (*end)(void *arg, const char *text);
    void *arg;
} cti_cube_xml_handlers;

int cti_cube_xml_parse(cti_cube_archive *archive, const cti_cube_member *member, const cti_cube_xml_handlers *handlers);

/* "" if there is none of that name. */
const char *cti_cube_xml_attribute(const char **attributes, const char *name);

#endif
