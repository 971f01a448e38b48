#include "pfcount/metric/catalogue.h"

#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "libevents/event.h"
#include "libevents/vendor/index.h"
#include "libevents/vendor/provider.h"
#include "pfcount/metric/formula.h"
#include "pfcount/metric/link.h"
#include "pfcount/metric/metric_file.h"
#include "pfcount/metric/vendor_metric.h"

static const char default_text[] =
#include "pfcount/metric/default_metrics.inc"
    ;

static const char other_text[] =
#include "pfcount/metric/other_metrics.inc"
    ;

/* Built-in formulas name only events, so that no definition of the user's changes them. */
static bool add_built_in(struct arena *arena, const char *text, struct metrics *metrics,
                         struct error *error)
{
    size_t first = metrics->count;
    if (!metric_file_parse(arena, NULL, arena_strdup(arena, text), strlen(text), metrics, error))
        return false;
    for (size_t i = first; i < metrics->count; i++) {
        struct metric *metric = &metrics->items[i];
        if (!metric_define(arena, metric->name, metric->formula, metric, error))
            return false;
    }
    return true;
}

static bool has_inputs(const struct metric *metric, input_test *is_counted, const void *context)
{
    struct arena scratch = {0};
    struct error unused;
    const struct formula *formula = formula_parse(&scratch, metric->formula, &unused);
    bool has_all = formula != NULL;
    for (size_t i = 0; has_all && i < formula->name_count; i++)
        has_all = is_counted(context, formula->names[i].text);
    arena_release(&scratch);
    return has_all;
}

/* Defining the others too would take a twentieth of a plain count's start-up. */
struct metrics metrics_default(struct arena *arena, input_test *is_counted, const void *context)
{
    struct metrics metrics = {0};
    struct error unused;
    size_t kept = 0;
    metric_file_parse(arena, NULL, arena_strdup(arena, default_text), strlen(default_text),
                      &metrics, &unused);
    for (size_t i = 0; i < metrics.count; i++) {
        if (!has_inputs(&metrics.items[i], is_counted, context))
            continue;
        struct metric *metric = &metrics.items[kept++];
        *metric = metrics.items[i];
        metric_define(arena, metric->name, metric->formula, metric, &unused);
    }
    metrics.count = kept;
    return metrics;
}

static bool read_definitions(struct arena *arena, struct strings files, struct metrics *metrics,
                             struct error *error)
{
    *metrics = (struct metrics){0};
    if (!add_built_in(arena, default_text, metrics, error) ||
        !add_built_in(arena, other_text, metrics, error))
        return false;
    for (size_t i = 0; i < files.count; i++) {
        const char *path = files.items[i];
        size_t size = 0;
        char *text = file_read(arena, path, MAX_METRIC_FILE_BYTES, &size, error);
        if (!text || !metric_file_parse(arena, file_label(path), text, size, metrics, error))
            return false;
    }
    return true;
}

static void drop_redefined(struct metrics *metrics)
{
    size_t kept = 0;
    for (size_t i = 0; i < metrics->count; i++)
        if (metrics_find(metrics, metrics->items[i].name) == &metrics->items[i])
            metrics->items[kept++] = metrics->items[i];
    metrics->count = kept;
}

/* A name in a user's formula is the vendor's metric only if it is nothing else. */
static bool add_vendors_named(struct arena *arena, const struct metric_setting *setting,
                              const char *name, struct metrics *known, struct error *error)
{
    if (metrics_find(known, name) || generic_event_name(name) || strchr(name, ':'))
        return true;
    const struct chip *chip = chip_of(setting->model);
    struct vendor_items found = chip ? vendor_metrics(arena, chip, name) : (struct vendor_items){0};
    if (found.count == 0 || vendor_events(arena, chip, name).count > 0)
        return true;
    if (!vendor_metric_add(metric_maker_new(arena, setting), found.items, known, error))
        return error_context(error, "metric %s", name);
    if (found.count == 1) {
        known->items[known->count - 1].name = name;
        return true;
    }
    error_set(error, "each kind of core has a metric %s, so a formula cannot use it", name);
    return error_remedy(error, "write the formula over events, as {cpu_core/instructions/}");
}

static bool link_all(struct arena *arena, const struct metric_setting *setting,
                     struct metrics *known, struct error *error)
{
    drop_redefined(known);
    for (size_t i = 0, count = known->count; i < count; i++) {
        const struct formula *formula =
            known->items[i].origin ? formula_parse(arena, known->items[i].formula, error) : NULL;
        for (size_t j = 0; formula && j < formula->name_count; j++)
            if (!formula->names[j].is_braced &&
                !add_vendors_named(arena, setting, formula->names[j].text, known, error))
                return false;
    }
    return index_is_sound(error) && metrics_link(arena, known, error);
}

bool metrics_known(struct arena *arena, const struct metric_setting *setting, struct strings files,
                   struct metrics *known, struct error *error)
{
    return read_definitions(arena, files, known, error) && link_all(arena, setting, known, error);
}

/* Cuts the list at its next comma outside brackets and braces. */
static char *next_item(char **list)
{
    char *item = *list;
    char *end = item;
    for (int depth = 0; *end && (*end != ',' || depth > 0); end++)
        depth += (*end == '(' || *end == '{') - (*end == ')' || *end == '}');
    *list = end + (*end != '\0');
    *end = '\0';
    return text_trim(item);
}

