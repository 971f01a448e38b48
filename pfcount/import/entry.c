#include "pfcount/import/entry.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/numbering.h"
#include "base/strings.h"
#include "base/text.h"
#include "libevents/vendor/chip.h"
#include "pfcount/metric/formula.h"

enum {
    FIRST_FIXED_COUNTER = 32
};

struct table_entry {
    struct arena *arena;
    const json_t *own, *standard;
    struct error *error;
    bool failed;
    size_t bytes;
};

/* NULL if it is absent or empty. */
static const char *text_of(struct table_entry *entry, const char *key)
{
    const json_t *value = json_object_get(entry->own, key);
    value = value ? value : json_object_get(entry->standard, key);
    if (json_is_number(value))
        return arena_printf(entry->arena, "%.15g", json_number_value(value));
    if (value && !json_is_string(value) && !json_is_null(value) && !entry->failed)
        entry->failed = !error_set(entry->error, "%s is neither text nor a number", key);
    const char *text = json_string_value(value);
    entry->bytes += json_string_length(value);
    return text && *text ? text_trim(arena_strdup(entry->arena, text)) : NULL;
}

/* The first of a list; 0 if there is none. */
static uint64_t number_of(struct table_entry *entry, const char *key)
{
    const char *text = text_of(entry, key);
    uint64_t number = 0;
    if (text &&
        !text_to_u64(text_trim(arena_strndup(entry->arena, text, strcspn(text, ","))), &number) &&
        !entry->failed)
        entry->failed = !error_set(entry->error, "%s must be a number, not '%.40s'", key, text);
    return number;
}

static const char *unit_of(struct table_entry *entry, bool is_x86)
{
    static const char *const irregular[][2] = {
        {"CBO", "uncore_cbox"},   {"SBO", "uncore_sbox"},       {"QPI LL", "uncore_qpi"},
        {"UPI LL", "uncore_upi"}, {"iMPH-U", "uncore_arb"},     {"L3PMC", "amd_l3"},
        {"DFPMC", "amd_df"},      {"UMCPMC", "amd_umc"},        {"CPU-M-CF", CORE_UNIT},
        {"CPU-M-SF", "cpum_sf"},  {"PAI-CRYPTO", "pai_crypto"}, {"PAI-EXT", "pai_ext"},
    };
    const char *unit = text_of(entry, "Unit");
    for (size_t i = 0; unit && i < COUNT_OF(irregular); i++)
        if (text_same(unit, irregular[i][0]))
            return irregular[i][1];
    if (!unit)
        return CORE_UNIT;
    return arena_printf(entry->arena, "%s%s", is_x86 && !unit_is_core(unit) ? "uncore_" : "",
                        text_lower(entry->arena, unit));
}

/* Linux knows these fixed counters only by the codes of the general events that are like them. */
static const char *terms_of_fixed(const char *name)
{
    static const char *const terms[][2] = {
        {"INST_RETIRED.ANY", "event=0xc0"},
        {"INST_RETIRED.ANY_P", "event=0xc0"},
        {"CPU_CLK_UNHALTED.THREAD", "event=0x3c"},
        {"CPU_CLK_UNHALTED.CORE", "event=0x3c"},
        {"CPU_CLK_UNHALTED.THREAD_ANY", "event=0x3c,any=0x1"},
        {"CPU_CLK_UNHALTED.REF", "event=0x0,umask=0x3"},
    };
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        if (text_same(name, terms[i][0]))
            return terms[i][1];
    return NULL;
}

static void add_register_term(struct table_entry *entry, struct strings *terms)
{
    uint64_t index = number_of(entry, "MSRIndex");
    const char *key = index == 0x1a6 || index == 0x1a7 ? "offcore_rsp"
                      : index == 0x3f6                 ? "ldlat"
                      : index == 0x3f7                 ? "frontend"
                                                       : NULL;
    /* A register that is new to us makes a term that no driver takes, rather than a wrong count. */
    if (index != 0)
        strings_printf(entry->arena, terms, "%s=0x%" PRIx64,
                       key ? key : arena_printf(entry->arena, "msr_%" PRIx64, index),
                       number_of(entry, "MSRValue"));
}

