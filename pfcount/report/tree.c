#include "pfcount/report/tree.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "pfcount/measure/level.h"
#include "pfcount/metric/topdown_words.h"

static const struct metric *node_named(const struct result *result, const char *name)
{
    for (size_t i = 0; name && i < result->measures.count; i++) {
        const struct metric *metric = result->measures.items[i]->metric;
        if (metric && strcmp(metric->name, name) == 0)
            return metric;
    }
    return NULL;
}

static enum topdown_area area_of(const struct result *result, const struct metric *node)
{
    for (unsigned level = node->tree.level; level > 1 && node_named(result, node->tree.parent);
         level--)
        node = node_named(result, node->tree.parent);
    return topdown_area_of(node->name);
}

/* Whether the level below it was counted exactly, and so has told what it can. */
static bool has_exact_children(const struct result *result, const struct row *row)
{
    const struct row *child = row + 1;
    return child < result->rows.items + result->rows.count && row_tree(child) &&
           text_equal(row_tree(child)->parent, row->measure->label) && child->coverage >= 1;
}

static bool can_count_by_function(const struct scope *scope)
{
    const struct triggers *triggers = &scope->triggers;
    return scope->target == TARGET_COMMAND && !(scope->levels & LEVEL_KERNEL) &&
           !scope->first_task_only && !scope->start_delay && !scope->has_markers &&
           !scope->is_controlled && !triggers_name_rows(triggers) && !triggers->start_is_data &&
           !triggers->stop_is_data;
}

static void add_options(struct arena *arena, const struct result *result, const struct row *row,
                        struct strings *words)
{
    static const char *const by_area[][2] = {
        [AREA_FRONT_END] = {"-e", "instructions,L1-icache-load-misses,iTLB-load-misses"},
        [AREA_SPECULATION] = {"-m", "branch-miss-rate"},
        [AREA_BACK_END] = {"-m", "ipc,L1-dcache-miss-rate,cache-miss-rate"},
        [AREA_OTHER] = {"-e", "context-switches,cpu-migrations"},
        [AREA_RETIRING] = {"-m", "ipc"},
    };
    const struct scope *scope = result_case_scope(result, row_case(row));
    const struct tree_place *tree = row_tree(row);
    enum topdown_area area = area_of(result, row->measure->metric);
    if (tree->has_children && !has_exact_children(result, row)) {
        strings_printf(arena, words, "--topdown=%u", tree->level + 1);
        if (result->case_count > 0 && scope->target != TARGET_PROCESSES)
            strings_add(arena, words, "--split=runs");
    } else if (area == AREA_RETIRING && can_count_by_function(scope)) {
        strings_add(arena, words, "--simulate");
        strings_add(arena, words, "--by-function");
    } else {
        strings_add(arena, words, by_area[area][0]);
        strings_add(arena, words, by_area[area][1]);
    }
}

static void add_pair(struct arena *arena, struct strings *words, const char *option,
                     const char *value)
{
    if (!value)
        return;
    strings_add(arena, words, option);
    strings_add(arena, words, value);
}

static const char *seconds(struct arena *arena, uint64_t time)
{
    return time ? arena_printf(arena, "%g", (double)time / NS_PER_SECOND) : NULL;
}

static void add_triggers(struct arena *arena, const struct triggers *triggers,
                         struct strings *words)
{
    for (size_t i = 0; i < triggers->functions.count; i++)
        add_pair(arena, words, "--function", triggers->functions.items[i]);
    add_pair(arena, words,
             triggers->start_is_data ? "--trigger-data-start-address"
                                     : "--trigger-code-start-address",
             triggers->start);
    add_pair(arena, words,
             triggers->stop_is_data ? "--trigger-data-stop-address" : "--trigger-code-stop-address",
             triggers->stop);
}

