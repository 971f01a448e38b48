#include "pfcount/metric/topdown.h"

#include <string.h>
#include <sys/param.h>

#include "base/text.h"
#include "libevents/vendor/index.h"
#include "pfcount/metric/topdown_builtin.h"
#include "pfcount/metric/topdown_words.h"
#include "pfcount/metric/vendor_metric.h"

enum {
    /* No CPU has the counters for more. */
    DEEPEST_AT_ONCE = 3
};

struct tree_builder {
    struct arena *arena;
    const struct metric_setting *setting;
    struct metric_maker *maker;
    struct vendor_items nodes; /* Of one kind of core. */
    const struct vendor_item **parents;
    const char *cores, *doubt;
    unsigned depth, deepest_found;
    struct metrics *metrics;
    struct error *error;
};

static const char *name_of(const struct vendor_item *node)
{
    return node->record.fields[ITEM_NAME];
}

/* How much of the child's name is the parent's, less its "_bound"; 0 if it is not all of that. */
static size_t shared_stem(struct arena *arena, const char *parent, const char *child)
{
    const char *ending = strstr(parent, "_bound");
    size_t stem = ending ? (size_t)(ending - parent) : strlen(parent);
    /* Arm's frontend_cache_l1i_bound is a part of frontend_mem_cache_bound. */
    const char *cache = strstr(child, "end_cache_");
    if (cache)
        child = arena_printf(arena, "%.*send_mem%s", (int)(cache - child), child,
                             cache + strlen("end"));
    return strncmp(parent, child, stem) == 0 && child[stem] == '_' && !text_same(parent, child)
               ? stem
               : 0;
}

/* Intel and AMD name it in a group. Arm's and Ampere's names begin with their parent's. */
static const struct vendor_item *parent_of(const struct tree_builder *builder,
                                           const struct vendor_item *node)
{
    struct arena *arena = builder->arena;
    struct strings groups = vendor_metric_groups(arena, &node->record);
    const struct vendor_item *best = NULL;
    size_t longest = 0;
    unsigned level = vendor_metric_level(&node->record);
    for (size_t i = 0; level > 1 && i < builder->nodes.count; i++) {
        const struct vendor_item *other = &builder->nodes.items[i];
        if (other == node ||
            (level != TREE_BY_NAME && vendor_metric_level(&other->record) != level - 1))
            continue;
        if (strings_find(groups, arena_printf(arena, "%s_group", name_of(other))))
            return other;
        size_t stem = shared_stem(arena, name_of(other), name_of(node));
        best = stem > longest ? other : best;
        longest = MAX(longest, stem);
    }
    return best;
}

static bool has_children(const struct tree_builder *builder, const struct vendor_item *node)
{
    for (size_t i = 0; i < builder->nodes.count; i++)
        if (builder->parents[i] == node)
            return true;
    return false;
}

static bool add_branch(struct tree_builder *builder, struct vendor_item *node, unsigned level,
                       const char *parent)
{
    struct metrics *metrics = builder->metrics;
    size_t first = metrics->count;
    if (!*node->record.fields[ITEM_SCALE])
        node->record.fields[ITEM_SCALE] = "100%";
    if (!vendor_metric_add(builder->maker, node, metrics, builder->error)) {
        metrics->count = first;
        if (level > 1)
            notes_add(builder->setting->notes, "left out %s: %s", name_of(node),
                      builder->error->cause);
        return level > 1 || error_context(builder->error, "--topdown: %s", name_of(node));
    }
    struct metric *metric = &metrics->items[first];
    metric->doubt = metric->doubt ? metric->doubt : builder->doubt;
    metric->is_percentage = true;
    metric->tree =
        (struct tree_place){level, parent, builder->cores,
                            topdown_meaning(builder->arena, name_of(node), metric->description),
                            has_children(builder, node)};
    builder->deepest_found = MAX(builder->deepest_found, level);
    const char *name = metric->name;
    for (size_t i = 0; level < builder->depth && i < builder->nodes.count; i++)
        if (builder->parents[i] == node)
            add_branch(builder, &builder->nodes.items[i], level + 1, name);
    return true;
}