static const char *terms_of(struct table_entry *entry)
{
    static const char *const keys[][2] = {
        {"AnyThread", "any"},
        {"PortMask", "ch_mask"},
        {"CounterMask", "cmask"},
        {"EdgeDetect", "edge"},
        {"FCMask", "fc_mask"},
        {"Invert", "inv"},
        {"NodeType", "type"},
        {"RdWrMask", "rdwrmask"},
        {"EnAllCores", "enallcores"},
        {"EnAllSlices", "enallslices"},
        {"SliceId", "sliceid"},
        {"ThreadMask", "threadmask"},
        {"Equal", "eq"},
    };
    struct strings terms = {0};
    if (text_of(entry, "ConfigCode"))
        strings_printf(entry->arena, &terms, "config=0x%" PRIx64, number_of(entry, "ConfigCode"));
    else if (text_of(entry, "EventidCode"))
        strings_printf(entry->arena, &terms, "eventid=0x%" PRIx64, number_of(entry, "EventidCode"));
    else
        strings_printf(entry->arena, &terms, "event=0x%" PRIx64,
                       number_of(entry, "EventCode") | number_of(entry, "ExtSel") << 8);
    uint64_t mask = number_of(entry, "UMask") | number_of(entry, "UMaskExt") << 8;
    if (mask != 0)
        strings_printf(entry->arena, &terms, "umask=0x%" PRIx64, mask);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (number_of(entry, keys[i][0]) != 0)
            strings_printf(entry->arena, &terms, "%s=0x%" PRIx64, keys[i][1],
                           number_of(entry, keys[i][0]));
    if (text_of(entry, "Filter"))
        strings_add(entry->arena, &terms, text_of(entry, "Filter"));
    add_register_term(entry, &terms);
    return strings_join(entry->arena, terms, ",");
}

static const char *counters_of(struct table_entry *entry)
{
    const char *text = text_of(entry, "Counter");
    struct strings numbers = strings_split(entry->arena, text ? text : "", ",");
    uint64_t mask = 0;
    for (size_t i = 0; i < numbers.count; i++) {
        uint64_t number = 0;
        if (text_to_u64(numbers.items[i], &number) && number < FIRST_FIXED_COUNTER)
            mask |= COUNTER(number);
    }
    return mask ? arena_printf(entry->arena, "%" PRIx64, mask) : NULL;
}

/* Where Intel gives a big core's event only an extended mask, Linux's copy has no mask at all. */
static bool has_lost_its_mask(const struct record *event)
{
    const char *mask = strchr(event->fields[ITEM_NAME], '.');
    const char *terms = event->fields[ITEM_TERMS];
    return text_same(event->fields[ITEM_UNIT], "cpu_core") && mask && !strchr(terms, ',') &&
           !text_same(mask, ".ALL_BRANCHES") && !text_same(terms, "event=0x3c") &&
           !text_same(terms, "event=0xc0");
}

static void complete_event(struct table_entry *entry, bool is_x86, struct record *event)
{
    const char *fixed = is_x86 ? terms_of_fixed(event->fields[ITEM_NAME]) : NULL;
    const char *errata = text_of(entry, "Errata");
    event->fields[ITEM_TERMS] = fixed ? fixed : terms_of(entry);
    event->fields[ITEM_COUNTERS] = counters_of(entry);
    event->fields[ITEM_LATENCY] = text_of(entry, "RetirementLatencyMean");
    if (has_lost_its_mask(event)) {
        event->fields[ITEM_TERMS] = NULL;
        event->fields[ITEM_NOTE] =
            "Linux's table has lost its unit mask, so it would count something else";
    } else if (errata) {
        event->fields[ITEM_NOTE] =
            arena_printf(entry->arena, "the vendor lists errata for it: %s", errata);
    } else if (number_of(entry, "Deprecated")) {
        event->fields[ITEM_NOTE] = "the vendor has deprecated this name";
    }
}

