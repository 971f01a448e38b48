#include "pfcount/metric/expand.h"

#include <string.h>

#include "base/limits.h"
#include "pfcount/metric/formula.h"
#include "pfcount/metric/metric_file.h"

/* One metric being written out, and the chain of those that wait for it. */
struct expansion {
    struct arena *arena;
    struct metrics *metrics;
    struct metric *metric;
    const struct expansion *user;
    unsigned depth;
    char *text;
    size_t length;
    struct error *error;
};

static bool expand(struct expansion *expansion);

static bool blame(const struct expansion *expansion)
{
    const struct metric *metric = expansion->metric;
    if (strcmp(metric->origin, "-m") == 0)
        return error_context(expansion->error, "metric %s", metric->name);
    return error_context(expansion->error, "%s: metric %s", metric->origin, metric->name);
}

static bool append(struct expansion *expansion, const char *text, size_t length)
{
    if (expansion->length + length > MAX_FORMULA_BYTES) {
        error_set(expansion->error,
                  "with the metrics that it uses, the formula is longer than the limit of %d bytes",
                  MAX_FORMULA_BYTES);
        return blame(expansion);
    }
    memcpy(expansion->text + expansion->length, text, length);
    expansion->length += length;
    return true;
}

static bool check_use(const struct expansion *expansion, const struct metric *used)
{
    for (const struct expansion *link = expansion; link; link = link->user) {
        if (link->metric == used) {
            error_set(expansion->error, "using %s makes it depend on itself", used->name);
            error_remedy(expansion->error, "if you mean an event, write {%s}", used->name);
            return blame(expansion);
        }
    }
    if (expansion->depth < MAX_FORMULA_DEPTH)
        return true;
    error_set(expansion->error, "metrics nest deeper than the limit of %d", MAX_FORMULA_DEPTH);
    return blame(expansion);
}

static bool append_metric(struct expansion *expansion, struct metric *used)
{
    struct expansion inner = {.arena = expansion->arena,
                              .metrics = expansion->metrics,
                              .metric = used,
                              .user = expansion,
                              .depth = expansion->depth + 1,
                              .error = expansion->error};
    if (!check_use(expansion, used) || !expand(&inner))
        return false;
    struct metric *metric = expansion->metric;
    metric->note = metric->note ? metric->note : used->note;
    metric->model = metric->model ? metric->model : used->model;
    return append(expansion, "(", 1) && append(expansion, used->formula, strlen(used->formula)) &&
           append(expansion, ")", 1);
}

static bool write_out(struct expansion *expansion, const struct formula *formula)
{
    const char *text = expansion->metric->formula;
    size_t copied = 0;
    for (size_t i = 0; i < formula->step_count; i++) {
        const struct formula_step *step = &formula->steps[i];
        if (step->operation != OP_NAME || text[step->offset] == '{')
            continue;
        struct metric *used = metrics_find(expansion->metrics, formula->names[step->name]);
        if (!used)
            continue;
        if (!append(expansion, text + copied, step->offset - copied) ||
            !append_metric(expansion, used))
            return false;
        copied = step->offset + step->length;
    }
    return append(expansion, text + copied, strlen(text + copied));
}

static bool define(const struct expansion *expansion)
{
    struct metric *metric = expansion->metric;
    const char *formula = arena_strndup(expansion->arena, expansion->text, expansion->length);
    return metric_define(expansion->arena, metric->name, formula, metric, expansion->error);
}

static bool expand(struct expansion *expansion)
{
    if (expansion->metric->parsed)
        return true;
    struct arena scratch = {0};
    expansion->text = arena_alloc(&scratch, MAX_FORMULA_BYTES, 1);
    const struct formula *written =
        formula_parse(&scratch, expansion->metric->formula, expansion->error);
    bool ok = written ? write_out(expansion, written) && define(expansion) : blame(expansion);
    arena_release(&scratch);
    return ok;
}

bool metrics_expand(struct arena *arena, struct metrics *metrics, struct error *error)
{
    for (size_t i = 0; i < metrics->count; i++) {
        struct expansion expansion = {
            .arena = arena, .metrics = metrics, .metric = &metrics->items[i], .error = error};
        if (!expand(&expansion))
            return false;
    }
    return true;
}