static bool add_tree(struct tree_builder *builder)
{
    struct vendor_items nodes = builder->nodes;
    builder->parents = ARENA_NEW(builder->arena, const struct vendor_item *, nodes.count);
    for (size_t i = 0; i < nodes.count; i++)
        builder->parents[i] = parent_of(builder, &nodes.items[i]);
    for (enum topdown_area area = 0; area <= AREA_RETIRING; area++)
        for (size_t i = 0; i < nodes.count; i++)
            if (vendor_metric_level(&nodes.items[i].record) == 1 &&
                topdown_area_of(name_of(&nodes.items[i])) == area &&
                !add_branch(builder, &nodes.items[i], 1, NULL))
                return false;
    return true;
}

/* Empty unless the table has a level 1 for the core. */
static struct vendor_items nodes_in_table(struct arena *arena, struct vendor_items all,
                                          const struct core_kind *kind)
{
    struct vendor_items nodes = {0};
    bool has_first_level = false;
    for (size_t i = 0; i < all.count; i++) {
        unsigned level = vendor_metric_level(&all.items[i].record);
        if (all.items[i].kind != kind || level == 0)
            continue;
        *ARENA_PUSH(arena, nodes.items, nodes.count) = all.items[i];
        has_first_level |= level == 1;
    }
    return has_first_level ? nodes : (struct vendor_items){0};
}

/* A node that -m names as well is shown in the tree. */
static void drop_named_twice(struct metrics *metrics)
{
    size_t kept = 0;
    for (size_t i = 0; i < metrics->count; i++)
        if (metrics_find(metrics, metrics->items[i].name) == &metrics->items[i] ||
            !metrics->items[i].vendor_formula)
            metrics->items[kept++] = metrics->items[i];
    metrics->count = kept;
}

static bool refuse(const struct metric_setting *setting, const struct chip *chip,
                   struct error *error)
{
    if (!chip) {
        error_set(error, "--topdown needs a vendor's table, and %s is not one",
                  setting->model->name);
        return error_remedy(
            error, "give --pmu a table's name, such as sapphirerapids; pfcount -I lists them");
    }
    if (!chip->foreign && chip->kinds->is_on_paper) {
        error_set(error, "--topdown needs a PMU (hardware counters), and this machine has none");
        return error_remedy(error, "turn on the hypervisor's virtual PMU, or see where the "
                                   "instructions go with --simulate --by-function");
    }
    error_set(error, "--topdown: %s has no events for it",
              chip->foreign ? chip->foreign : "this CPU's PMU");
    return error_remedy(
        error, "it takes an Intel core, AMD's Zen 4 or later, or an Arm core that "
               "counts slots; -m ipc,branch-miss-rate,cache-miss-rate tells some of the same");
}

bool topdown_add(struct arena *arena, const struct metric_setting *setting, unsigned level,
                 struct metrics *metrics, struct error *error)
{
    const struct chip *chip = chip_of(setting->model);
    if (!chip || (!chip->foreign && chip->kinds->is_on_paper && !setting->is_replayed))
        return index_is_sound(error) && refuse(setting, chip, error);
    struct tree_builder builder = {arena,
                                   setting,
                                   metric_maker_new(arena, setting),
                                   .depth = level,
                                   .metrics = metrics,
                                   .error = error};
    if (level == 0)
        builder.depth = setting->is_replayed ? MOST_TREE_LEVELS : DEEPEST_AT_ONCE;
    struct vendor_items all = vendor_metrics(arena, chip, NULL);
    bool is_built_in = false;
    for (const struct core_kind *kind = chip->kinds; kind < chip->kinds + chip->kind_count;
         kind++) {
        if (setting_excludes(setting, kind))
            continue;
        builder.cores = chip->kind_count > 1 ? kind->device : NULL;
        builder.doubt = NULL;
        builder.nodes = nodes_in_table(arena, all, kind);
        is_built_in |= builder.nodes.count == 0;
        if (builder.nodes.count == 0)
            builder.nodes = topdown_built_in(arena, chip, kind, &builder.doubt);
        if (builder.nodes.count == 0 && builder.cores)
            notes_add(setting->notes,
                      "--topdown leaves out the time on %s, which has no events for it",
                      kind->device);
        if (!add_tree(&builder))
            return false;
    }
    drop_named_twice(metrics);
    if (builder.deepest_found == 0)
        return index_is_sound(error) && refuse(setting, chip, error);
    if (builder.deepest_found < level)
        notes_add(setting->notes, "--topdown has only %u level%s here%s", builder.deepest_found,
                  text_plural(builder.deepest_found),
                  is_built_in ? "; for more, " IMPORT_REMEDY : "");
    return index_is_sound(error);
}
