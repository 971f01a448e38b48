#include "pfcount/lookup/answer.h"

#include <math.h>

#include "pfcount/report/json.h"

enum {
    LOOKUP_VERSION = 1
};

static void put_counters(struct json_writer *json, uint64_t counters)
{
    if (!counters) {
        json_put_null(json, "counters");
        return;
    }
    json_begin_list(json, "counters", JSON_TALL);
    for (; counters; counters &= counters - 1)
        json_put_number(json, NULL, __builtin_ctzll(counters));
    json_end(json);
}

static void put_masks(struct json_writer *json, const char *key, const struct unit_mask *masks,
                      size_t count, bool with_codes)
{
    json_begin_list(json, key, JSON_TALL);
    for (size_t i = 0; i < count; i++) {
        json_begin_object(json, NULL, JSON_TALL);
        json_put_text(json, "name", masks[i].name);
        if (with_codes)
            json_put_hex(json, "code", masks[i].code);
        json_put_text(json, "description", masks[i].description);
        json_end(json);
    }
    json_end(json);
}

static void put_status(struct json_writer *json, const char *key,
                       const struct lookup_status *status)
{
    json_begin_object(json, key, JSON_TALL);
    if (status->countable == COUNTABLE_UNKNOWN)
        json_put_null(json, "countable");
    else
        json_put_flag(json, "countable", status->countable == COUNTABLE_YES);
    json_put_text(json, "cause", status->cause);
    json_put_text(json, "remedy", status->remedy);
    json_end(json);
}

static void put_details(struct json_writer *json, const struct lookup_event *event)
{
    const struct event_info *info = &event->info;
    put_masks(json, "modifiers", info->modifiers, info->modifier_count, false);
    json_put_text(json, "unit", event->unit);
    if (event->has_encoding) {
        json_begin_object(json, "encoding", JSON_TALL);
        json_put_hex(json, "config", event->encoding.config);
        json_put_hex(json, "config1", event->encoding.config1);
        json_put_hex(json, "config2", event->encoding.config2);
        json_end(json);
    } else {
        json_put_null(json, "encoding");
    }
    json_put_texts(json, "notes", info->notes.items, info->notes.count, JSON_TALL);
    put_status(json, "status", &event->status);
}

static void put_event(struct json_writer *json, const struct lookup_event *event, enum mode mode)
{
    const struct event_info *info = &event->info;
    json_begin_object(json, NULL, JSON_TALL);
    json_put_text(json, "name", info->name);
    json_put_text(json, "pmu", info->pmu);
    if (info->has_code)
        json_put_hex(json, "code", info->code);
    else
        json_put_null(json, "code");
    put_counters(json, info->counters);
    json_put_text(json, "description", info->description);
    if (mode != MODE_LIST)
        put_masks(json, "umasks", info->masks, info->mask_count, true);
    if (mode == MODE_EVENT_INFO)
        put_details(json, event);
    else
        put_status(json, "status", &event->status);
    json_end(json);
}

static void put_metric(struct json_writer *json, struct arena *arena, const struct metric *metric)
{
    json_begin_object(json, NULL, JSON_TALL);
    json_put_text(json, "name", metric->name);
    json_put_text(json, "pmu", metric->model);
    json_put_text(json, "formula", lookup_formula(arena, metric));
    json_put_texts(json, "inputs", metric->inputs.items, metric->inputs.count, JSON_TALL);
    json_put_text(json, "description", metric->description);
    json_put_text(json, "unit", metric->unit);
    json_put_text(json, "group", metric->group);
    json_put_text(json, "threshold", metric->threshold ? metric->threshold->vendor_formula : NULL);
    json_put_texts(json, "notes", &metric->note, metric->note ? 1 : 0, JSON_TALL);
    json_end(json);
}