static bool read_item(struct arena *arena, char *item, struct metrics *known, struct strings *names,
                      struct error *error)
{
    char *formula = strchr(item, '=');
    if (formula) {
        *formula++ = '\0';
        item = text_trim(item);
        struct metric *metric = metrics_add(arena, known, item, "-m", error);
        if (!metric)
            return false;
        metric->formula = text_trim(formula);
    }
    strings_add(arena, names, item);
    return true;
}

static bool read_lists(struct arena *arena, const struct strings *lists, struct metrics *known,
                       struct strings *names, struct error *error)
{
    for (size_t i = 0; i < lists->count; i++) {
        size_t before = names->count;
        for (char *list = arena_strdup(arena, lists->items[i]); *list;) {
            char *item = next_item(&list);
            if (*item && !read_item(arena, item, known, names, error))
                return false;
        }
        if (names->count == before) {
            error_set(error, "the list of metrics is empty");
            return error_remedy(error, "give a name, as -m ipc, or -m 'NAME=FORMULA'");
        }
    }
    return true;
}

static void offer_vendors(struct arena *arena, const struct chip *chip, struct nearest *nearest)
{
    struct vendor_items all = chip ? vendor_metrics(arena, chip, NULL) : (struct vendor_items){0};
    for (size_t i = 0; i < all.count; i++) {
        struct strings groups = vendor_metric_groups(arena, &all.items[i].record);
        nearest_offer(nearest, all.items[i].record.fields[ITEM_NAME]);
        for (size_t j = 0; j < groups.count; j++)
            nearest_offer(nearest, groups.items[j]);
    }
}

static bool unknown_metric(struct arena *arena, const struct metric_setting *setting,
                           const struct metrics *known, const char *name, struct error *error)
{
    struct nearest nearest = {.typed = name};
    for (size_t i = 0; i < known->count; i++) {
        nearest_offer(&nearest, known->items[i].name);
        if (known->items[i].group)
            nearest_offer(&nearest, known->items[i].group);
    }
    offer_vendors(arena, chip_of(setting->model), &nearest);
    if (!index_is_sound(error))
        return false;
    error_set(error, "there is no metric named '%.200s'", name);
    if (nearest.best[0])
        return error_remedy(error, "did you mean %s?", nearest.best);
    struct error absence;
    bool lacks_table = !setting->model && vendor_explain_absence(&absence);
    return error_remedy(error,
                        "pfcount -l lists the metrics; define one with -m 'NAME=FORMULA'%s%s",
                        lacks_table ? "\n" : "", lacks_table ? error_text(arena, &absence) : "");
}

static void choose(struct arena *arena, const struct metric *metric, const char *name,
                   struct metrics *chosen)
{
    if (metrics_find(chosen, name))
        return;
    struct metric *copy = ARENA_PUSH(arena, chosen->items, chosen->count);
    *copy = *metric;
    copy->name = name;
}

/* Of a group, those that can have no value here are left out. */
static bool choose_vendors(struct arena *arena, const struct metric_setting *setting,
                           struct vendor_items items, struct metrics *chosen, struct error *error)
{
    struct metric_maker *maker = metric_maker_new(arena, setting);
    struct metrics made = {0};
    for (size_t i = 0; i < items.count; i++) {
        if (vendor_metric_add(maker, &items.items[i], &made, error))
            continue;
        error_context(error, "metric %s", items.items[i].record.fields[ITEM_NAME]);
        notes_add(setting->notes, "left out %s", error->cause);
    }
    for (size_t i = 0; i < made.count; i++)
        choose(arena, &made.items[i], made.items[i].name, chosen);
    return metrics_check_count(chosen->count, error) && index_is_sound(error) && made.count > 0;
}

static bool choose_named(struct arena *arena, const struct metric_setting *setting,
                         const struct metrics *known, const char *name, struct metrics *chosen,
                         struct error *error)
{
    const struct metric *metric = metrics_find(known, name);
    if (metric) {
        choose(arena, metric, name, chosen);
        return true;
    }
    bool is_group = false;
    for (size_t i = 0; i < known->count; i++) {
        if (known->items[i].group && !known->items[i].vendor_formula &&
            text_same(known->items[i].group, name)) {
            choose(arena, &known->items[i], known->items[i].name, chosen);
            is_group = true;
        }
    }
    if (is_group)
        return true;
    struct vendor_items items = vendor_metrics_named(arena, setting, name);
    return items.count > 0 ? choose_vendors(arena, setting, items, chosen, error)
                           : unknown_metric(arena, setting, known, name, error);
}

bool metrics_requested(struct arena *arena, const struct metric_setting *setting,
                       struct strings lists, struct strings files, struct metrics *metrics,
                       struct error *error)
{
    *metrics = (struct metrics){0};
    if (lists.count == 0 && files.count == 0)
        return true;
    struct metrics known = {0};
    struct strings names = {0};
    if (!read_definitions(arena, files, &known, error) ||
        !read_lists(arena, &lists, &known, &names, error))
        return false;
    if (!link_all(arena, setting, &known, error))
        return false;
    for (size_t i = 0; i < names.count; i++)
        if (!choose_named(arena, setting, &known, names.items[i], metrics, error))
            return false;
    for (size_t i = 0; names.count == 0 && i < known.count; i++)
        if (known.items[i].origin)
            choose(arena, &known.items[i], known.items[i].name, metrics);
    return true;
}