static bool check_formula(const char *key, const char *formula, struct error *error)
{
    if (formula && strlen(formula) > MAX_TABLE_FORMULA_BYTES)
        return error_set(error, "%s is longer than the limit of %d bytes", key,
                         MAX_TABLE_FORMULA_BYTES);
    struct arena scratch = {0};
    bool parses = !formula || formula_parse_vendors(&scratch, formula, error);
    arena_release(&scratch);
    return parses || error_context(error, "%s", key);
}

static void complete_metric(struct table_entry *entry, struct record *metric)
{
    metric->fields[ITEM_FORMULA] = text_of(entry, "MetricExpr");
    metric->fields[ITEM_THRESHOLD] = text_of(entry, "MetricThreshold");
    metric->fields[ITEM_GROUPS] = text_of(entry, "MetricGroup");
    if (!metric->fields[ITEM_FORMULA] && !entry->failed)
        entry->failed = !error_set(entry->error, "it has no MetricExpr");
    entry->failed = entry->failed ||
                    !check_formula("MetricExpr", metric->fields[ITEM_FORMULA], entry->error) ||
                    !check_formula("MetricThreshold", metric->fields[ITEM_THRESHOLD], entry->error);
}

static struct record *add_item(struct table_entry *entry, const struct table_contents *table,
                               struct records *records, const char *name)
{
    struct record *record = ARENA_PUSH(table->arena, records->items, records->count);
    const char *description = text_of(entry, "PublicDescription");
    record->fields[ITEM_NAME] = name;
    record->fields[ITEM_UNIT] = unit_of(entry, table->is_x86);
    record->fields[ITEM_COMPAT] = text_of(entry, "Compat");
    record->fields[ITEM_SCALE] = text_of(entry, "ScaleUnit");
    record->fields[ITEM_DESCRIPTION] =
        description ? description : text_of(entry, "BriefDescription");
    const char *scale = record->fields[ITEM_SCALE];
    if (scale && !(isfinite(strtod(scale, NULL)) && strtod(scale, NULL) > 0) && !entry->failed)
        entry->failed =
            !error_set(entry->error, "ScaleUnit must begin with a factor, not '%.40s'", scale);
    return record;
}

bool entry_import(struct table_contents *table, const json_t *object, struct error *error)
{
    struct table_entry entry = {table->arena, object, .error = error};
    if (!json_is_object(object))
        return error_set(error, "it is not an object");
    const char *standard = text_of(&entry, "ArchStdEvent");
    if (standard)
        entry.standard = json_object_get(table->standard, text_lower(table->arena, standard));
    if (standard && !entry.standard)
        return error_set(error, "the architecture has no standard entry named %.80s", standard);
    const char *event = text_of(&entry, "EventName");
    const char *metric = text_of(&entry, "MetricName");
    if (event)
        complete_event(&entry, table->is_x86, add_item(&entry, table, &table->events, event));
    if (metric && !entry.failed)
        complete_metric(&entry, add_item(&entry, table, &table->metrics, metric));
    if (entry.failed && (event || metric))
        error_context(error, "%.80s", event ? event : metric);
    table->bytes += entry.bytes;
    return !entry.failed &&
           (table->bytes <= MAX_TABLE_BYTES ||
            error_set(error, "written out, this CPU's table is larger than the limit of %d MiB",
                      MAX_TABLE_BYTES >> 20));
}

const char *entry_units(const struct table_contents *table)
{
    struct numbering units = {.arena = table->arena};
    uint64_t *masks = ARENA_NEW(table->arena, uint64_t, table->events.count);
    for (size_t i = 0; i < table->events.count; i++) {
        const char *const *fields = table->events.items[i].fields;
        masks[numbering_add(&units, key_of_text(fields[ITEM_UNIT]))] |=
            fields[ITEM_COUNTERS] ? strtoull(fields[ITEM_COUNTERS], NULL, 16) : 0;
    }
    struct strings words = {0};
    for (size_t i = 0; i < units.count; i++)
        strings_printf(table->arena, &words, "%s=%d", (const char *)units.keys[i].bytes,
                       masks[i] ? 64 - __builtin_clzll(masks[i]) : 0);
    return strings_join(table->arena, words, " ");
}
