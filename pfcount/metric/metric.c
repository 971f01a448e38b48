#include "pfcount/metric/metric.h"

#include <ctype.h>
#include <string.h>

#include "libevents/event.h"
#include "pfcount/metric/formula.h"

bool metric_define(struct arena *arena, const char *name, const char *formula,
                   struct metric *metric, struct error *error)
{
    metric->name = name;
    metric->formula = formula;
    metric->parsed = formula_parse(arena, formula, error);
    if (!metric->parsed)
        return error_context(error, "metric %s", name);
    metric->inputs = metric->parsed->names;
    metric->input_count = metric->parsed->name_count;
    return true;
}

long double metric_evaluate(const struct metric *metric, const long double *inputs)
{
    return formula_evaluate(metric->parsed, inputs);
}

/* A unit mask is joined to its event by any of these three. */
static int folded(char letter)
{
    return letter == '.' || letter == ':' ? '_' : tolower((unsigned char)letter);
}

static bool same_spelling(const char *a, const char *b)
{
    while (*a && folded(*a) == folded(*b)) {
        a++;
        b++;
    }
    return *a == *b;
}

static const char *main_name(struct arena *arena, const char *name, unsigned *levels)
{
    if (strchr(name, ':'))
        name = event_name_without_levels(arena, name, levels);
    const char *generic = generic_event_name(name);
    return generic ? generic : name;
}

bool metric_input_matches(const char *input, const char *event_name)
{
    if (same_spelling(input, event_name))
        return true;
    struct arena scratch = {0};
    unsigned input_levels = 0;
    unsigned event_levels = 0;
    bool same = same_spelling(main_name(&scratch, input, &input_levels),
                              main_name(&scratch, event_name, &event_levels));
    arena_release(&scratch);
    return same && input_levels == event_levels;
}
