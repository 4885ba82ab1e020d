#include "tests/otf2/baseline.h"

#include "cti/base/names.h"

#include <inttypes.h>
#include <otf2/otf2.h>
#include <stdlib.h>

typedef struct {
    uint64_t calls, inclusive, exclusive, depth;
} sums;

typedef struct {
    size_t name;
    uint64_t entered, in_children;
} call;

/* Sums are kept by string, which makes regions with one name one region. */
typedef struct {
    cti_names strings;
    cti_map string_by_id, name_by_region;
    CTI_ARRAY(uint64_t) locations;
    CTI_ARRAY(sums) sums;
    CTI_ARRAY(call) stack;
    uint64_t clock;
} profiler;

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

/* Success is 0 in both libraries. */
static OTF2_CallbackCode insist(int status)
{
    if (status != 0) abort();
    return OTF2_CALLBACK_SUCCESS;
}

static size_t intern(profiler *self, const char *text)
{
    size_t index = 0;
    insist(cti_names_intern(&self->strings, text, &index));
    insist(CTI_ARRAY_RESERVE(&self->sums, index + 1));
    return index;
}

static OTF2_CallbackCode on_string(void *data, OTF2_StringRef id, const char *text)
{
    profiler *self = data;
    return insist(cti_map_put(&self->string_by_id, id, intern(self, text)));
}

static OTF2_CallbackCode on_region(void *data, OTF2_RegionRef id, OTF2_StringRef name, OTF2_StringRef other_name,
                                   OTF2_StringRef about, OTF2_RegionRole role, OTF2_Paradigm paradigm,
                                   OTF2_RegionFlag flags, OTF2_StringRef source, uint32_t begin, uint32_t end)
{
    return insist(cti_map_put(&((profiler *)data)->name_by_region, id, name));
}

static OTF2_CallbackCode on_location(void *data, OTF2_LocationRef id, OTF2_StringRef name, OTF2_LocationType type,
                                     uint64_t events, OTF2_LocationGroupRef group)
{
    return insist(CTI_ARRAY_PUSH(&((profiler *)data)->locations, id));
}

static inline size_t name_of(profiler *self, OTF2_RegionRef region)
{
    const size_t name = cti_map_get(&self->name_by_region, region);
    if (name != CTI_ABSENT) return name;
    char text[32];
    (void)snprintf(text, sizeof text, "<region %" PRIu32 ">", region);
    return intern(self, text);
}

static inline size_t close_top(profiler *self)
{
    const call top = self->stack.items[--self->stack.count];
    const uint64_t length = self->clock - top.entered;
    sums *region = &self->sums.items[top.name];
    region->exclusive += length - top.in_children;
    if (--region->depth == 0) region->inclusive += length;
    if (self->stack.count > 0) self->stack.items[self->stack.count - 1].in_children += length;
    return top.name;
}

/* libotf2 turns calling-context events into these two. */

static OTF2_CallbackCode on_enter(OTF2_LocationRef location, OTF2_TimeStamp time, uint64_t position, void *data,
                                  OTF2_AttributeList *attributes, OTF2_RegionRef region)
{
    profiler *self = data;
    const size_t name = name_of(self, region);
    if (time > self->clock) self->clock = time;
    self->sums.items[name].calls++;
    self->sums.items[name].depth++;
    return insist(CTI_ARRAY_PUSH(&self->stack, (call){name, self->clock, 0}));
}

static OTF2_CallbackCode on_leave(OTF2_LocationRef location, OTF2_TimeStamp time, uint64_t position, void *data,
                                  OTF2_AttributeList *attributes, OTF2_RegionRef region)
{
    profiler *self = data;
    const size_t name = name_of(self, region);
    if (time > self->clock) self->clock = time;
    for (bool open = self->sums.items[name].depth > 0; open;) open = close_top(self) != name;
    return OTF2_CALLBACK_SUCCESS;
}

/* libotf2 would print each duplicate mapping table, which is harmless. */
static OTF2_ErrorCode stay_quiet(void *data, const char *file, uint64_t line, const char *function, OTF2_ErrorCode code,
                                 const char *format, va_list arguments)
{
    return code;
}

/* NOLINTEND(misc-unused-parameters) */

