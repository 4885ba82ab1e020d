/* Setting an analysis up, and finding its tables. */
#include "analysis/pass/analysis.h"

#include "analysis/pass/options.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MODULE_ADDRESS(name) &name##_module,
static const Module *const modules[] = {MODULE_LIST(MODULE_ADDRESS)};

static int parse_setting(const Run *run, const Setting *setting, const char *text, void *state)
{
    void *target = (char *)state + setting->offset;
    char *end = NULL;
    errno = 0;
    if (setting->type == SETTING_CHOICE) return parse_choice(setting->choices, text, target);
    if (setting->type == SETTING_FLAG) return parse_flag(text, target);
    if (setting->type == SETTING_TEXT) {
        *(const char **)target = run_keep(run, text);
    } else if (setting->type == SETTING_COUNT) {
        const size_t count = strtoul(text, &end, 10);
        if (!isdigit((unsigned char)*text) || *end || errno)
            return CTI_FAIL(CTI_ERR_ARGUMENT, "expected a whole number");
        *(size_t *)target = count;
    } else {
        const double number = strtod(text, &end);
        if (end == text || *end || !(number >= 0)) return CTI_FAIL(CTI_ERR_ARGUMENT, "expected a number, 0 or more");
        *(double *)target = number;
    }
    return CTI_SUCCESS;
}

int CTI_Analysis_create(CTI_Group group, const CTI_Reader readers[], size_t count, CTI_Analysis *made)
{
    if (!readers || !count || !made) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: needs a reader and a handle", __func__);
    for (size_t i = 0; i < count; i++)
        if (!readers[i]) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: reader %zu is null", __func__, i);
    return analysis_create(group, readers, count, made);
}

int analysis_create(CTI_Group group, const CTI_Reader readers[], size_t count, CTI_Analysis *made)
{
    CTI_Analysis analysis = calloc(1, sizeof *analysis + count * sizeof(Run));
    if (!analysis) return CTI_OUT_OF_MEMORY();
    *analysis = (struct CTI_Analysis_s){.group = group, .unit = UNIT_DEFAULT, .run_count = count};
    for (size_t i = 0; i < count; i++)
        analysis->runs[i] = (Run){.analysis = analysis, .index = i, .count = count, .reader = readers[i]};
    *made = analysis;
    return CTI_SUCCESS;
}

int CTI_Analysis_free(CTI_Analysis *analysis)
{
    if (!analysis) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the handle's address is null", __func__);
    CTI_Analysis ended = *analysis;
    if (!ended) return CTI_SUCCESS;
    for (Run *run = ended->runs; run < ended->runs + ended->run_count; run++) {
        while (run->tasks.count) {
            const Task *task = &run->tasks.items[--run->tasks.count];
            if (task->module->free) task->module->free(task->state);
            free(task->state);
        }
        free(run->tasks.items);
        free(run->regions.items);
        free(run->findings.items);
        cti_map_free(&run->threaded_ranks);
        cti_names_free(&run->estimated);
    }
    for (size_t i = 0; i < ended->tables.count; i++) table_free(ended->tables.items[i]);
    free(ended->tables.items);
    cti_names_free(&ended->texts);
    filter_free(&ended->filter);
    free(ended);
    *analysis = NULL;
    return CTI_SUCCESS;
}

int analysis_add_task(Run *run, const Module *module, bool named)
{
    for (size_t i = 0; i < run->tasks.count; i++) {
        if (run->tasks.items[i].module != module) continue;
        run->tasks.items[i].named |= named;
        return CTI_SUCCESS;
    }
    for (size_t i = 0; i < CTI_LENGTH(module->needs) && module->needs[i]; i++)
        CTI_TRY(analysis_add_task(run, module->needs[i], false));
    CTI_TRY(CTI_ARRAY_RESERVE(&run->tasks, run->tasks.count + 1));
    void *state = calloc(1, cti_size_max(module->state_size, 1));
    if (!state) return CTI_OUT_OF_MEMORY();
    run->tasks.items[run->tasks.count++] = (Task){module, state, named};
    for (const Setting *setting = module->settings; setting && setting->name; setting++)
        if (setting->initial) CTI_TRY(parse_setting(run, setting, setting->initial, state));
    return CTI_SUCCESS;
}

