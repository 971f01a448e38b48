#include "pfcount/metric/link.h"

#include <string.h>

#include "base/limits.h"
#include "pfcount/metric/formula.h"

struct linker {
    struct arena *arena;
    struct metrics *metrics;
    struct error *error;
};

static bool blame(const struct linker *linker, const struct metric *metric)
{
    if (strcmp(metric->origin, "-m") == 0)
        return error_context(linker->error, "metric %s", metric->name);
    return error_context(linker->error, "%s: metric %s", metric->origin, metric->name);
}

static bool check_use(const struct linker *linker, const struct metric *used, unsigned depth)
{
    bool is_being_linked = used->parsed && used->node_count == 0;
    if (is_being_linked) {
        error_set(linker->error, "using %s makes it depend on itself", used->name);
        return error_remedy(linker->error, "if you mean an event, write {%s}", used->name);
    }
    return depth < MAX_FORMULA_DEPTH ||
           error_set(linker->error, "metrics nest deeper than the limit of %d", MAX_FORMULA_DEPTH);
}

static bool link_metric(const struct linker *linker, struct metric *metric, unsigned depth)
{
    if (metric->parsed)
        return true;
    const struct formula *formula = formula_parse(linker->arena, metric->formula, linker->error);
    if (!formula)
        return blame(linker, metric);
    metric->parsed = formula;
    metric->uses = ARENA_NEW(linker->arena, const struct metric *, formula->name_count);
    for (size_t i = 0; i < formula->name_count; i++) {
        const struct formula_name *name = &formula->names[i];
        struct metric *used = name->is_braced ? NULL : metrics_find(linker->metrics, name->text);
        if (!used)
            continue;
        if (!check_use(linker, used, depth))
            return blame(linker, metric);
        if (!link_metric(linker, used, depth + 1))
            return false;
        metric->uses[i] = used;
        metric->note = metric->note ? metric->note : used->note;
        metric->model = metric->model ? metric->model : used->model;
        metric->doubt = metric->doubt ? metric->doubt : used->doubt;
        metric->is_of_machine |= used->is_of_machine;
    }
    metric_complete(linker->arena, metric);
    return metric_check_size(metric, linker->error) || blame(linker, metric);
}

bool metrics_link(struct arena *arena, struct metrics *metrics, struct error *error)
{
    struct linker linker = {arena, metrics, error};
    for (size_t i = 0; i < metrics->count; i++)
        if (!link_metric(&linker, &metrics->items[i], 0))
            return false;
    return true;
}
