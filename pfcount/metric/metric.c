#include "pfcount/metric/metric.h"

#include <string.h>
#include <sys/param.h>

#include "base/limits.h"
#include "base/numbering.h"
#include "base/text.h"
#include "libevents/spelling.h"
#include "pfcount/metric/formula.h"

/* A walk over the graph beneath one metric. */
struct graph_walk {
    struct arena *arena;
    struct metric *root;
    struct numbering events;   /* By their spellings, in the order of root->inputs. */
    struct numbering formulas; /* By their addresses, in the order of root->nodes. */
};

struct metric *metrics_find(const struct metrics *metrics, const char *name)
{
    for (size_t i = metrics->count; i-- > 0;)
        if (text_same(metrics->items[i].name, name))
            return &metrics->items[i];
    return NULL;
}

bool metrics_check_count(size_t count, struct error *error)
{
    return count <= MAX_METRICS ||
           error_set(error, "there are more metrics than the limit of %d", MAX_METRICS);
}

static size_t input_slot(struct graph_walk *walk, const char *name)
{
    struct arena *scratch = walk->events.arena;
    struct spelling spelling = spelling_of(scratch, name);
    const char *key = arena_printf(scratch, "%u %s", spelling.levels, spelling.key);
    size_t slot = numbering_add(&walk->events, key_of_text(key));
    if (slot == walk->root->inputs.count)
        strings_add(walk->arena, &walk->root->inputs, name);
    return slot;
}

/* Until the inputs are all known, a node's slot counts down from the highest number. */
static size_t add_node(struct graph_walk *walk, const struct metric *metric)
{
    const struct formula *formula = metric->parsed;
    uintptr_t address = (uintptr_t)formula;
    size_t known = numbering_find(&walk->formulas, KEY_OF(address));
    if (known != NO_NUMBER)
        return ~known;
    size_t *slots = ARENA_NEW(walk->arena, size_t, formula->name_count);
    for (size_t i = 0; i < formula->name_count; i++)
        slots[i] = metric->uses[i] ? add_node(walk, metric->uses[i])
                                   : input_slot(walk, formula->names[i].text);
    *ARENA_PUSH(walk->arena, walk->root->nodes, walk->root->node_count) =
        (struct metric_node){formula, slots};
    return ~numbering_add(&walk->formulas, KEY_OF(address));
}

static const struct metric *metric_of_step(const struct metric *metric, size_t step)
{
    const struct formula_step *at = &metric->parsed->steps[step];
    return at->operation == OP_NAME ? metric->uses[at->name] : NULL;
}

static void size_up(struct metric *metric)
{
    metric->written_length = strlen(metric->formula);
    metric->written_depth = metric->parsed->depth;
    for (size_t i = 0; i < metric->parsed->step_count; i++) {
        const struct formula_step *step = &metric->parsed->steps[i];
        const struct metric *used = metric_of_step(metric, i);
        if (!used)
            continue;
        metric->written_length += used->written_length + strlen("()") - step->length;
        metric->written_depth = MAX(metric->written_depth, step->depth + 1 + used->written_depth);
    }
}

void metric_complete(struct arena *arena, struct metric *metric)
{
    struct arena scratch = {0};
    add_node(&(struct graph_walk){arena, metric, {.arena = &scratch}, {.arena = &scratch}}, metric);
    arena_release(&scratch);
    for (struct metric_node *node = metric->nodes; node < metric->nodes + metric->node_count;
         node++)
        for (size_t *slot = node->slots; slot < node->slots + node->formula->name_count; slot++)
            if (*slot >= metric->inputs.count)
                *slot = metric->inputs.count + ~*slot;
    size_up(metric);
}

bool metric_define(struct arena *arena, const char *name, const char *formula,
                   struct metric *metric, struct error *error)
{
    metric->name = name;
    metric->formula = formula;
    metric->parsed = formula_parse(arena, formula, error);
    if (!metric->parsed)
        return name && error_context(error, "metric %s", name);
    metric->uses = ARENA_NEW(arena, const struct metric *, metric->parsed->name_count);
    metric_complete(arena, metric);
    return true;
}