static int check_call(const char *call, CTI_Analysis analysis, bool has_arguments)
{
    if (!analysis || !has_arguments) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: an argument is null", call);
    return analysis->has_run ? CTI_FAIL(CTI_ERR_STATE, "%s: the analysis has run", call) : CTI_SUCCESS;
}

int CTI_Analysis_add(CTI_Analysis analysis, const char *name)
{
    CTI_TRY(check_call(__func__, analysis, name));
    NameList known = {""};
    for (size_t i = 0; i < CTI_LENGTH(modules); i++) {
        list_name(&known, modules[i]->name);
        if (strcmp(modules[i]->name, name) != 0) continue;
        if (analysis->run_count > 1 && !modules[i]->compare)
            return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: %s takes one run, not %zu", __func__, name, analysis->run_count);
        for (size_t run = 0; run < analysis->run_count; run++)
            CTI_TRY(analysis_add_task(&analysis->runs[run], modules[i], true));
        return CTI_SUCCESS;
    }
    return CTI_FAIL(CTI_ERR_NOT_FOUND, "%s: no analysis is named '%s'; there are %s", __func__, name, known.text);
}

static int set_option(CTI_Analysis analysis, const char *option, const char *value)
{
    if (strcmp(option, "include") == 0) return filter_add(&analysis->filter.include, value);
    if (strcmp(option, "exclude") == 0) return filter_add(&analysis->filter.exclude, value);
    if (strcmp(option, "unit") == 0) return parse_choice(unit_names, value, (int *)&analysis->unit);
    if (strcmp(option, "strict") == 0) return parse_flag(value, &analysis->strict);
    NameList known = {"include, exclude, unit, strict"};
    for (size_t task = 0; task < analysis->runs[0].tasks.count; task++) {
        const Module *module = analysis->runs[0].tasks.items[task].module;
        for (const Setting *setting = module->settings; setting && setting->name; setting++) {
            char name[64];
            (void)snprintf(name, sizeof name, "%s.%s", module->name, setting->name);
            list_name(&known, name);
            if (strcmp(name, option) != 0) continue;
            for (size_t run = 0; run < analysis->run_count; run++)
                CTI_TRY(parse_setting(analysis->runs, setting, value, analysis->runs[run].tasks.items[task].state));
            return CTI_SUCCESS;
        }
    }
    return CTI_FAIL(CTI_ERR_NOT_FOUND, "no such option; there are %s", known.text);
}

int CTI_Analysis_set(CTI_Analysis analysis, const char *option, const char *value)
{
    CTI_TRY(check_call(__func__, analysis, option && value));
    const int result = set_option(analysis, option, value);
    if (result == CTI_SUCCESS) return result;
    return CTI_FAIL(result, "%s: %s '%s': %s", __func__, option, value, CTI_Error_message());
}

int CTI_Analysis_stream(CTI_Analysis analysis, const char *table, CTI_Rows_callback *callback, void *arg)
{
    CTI_TRY(check_call(__func__, analysis, table && callback));
    if (analysis->stream.table)
        return CTI_FAIL(CTI_ERR_STATE, "%s: %s is streamed already", __func__, analysis->stream.table);
    analysis->stream.table = run_keep(analysis->runs, table);
    analysis->stream.callback = callback;
    analysis->stream.arg = arg;
    return analysis->status;
}

int analysis_status(CTI_Analysis analysis)
{
    for (size_t i = 0; i < analysis->tables.count; i++) CTI_TRY(analysis->tables.items[i]->status);
    return analysis->status;
}

CTI_Table CTI_Analysis_table(CTI_Analysis analysis, const char *name)
{
    for (size_t i = 0; analysis && name && i < analysis->tables.count; i++)
        if (strcmp(analysis->tables.items[i]->name, name) == 0) return analysis->tables.items[i];
    return NULL;
}

const char *CTI_Analysis_table_name(CTI_Analysis analysis, size_t index)
{
    return analysis && index < analysis->tables.count ? analysis->tables.items[index]->name : NULL;
}