void lookup_print_json(FILE *out, struct arena *arena, const struct lookup *lookup)
{
    struct json_writer json = {.out = out, .spells_stray_bytes = true};
    json_begin_object(&json, NULL, JSON_TALL);
    json_put_number(&json, "version", LOOKUP_VERSION);
    json_begin_list(&json, "events", JSON_TALL);
    for (size_t i = 0; i < lookup->event_count; i++)
        put_event(&json, &lookup->events[i], lookup->mode);
    json_end(&json);
    json_begin_list(&json, "metrics", JSON_TALL);
    for (size_t i = 0; i < lookup->metrics.count; i++)
        put_metric(&json, arena, &lookup->metrics.items[i]);
    json_end(&json);
    json_end(&json);
}

static void put_cpu(struct json_writer *json, const struct cpu_identity *cpu)
{
    json_begin_object(json, "cpu", JSON_TALL);
    json_put_text(json, "name", cpu->name);
    json_put_text(json, "vendor", cpu->vendor);
    json_put_number(json, "family", (long double)cpu->family);
    json_put_number(json, "model", (long double)cpu->model);
    json_end(json);
}

static void put_model(struct json_writer *json, const struct cpu_model *model)
{
    json_begin_object(json, "model", JSON_TALL);
    json_put_text(json, "name", model->name);
    json_put_text(json, "description", model->description);
    json_put_number(json, "counter_bits",
                    model->counter_bits ? (long double)model->counter_bits : NAN);
    json_put_number(json, "rollback_window", model->rollback_window);
    json_end(json);
}

static void put_pmus(struct json_writer *json, const struct lookup_host *host)
{
    json_begin_list(json, "pmus", JSON_TALL);
    for (size_t i = 0; i < host->pmu_count; i++) {
        const struct lookup_pmu *pmu = &host->pmus[i];
        json_begin_object(json, NULL, JSON_TALL);
        json_put_text(json, "name", pmu->name);
        json_put_text(json, "description", pmu->description);
        json_put_number(json, "counters", pmu->counters);
        json_put_number(json, "fixed_counters", pmu->fixed_counters);
        json_put_number(json, "boxes", (long double)pmu->boxes);
        json_end(json);
    }
    json_end(json);
}

static void put_facts(struct json_writer *json, const struct host_facts *facts)
{
    json_put_flag(json, "virtual_machine", facts->virtual_machine);
    json_put_flag(json, "core_pmu", facts->has_core_pmu);
    json_put_number(json, "paranoid", facts->has_perf_event ? (long double)facts->paranoid : NAN);
    json_put_flag(json, "privileged", facts->privileged);
    json_put_flag(json, "nmi_watchdog", facts->nmi_watchdog);
}

void lookup_print_host_json(FILE *out, const struct lookup_host *host)
{
    struct json_writer json = {.out = out, .spells_stray_bytes = true};
    json_begin_object(&json, NULL, JSON_TALL);
    json_put_number(&json, "version", LOOKUP_VERSION);
    put_cpu(&json, host->cpu);
    json_put_text(&json, "kernel", host->kernel);
    put_model(&json, host->model);
    put_pmus(&json, host);
    json_put_texts(&json, "devices", host->devices.items, host->devices.count, JSON_TALL);
    put_facts(&json, &host->facts);
    json_begin_object(&json, "status", JSON_TALL);
    for (size_t i = 0; i < host->check_count; i++)
        put_status(&json, host->checks[i].key, &host->checks[i].status);
    json_end(&json);
    json_put_texts(&json, "models", host->names.models.items, host->names.models.count, JSON_TALL);
    json_put_texts(&json, "libpfm4", host->names.libpfm_pmus.items, host->names.libpfm_pmus.count,
                   JSON_TALL);
    json_put_text(&json, "identifier", host->identifier);
    json_put_texts(&json, "own_tables", host->own_tables.items, host->own_tables.count, JSON_TALL);
    json_put_text(&json, "index", host->index);
    json_put_texts(&json, "tables", host->names.vendor_tables.items,
                   host->names.vendor_tables.count, JSON_TALL);
    json_end(&json);
}