static void add_scope(struct arena *arena, const struct result *result, const struct scope *scope,
                      struct strings *words)
{
    const struct {
        bool is_on;
        const char *option;
    } flags[] = {
        {scope->levels == (LEVEL_USER | LEVEL_KERNEL), "-u"},
        {scope->levels & LEVEL_KERNEL, "-k"},
        {scope->target == TARGET_CPUS && scope->cpus.count == 0 && !scope->cgroups, "-a"},
        {scope->target == TARGET_CPUS && !rows_have(&result->rows, INNER_AXES),
         "--aggregate-results"},
        {scope->pins_command, "--pin-command"},
        {scope->first_task_only, "--no-inherit"},
        {scope->triggers.repeat, "--trigger-code-repeat"},
        {scope->triggers.counts_children, "--function-children"},
        {scope->has_markers, "--regions"},
        {scope->starts_disabled, "--start-disabled"},
    };
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (flags[i].is_on)
            strings_add(arena, words, flags[i].option);
    if (result->rows.count > 0 && level_of_point(&result->rows.items->point))
        strings_printf(arena, words, "--per-%s",
                       level_name(level_of_point(&result->rows.items->point)));
    add_pair(arena, words, "-G", scope->cgroups);
    add_pair(arena, words, "--pmu", result->model);
    add_pair(arena, words, "--cpu-list",
             scope->cpus.count > 0 ? cpu_list_text(arena, &scope->cpus) : NULL);
    add_triggers(arena, &scope->triggers, words);
    add_pair(arena, words, "--exec-pattern", scope->exec_pattern);
    add_pair(arena, words, "--exec-exclude-pattern", scope->exec_exclusion);
    add_pair(arena, words, "--control", scope->is_controlled ? "CHANNEL" : NULL);
    add_pair(arena, words, "--trigger-start-delay", seconds(arena, scope->start_delay));
    add_pair(arena, words, "-t", seconds(arena, scope->timeout));
    if (scope->target == TARGET_PROCESSES)
        add_pair(arena, words, "-p", result->subject ? result->subject : "PID");
    if (scope->target == TARGET_FILE)
        add_pair(arena, words, "--replay", result->subject ? result->subject : "LOG");
}

static const char *next_command(struct arena *arena, const struct result *result,
                                const struct row *row)
{
    struct strings words = {0};
    strings_add(arena, &words, "pfcount");
    add_options(arena, result, row, &words);
    add_scope(arena, result, result_case_scope(result, row_case(row)), &words);
    const struct command *command =
        result->case_count > 0 ? &result->cases[row_case(row)].command : NULL;
    add_pair(arena, &words, "-c", command ? command->line : NULL);
    for (size_t i = 0; command && !command->line && command->argv[i]; i++)
        strings_add(arena, &words, command->argv[i]);
    strings_add(arena, &words, NULL);
    return command_text(arena, &(struct command){.argv = words.items});
}

struct bottlenecks tree_bottlenecks(struct arena *arena, const struct result *result)
{
    struct bottlenecks found = {0};
    for (size_t i = 0; i < result->rows.count; i++) {
        const struct row *row = &result->rows.items[i];
        if (!row->is_bottleneck || row_is_interval(row))
            continue;
        size_t known = 0;
        while (known < found.count && (found.items[known].row->measure != row->measure ||
                                       row_case(found.items[known].row) != row_case(row)))
            known++;
        if (known == found.count)
            *ARENA_PUSH(arena, found.items, found.count) =
                (struct bottleneck){row, 0, next_command(arena, result, row)};
        found.items[known].places++;
    }
    return found;
}

struct strings tree_advice(struct arena *arena, const struct result *result)
{
    struct bottlenecks found = tree_bottlenecks(arena, result);
    struct strings lines = {0};
    for (size_t i = 0; i < found.count; i++) {
        const struct row *row = found.items[i].row;
        const char *place = result_place(arena, result, row);
        const char *meaning = row_tree(row)->meaning;
        const char *where =
            !place ? ""
            : found.items[i].places == 1
                ? arena_printf(arena, " at %s", place)
                : arena_printf(arena, " at %s and %zu more", place, found.items[i].places - 1);
        strings_printf(arena, &lines, "The bottleneck%s is %s%s%s", where, row->measure->label,
                       meaning ? ": " : "", meaning ? meaning : "");
        strings_printf(arena, &lines, "To look deeper: %s", found.items[i].next);
    }
    return lines;
}