static void read_global_definitions(profiler *self, OTF2_Reader *reader)
{
    uint64_t count = 0;
    OTF2_GlobalDefReaderCallbacks *handlers = OTF2_GlobalDefReaderCallbacks_New();
    insist(OTF2_GlobalDefReaderCallbacks_SetStringCallback(handlers, on_string));
    insist(OTF2_GlobalDefReaderCallbacks_SetRegionCallback(handlers, on_region));
    insist(OTF2_GlobalDefReaderCallbacks_SetLocationCallback(handlers, on_location));
    OTF2_GlobalDefReader *source = OTF2_Reader_GetGlobalDefReader(reader);
    insist(OTF2_Reader_RegisterGlobalDefCallbacks(reader, source, handlers, self));
    insist(OTF2_Reader_ReadAllGlobalDefinitions(reader, source, &count));
    OTF2_GlobalDefReaderCallbacks_Delete(handlers);

    /* Strings may follow the regions that use them, so only now do their ids become indices. */
    for (size_t i = 0; i < self->name_by_region.capacity; i++) {
        cti_map_slot *slot = &self->name_by_region.slots[i];
        if (slot->index_plus_one) slot->index_plus_one = cti_map_get(&self->string_by_id, slot->index_plus_one - 1) + 1;
    }
}

static void profile_location(profiler *self, OTF2_Reader *reader, uint64_t location, OTF2_EvtReaderCallbacks *handlers)
{
    uint64_t count = 0;
    OTF2_DefReader *tables = OTF2_Reader_GetDefReader(reader, location);
    while (tables && OTF2_Reader_ReadAllLocalDefinitions(reader, tables, &count) == OTF2_ERROR_DUPLICATE_MAPPING_TABLE)
        continue;
    if (tables) insist(OTF2_Reader_CloseDefReader(reader, tables));

    self->clock = 0;
    OTF2_EvtReader *source = OTF2_Reader_GetEvtReader(reader, location);
    insist(OTF2_Reader_RegisterEvtCallbacks(reader, source, handlers, self));
    insist(OTF2_Reader_ReadAllLocalEvents(reader, source, &count));
    insist(OTF2_Reader_CloseEvtReader(reader, source));
    while (self->stack.count > 0) (void)close_top(self);
}

static void write_rows(profiler *self, uint64_t location, FILE *out)
{
    for (size_t name = 0; name < self->strings.texts.count; name++) {
        sums *row = &self->sums.items[name];
        if (row->calls == 0) continue;
        (void)fprintf(out, "%" PRIu64 ",\"%s\",%" PRIu64 ",%" PRIu64 ",%" PRIu64 "\n", location,
                      self->strings.texts.items[name], row->calls, row->inclusive, row->exclusive);
        *row = (sums){0};
    }
}

void baseline_profile(const char *anchor, FILE *out)
{
    profiler self = {0};
    const OTF2_ErrorCallback before = OTF2_Error_RegisterCallback(stay_quiet, NULL);
    OTF2_Reader *reader = OTF2_Reader_Open(anchor);
    insist(OTF2_Reader_SetSerialCollectiveCallbacks(reader));
    read_global_definitions(&self, reader);

    OTF2_EvtReaderCallbacks *handlers = OTF2_EvtReaderCallbacks_New();
    insist(OTF2_EvtReaderCallbacks_SetEnterCallback(handlers, on_enter));
    insist(OTF2_EvtReaderCallbacks_SetLeaveCallback(handlers, on_leave));
    for (size_t i = 0; i < self.locations.count; i++)
        insist(OTF2_Reader_SelectLocation(reader, self.locations.items[i]));
    insist(OTF2_Reader_OpenDefFiles(reader));
    insist(OTF2_Reader_OpenEvtFiles(reader));
    for (size_t i = 0; i < self.locations.count; i++) {
        profile_location(&self, reader, self.locations.items[i], handlers);
        write_rows(&self, self.locations.items[i], out);
    }

    OTF2_EvtReaderCallbacks_Delete(handlers);
    insist(OTF2_Reader_Close(reader));
    (void)OTF2_Error_RegisterCallback(before, NULL);
    cti_names_free(&self.strings);
    cti_map_free(&self.string_by_id);
    cti_map_free(&self.name_by_region);
    free(self.locations.items);
    free(self.sums.items);
    free(self.stack.items);
}
