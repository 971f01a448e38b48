#include "pfcount/metric/catalogue.h"

#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "pfcount/metric/link.h"
#include "pfcount/metric/metric_file.h"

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
        metric->is_default = text == default_text;
        if (!metric_define(arena, metric->name, metric->formula, metric, error))
            return false;
    }
    return true;
}

struct metrics metrics_default(struct arena *arena)
{
    struct metrics metrics = {0};
    struct error unused;
    add_built_in(arena, default_text, &metrics, &unused);
    return metrics;
}

static bool read_definitions(struct arena *arena, struct strings files, struct metrics *metrics,
                             struct error *error)
{
    *metrics = metrics_default(arena);
    if (!add_built_in(arena, other_text, metrics, error))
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

bool metrics_known(struct arena *arena, struct strings files, struct metrics *known,
                   struct error *error)
{
    if (!read_definitions(arena, files, known, error))
        return false;
    drop_redefined(known);
    return metrics_link(arena, known, error);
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

static bool unknown_metric(const struct metrics *known, const char *name, struct error *error)
{
    struct nearest nearest = {.typed = name};
    for (size_t i = 0; i < known->count; i++) {
        nearest_offer(&nearest, known->items[i].name);
        if (known->items[i].group)
            nearest_offer(&nearest, known->items[i].group);
    }
    error_set(error, "there is no metric named '%.200s'", name);
    if (nearest.best[0])
        return error_remedy(error, "did you mean %s?", nearest.best);
    return error_remedy(error, "pfcount -l lists the metrics; define one with -m 'NAME=FORMULA'");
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

static bool choose_named(struct arena *arena, const struct metrics *known, const char *name,
                         struct metrics *chosen, struct error *error)
{
    const struct metric *metric = metrics_find(known, name);
    if (metric) {
        choose(arena, metric, name, chosen);
        return true;
    }
    bool is_group = false;
    for (size_t i = 0; i < known->count; i++) {
        if (known->items[i].group && text_same(known->items[i].group, name)) {
            choose(arena, &known->items[i], known->items[i].name, chosen);
            is_group = true;
        }
    }
    return is_group || unknown_metric(known, name, error);
}

bool metrics_requested(struct arena *arena, struct strings lists, struct strings files,
                       struct metrics *metrics, struct error *error)
{
    *metrics = (struct metrics){0};
    if (lists.count == 0 && files.count == 0)
        return true;
    struct metrics known = {0};
    struct strings names = {0};
    if (!read_definitions(arena, files, &known, error) ||
        !read_lists(arena, &lists, &known, &names, error))
        return false;
    drop_redefined(&known);
    if (!metrics_link(arena, &known, error))
        return false;
    for (size_t i = 0; i < names.count; i++)
        if (!choose_named(arena, &known, names.items[i], metrics, error))
            return false;
    for (size_t i = 0; names.count == 0 && i < known.count; i++)
        if (known.items[i].origin)
            choose(arena, &known.items[i], known.items[i].name, metrics);
    return true;
}
