#include "pfcount/lookup/answer.h"

#include <inttypes.h>
#include <jansson.h>

#include "pfcount/report/escape.h"

enum {
    LOOKUP_VERSION = 1
};

/* Jansson refuses text that is not UTF-8. */
static json_t *text(struct arena *arena, const char *value)
{
    if (!value)
        return json_null();
    json_t *string = json_string(value);
    return string ? string : json_string(escape_plain(arena, value));
}

/* As a string, since a JSON reader may keep only 53 bits of a number. */
static json_t *hex(uint64_t value)
{
    return json_sprintf("0x%" PRIx64, value);
}

static json_t *texts(struct arena *arena, const char *const *items, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, text(arena, items[i]));
    return array;
}

static json_t *counters_json(uint64_t counters)
{
    json_t *array = counters ? json_array() : json_null();
    for (; counters; counters &= counters - 1)
        json_array_append_new(array, json_integer(__builtin_ctzll(counters)));
    return array;
}

static json_t *masks_json(struct arena *arena, const struct unit_mask *masks, size_t count,
                          bool with_codes)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_pack("{so so* so}", "name", text(arena, masks[i].name),
                                               "code", with_codes ? hex(masks[i].code) : NULL,
                                               "description", text(arena, masks[i].description)));
    return array;
}

static json_t *status_json(struct arena *arena, const struct lookup_status *status)
{
    json_t *countable = status->countable == COUNTABLE_UNKNOWN
                            ? json_null()
                            : json_boolean(status->countable == COUNTABLE_YES);
    return json_pack("{so so so}", "countable", countable, "cause", text(arena, status->cause),
                     "remedy", text(arena, status->remedy));
}

static json_t *encoding_json(const struct lookup_event *event)
{
    const struct encoding *encoding = &event->encoding;
    if (!event->has_encoding)
        return json_null();
    return json_pack("{so so so}", "config", hex(encoding->config), "config1",
                     hex(encoding->config1), "config2", hex(encoding->config2));
}

static void add_details(struct arena *arena, const struct lookup_event *event, json_t *object)
{
    const struct event_info *info = &event->info;
    json_object_set_new(object, "modifiers",
                        masks_json(arena, info->modifiers, info->modifier_count, false));
    json_object_set_new(object, "unit", text(arena, event->unit));
    json_object_set_new(object, "encoding", encoding_json(event));
    json_object_set_new(object, "notes", texts(arena, info->notes.items, info->notes.count));
    json_object_set_new(object, "status", status_json(arena, &event->status));
}

static json_t *event_json(struct arena *arena, const struct lookup_event *event, enum mode mode)
{
    const struct event_info *info = &event->info;
    json_t *object = json_object();
    json_object_set_new(object, "name", text(arena, info->name));
    json_object_set_new(object, "pmu", text(arena, info->pmu));
    json_object_set_new(object, "code", info->has_code ? hex(info->code) : json_null());
    json_object_set_new(object, "counters", counters_json(info->counters));
    json_object_set_new(object, "description", text(arena, info->description));
    if (mode != MODE_LIST)
        json_object_set_new(object, "umasks",
                            masks_json(arena, info->masks, info->mask_count, true));
    if (mode == MODE_EVENT_INFO)
        add_details(arena, event, object);
    return object;
}

static json_t *metric_json(struct arena *arena, const struct metric *metric)
{
    json_t *object = json_object();
    json_object_set_new(object, "name", text(arena, metric->name));
    json_object_set_new(object, "pmu", text(arena, metric->model));
    json_object_set_new(object, "formula", text(arena, metric->formula));
    json_object_set_new(object, "inputs", texts(arena, metric->inputs, metric->input_count));
    json_object_set_new(object, "description", text(arena, metric->description));
    json_object_set_new(object, "unit", text(arena, metric->unit));
    json_object_set_new(object, "group", text(arena, metric->group));
    json_object_set_new(object, "notes", texts(arena, &metric->note, metric->note ? 1 : 0));
    return object;
}

static void print_document(FILE *out, json_t *document)
{
    json_dumpf(memory_checked(document), out, JSON_INDENT(2));
    fputc('\n', out);
    json_decref(document);
}

void lookup_print_json(FILE *out, struct arena *arena, const struct lookup *lookup)
{
    json_t *events = json_array();
    for (size_t i = 0; i < lookup->event_count; i++)
        json_array_append_new(events, event_json(arena, &lookup->events[i], lookup->mode));
    json_t *metrics = json_array();
    for (size_t i = 0; i < lookup->metrics.count; i++)
        json_array_append_new(metrics, metric_json(arena, &lookup->metrics.items[i]));
    print_document(out, json_pack("{si so so}", "version", LOOKUP_VERSION, "events", events,
                                  "metrics", metrics));
}

static json_t *cpu_json(struct arena *arena, const struct cpu_identity *cpu)
{
    return json_pack("{so so sI sI}", "name", text(arena, cpu->name), "vendor",
                     text(arena, cpu->vendor), "family", (json_int_t)cpu->family, "model",
                     (json_int_t)cpu->model);
}

static json_t *model_json(const struct cpu_model *model)
{
    json_t *bits = model->counter_bits ? json_integer(model->counter_bits) : json_null();
    return json_pack("{ss ss so si}", "name", model->name, "description", model->description,
                     "counter_bits", bits, "rollback_window", (int)model->rollback_window);
}

static json_t *pmus_json(const struct lookup_host *host)
{
    json_t *array = json_array();
    for (const struct lookup_pmu *pmu = host->pmus; pmu < host->pmus + host->pmu_count; pmu++)
        json_array_append_new(array, json_pack("{ss ss si si si}", "name", pmu->name, "description",
                                               pmu->description, "counters", (int)pmu->counters,
                                               "fixed_counters", (int)pmu->fixed_counters, "boxes",
                                               (int)pmu->boxes));
    return array;
}

static void add_facts(const struct host_facts *facts, json_t *object)
{
    json_object_set_new(object, "virtual_machine", json_boolean(facts->virtual_machine));
    json_object_set_new(object, "core_pmu", json_boolean(facts->has_core_pmu));
    json_object_set_new(object, "paranoid",
                        facts->has_perf_event ? json_integer(facts->paranoid) : json_null());
    json_object_set_new(object, "privileged", json_boolean(facts->privileged));
    json_object_set_new(object, "nmi_watchdog", json_boolean(facts->nmi_watchdog));
}

void lookup_print_host_json(FILE *out, struct arena *arena, const struct lookup_host *host)
{
    json_t *checks = json_object();
    for (size_t i = 0; i < host->check_count; i++)
        json_object_set_new(checks, host->checks[i].key,
                            status_json(arena, &host->checks[i].status));
    json_t *object = json_pack("{si}", "version", LOOKUP_VERSION);
    json_object_set_new(object, "cpu", cpu_json(arena, host->cpu));
    json_object_set_new(object, "kernel", text(arena, host->kernel));
    json_object_set_new(object, "model", model_json(host->model));
    json_object_set_new(object, "pmus", pmus_json(host));
    json_object_set_new(object, "devices", texts(arena, host->devices.items, host->devices.count));
    add_facts(&host->facts, object);
    json_object_set_new(object, "status", checks);
    json_object_set_new(object, "models", texts(arena, host->models.items, host->models.count));
    json_object_set_new(object, "libpfm4",
                        texts(arena, host->libpfm_pmus.items, host->libpfm_pmus.count));
    print_document(out, object);
}
