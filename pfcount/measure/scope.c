#include "pfcount/measure/scope.h"

#include <string.h>

#include "base/clock.h"
#include "base/strings.h"
#include "base/text.h"
#include "libevents/event_list.h"
#include "pfcount/measure/measure.h"
#include "pfcount/symbols/symbols.h"

const char *const target_names[] = {
    [TARGET_COMMAND] = "command",
    [TARGET_CPUS] = "cpus",
    [TARGET_PROCESSES] = "processes",
    [TARGET_FILE] = "file",
};

bool triggers_any(const struct triggers *triggers)
{
    return triggers_entry(triggers) || triggers->stop;
}

const char *triggers_entry(const struct triggers *triggers)
{
    return triggers->functions.count > 0 ? triggers->functions.items[0] : triggers->start;
}

bool triggers_name_rows(const struct triggers *triggers)
{
    return triggers->functions.count > 1 ||
           (triggers->functions.count == 1 && symbol_is_pattern(triggers->functions.items[0]));
}

bool scope_picks_programs(const struct scope *scope)
{
    return scope->exec_pattern || scope->exec_exclusion;
}

bool scope_is_confined(const struct scope *scope)
{
    return triggers_any(&scope->triggers) || scope_picks_programs(scope) || scope->has_markers ||
           scope->is_controlled;
}

bool scope_has_calls(const struct scope *scope)
{
    return triggers_entry(&scope->triggers) || scope->has_markers || scope->is_controlled;
}

static const char *words_after_levels(struct arena *arena, const struct scope *scope)
{
    if (scope->is_unrecorded || scope->target == TARGET_FILE)
        return scope->saved_words;
    const struct triggers *triggers = &scope->triggers;
    const struct {
        bool holds;
        const char *words, *subject;
    } parts[] = {
        {scope->target == TARGET_CPUS && !scope->cgroups, "system-wide", ""},
        {scope->cgroups != NULL, "in cgroup ", scope->cgroups},
        {scope->first_task_only, "first task only", ""},
        {triggers->functions.count > 0, "in function ",
         strings_join(arena, triggers->functions, " or ")},
        {triggers->counts_children, "with the tasks that it starts", ""},
        {(triggers->start && !triggers->start_is_data) ||
             (triggers->stop && !triggers->stop_is_data),
         "between code triggers", ""},
        {triggers->start_is_data || triggers->stop_is_data, "between data triggers", ""},
        {scope->exec_pattern != NULL, "in programs that match ", scope->exec_pattern},
        {scope->exec_exclusion != NULL, "not in programs that match ", scope->exec_exclusion},
        {scope->has_markers, "in marked regions", ""},
        {scope->is_controlled, "under control",
         scope->starts_disabled ? ", disabled at first" : ""},
    };
    const char *words = "";
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].holds)
            words = arena_printf(arena, "%s, %s%s", words, parts[i].words, parts[i].subject);
    return words;
}

const char *scope_words(struct arena *arena, const struct scope *scope)
{
    const char *rest = words_after_levels(arena, scope);
    if (!rest || (scope->is_unrecorded && scope->levels == 0))
        return rest;
    return arena_printf(arena, "%s%s", levels_words(scope->levels ? scope->levels : LEVEL_USER),
                        rest);
}

const char *scope_full_words(struct arena *arena, const struct scope *scope)
{
    const struct triggers *triggers = &scope->triggers;
    const char *words = scope_words(arena, scope);
    struct strings parts = {0};
    strings_add(arena, &parts, words ? words : "a file");
    if (scope->target == TARGET_PROCESSES)
        strings_add(arena, &parts, "in running processes");
    if (scope->cpus.count > 0)
        strings_printf(arena, &parts, "on CPUs %s", cpu_list_text(arena, &scope->cpus));
    if (scope->pins_command)
        strings_add(arena, &parts, "pinned");
    if (triggers->start)
        strings_printf(arena, &parts, "from %s", triggers->start);
    if (triggers->stop)
        strings_printf(arena, &parts, "to %s", triggers->stop);
    if (triggers->repeat)
        strings_add(arena, &parts, "at every pass");
    if (scope->start_delay)
        strings_printf(arena, &parts, "after %g s", (double)scope->start_delay / NS_PER_SECOND);
    return strings_join(arena, parts, ", ");
}

static bool agree_in_words(const struct scope *a, const struct scope *b)
{
    struct arena scratch = {0};
    bool agree = text_agrees(words_after_levels(&scratch, a), words_after_levels(&scratch, b));
    arena_release(&scratch);
    return agree;
}

static bool has_all(struct strings names, struct strings others)
{
    for (size_t i = 0; i < others.count; i++)
        if (!strings_have(names, others.items[i]))
            return false;
    return true;
}

static bool triggers_agree(const struct triggers *a, const struct triggers *b)
{
    return has_all(a->functions, b->functions) && has_all(b->functions, a->functions) &&
           a->counts_children == b->counts_children && text_equal(a->start, b->start) &&
           text_equal(a->stop, b->stop) && a->start_is_data == b->start_is_data &&
           a->stop_is_data == b->stop_is_data && a->repeat == b->repeat;
}

bool scopes_agree(const struct scope *a, const struct scope *b)
{
    if (a->is_unrecorded || b->is_unrecorded)
        return agree_in_words(a, b);
    return a->target == b->target && cpu_lists_equal(&a->cpus, &b->cpus) &&
           text_equal(a->cgroups, b->cgroups) && a->pins_command == b->pins_command &&
           a->first_task_only == b->first_task_only && triggers_agree(&a->triggers, &b->triggers) &&
           a->start_delay == b->start_delay && text_equal(a->exec_pattern, b->exec_pattern) &&
           text_equal(a->exec_exclusion, b->exec_exclusion) && a->has_markers == b->has_markers &&
           a->is_controlled == b->is_controlled && a->starts_disabled == b->starts_disabled;
}

struct scope scope_copy(struct arena *arena, const struct scope *scope)
{
    struct scope copy = *scope;
    copy.cpus = (struct cpu_list){0};
    for (size_t i = 0; i < scope->cpus.count; i++)
        *ARENA_PUSH(arena, copy.cpus.cpus, copy.cpus.count) = scope->cpus.cpus[i];
    copy.triggers.functions = (struct strings){0};
    for (size_t i = 0; i < scope->triggers.functions.count; i++)
        strings_printf(arena, &copy.triggers.functions, "%s", scope->triggers.functions.items[i]);
    copy.cgroups = text_copy(arena, scope->cgroups);
    copy.exec_pattern = text_copy(arena, scope->exec_pattern);
    copy.exec_exclusion = text_copy(arena, scope->exec_exclusion);
    copy.triggers.start = text_copy(arena, scope->triggers.start);
    copy.triggers.stop = text_copy(arena, scope->triggers.stop);
    copy.saved_words = text_copy(arena, scope->saved_words);
    return copy;
}