bool metric_check_size(const struct metric *metric, struct error *error)
{
    if (metric->written_length > MAX_FORMULA_BYTES)
        return error_set(
            error,
            "with the metrics that it uses, the formula is longer than the limit of %d bytes",
            MAX_FORMULA_BYTES);
    return metric->written_depth <= MAX_FORMULA_DEPTH ||
           error_set(error,
                     "with the metrics that it uses, the brackets nest deeper than the limit of %d",
                     MAX_FORMULA_DEPTH);
}

void metric_relabel(struct arena *arena, struct metric *metric, const char *input,
                    const char *label)
{
    struct strings inputs = {0};
    struct spelling old = spelling_of(arena, input);
    for (size_t i = 0; i < metric->inputs.count; i++) {
        struct spelling each = spelling_of(arena, metric->inputs.items[i]);
        strings_add(arena, &inputs, spellings_match(&each, &old) ? label : metric->inputs.items[i]);
    }
    metric->inputs = inputs;
    metric->is_relabelled = true;
    if (!metric->threshold)
        return;
    struct metric *threshold = ARENA_NEW(arena, struct metric, 1);
    *threshold = *metric->threshold;
    metric_relabel(arena, threshold, input, label);
    metric->threshold = threshold;
}

static char *write_out(const struct metric *metric, char *end)
{
    size_t copied = 0;
    for (size_t i = 0; i < metric->parsed->step_count; i++) {
        const struct formula_step *step = &metric->parsed->steps[i];
        if (!metric_of_step(metric, i))
            continue;
        end = mempcpy(end, metric->formula + copied, step->offset - copied);
        /* A vendor's event is a metric of one step, which brackets would only clutter. */
        const struct metric *used = metric_of_step(metric, i);
        bool is_bare = !used->name && used->parsed->step_count == 1;
        end = stpcpy(write_out(used, stpcpy(end, is_bare ? "" : "(")), is_bare ? "" : ")");
        copied = step->offset + step->length;
    }
    return stpcpy(end, metric->formula + copied);
}

const char *metric_written_out(struct arena *arena, const struct metric *metric)
{
    char *text = arena_alloc(arena, metric->written_length + 1, 1);
    write_out(metric, text);
    return text;
}

struct metric *metric_flatten(struct arena *arena, const struct metric *metric)
{
    struct metric *flat = ARENA_NEW(arena, struct metric, 1);
    const struct tree_place *tree = &metric->tree;
    struct error unused;
    *flat = (struct metric){
        .unit = text_copy(arena, metric->unit),
        .is_share = metric->is_share,
        .threshold = metric->threshold ? metric_flatten(arena, metric->threshold) : NULL,
        .doubt = text_copy(arena, metric->doubt),
        .is_percentage = metric->is_percentage,
        .is_of_machine = metric->is_of_machine,
        .tree = {tree->level, text_copy(arena, tree->parent), text_copy(arena, tree->cores),
                 text_copy(arena, tree->meaning), tree->has_children},
        .is_relabelled = metric->is_relabelled,
    };
    metric_define(arena, text_copy(arena, metric->name), metric_written_out(arena, metric), flat,
                  &unused);
    for (size_t i = 0; metric->is_relabelled && i < MIN(flat->inputs.count, metric->inputs.count);
         i++)
        flat->inputs.items[i] = arena_strdup(arena, metric->inputs.items[i]);
    return flat;
}

long double *metric_new_values(struct arena *arena, const struct metric *metric)
{
    return ARENA_NEW(arena, long double, metric->inputs.count + metric->node_count);
}

long double metric_evaluate(const struct metric *metric, long double *values)
{
    long double *value = values + metric->inputs.count;
    for (size_t i = 0; i < metric->node_count; i++)
        *value++ = formula_evaluate(metric->nodes[i].formula, metric->nodes[i].slots, values);
    return value[-1];
}
