#include "tools/cli/faults.h"

#include "tools/cli/notice.h"
#include "tools/cli/shared.h"

#include <string.h>

static const struct {
    size_t offset;
    const char *noun, *treatment;
} repairs[] = {
    {offsetof(CTI_Faults, skipped_leaves), "call", "closed by an outer leave"},
    {offsetof(CTI_Faults, stray_leaves), "leave", "ignored for want of an enter"},
    {offsetof(CTI_Faults, open_at_end), "call", "left open and closed at the end"},
    {offsetof(CTI_Faults, backward_times), "step", "backwards held at the latest value"},
    {offsetof(CTI_Faults, invalid_values), "impossible value", "read as 0"},
};

static uint64_t count_of(const CTI_Faults *faults, size_t repair)
{
    uint64_t count = 0;
    memcpy(&count, (const char *)faults + repairs[repair].offset, sizeof count);
    return count;
}

uint64_t faults_repair_count(const CTI_Faults *faults)
{
    uint64_t total = 0;
    for (size_t i = 0; i < CTI_LENGTH(repairs); i++) total += count_of(faults, i);
    return total;
}

RepairText faults_describe_repairs(const CTI_Faults *faults)
{
    RepairText described = {""};
    const uint64_t total = faults_repair_count(faults);
    if (!total) return described;
    size_t used = (size_t)snprintf(described.text, sizeof described.text, "%s on %s", counted(total, "fault").text,
                                   counted(faults->repaired_locations, "location").text);
    const char *separator = ":";
    for (size_t i = 0; i < CTI_LENGTH(repairs); i++) {
        if (!count_of(faults, i)) continue;
        used += (size_t)snprintf(described.text + used, sizeof described.text - used, "%s %s %s", separator,
                                 counted(count_of(faults, i), repairs[i].noun).text, repairs[i].treatment);
        separator = ",";
    }
    return described;
}

int faults_announce(const Input *input)
{
    const CTI_Faults *faults = input->faults;
    const bool speaks = input->command->rank == 0;
    for (size_t i = 0; speaks && i < faults->damage_count; i++) notice_warning("%s", faults->damage[i]);
    if (faults->damage_count) input->command->partial = true;

    const RepairText repaired = faults_describe_repairs(faults);
    if (!*repaired.text) return CTI_SUCCESS;
    if (shared->strict)
        return CTI_FAIL(CTI_ERR_FORMAT, "%s: --strict forbids repairing %s", input->path, repaired.text);
    if (speaks) notice_warning("%s: repaired %s", input->path, repaired.text);
    return CTI_SUCCESS;
}
