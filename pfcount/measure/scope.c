#include "pfcount/measure/scope.h"

#include <string.h>

#include "base/clock.h"
#include "base/strings.h"
#include "base/text.h"
#include "libevents/event_list.h"
#include "pfcount/measure/measure.h"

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
    return triggers->function ? triggers->function : triggers->start;
}

static const char *words_after_levels(struct arena *arena, const struct scope *scope)
{
    if (scope->is_unrecorded || scope->target == TARGET_FILE)
        return scope->saved_words;
    const struct triggers *triggers = &scope->triggers;
    return arena_printf(arena, "%s%s%s%s%s", scope->target == TARGET_CPUS ? ", system-wide" : "",
                        scope->first_task_only ? ", first task only" : "",
                        triggers->function ? ", in function " : "",
                        triggers->function ? triggers->function : "",
                        triggers->start || triggers->stop ? ", between code triggers" : "");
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

static bool triggers_agree(const struct triggers *a, const struct triggers *b)
{
    return text_equal(a->function, b->function) && text_equal(a->start, b->start) &&
           text_equal(a->stop, b->stop) && a->repeat == b->repeat;
}

bool scopes_agree(const struct scope *a, const struct scope *b)
{
    if (a->is_unrecorded || b->is_unrecorded)
        return agree_in_words(a, b);
    return a->target == b->target && cpu_lists_equal(&a->cpus, &b->cpus) &&
           a->pins_command == b->pins_command && a->first_task_only == b->first_task_only &&
           triggers_agree(&a->triggers, &b->triggers) && a->start_delay == b->start_delay;
}

struct scope scope_copy(struct arena *arena, const struct scope *scope)
{
    struct scope copy = *scope;
    copy.cpus = (struct cpu_list){0};
    for (size_t i = 0; i < scope->cpus.count; i++)
        *ARENA_PUSH(arena, copy.cpus.cpus, copy.cpus.count) = scope->cpus.cpus[i];
    copy.triggers.function = text_copy(arena, scope->triggers.function);
    copy.triggers.start = text_copy(arena, scope->triggers.start);
    copy.triggers.stop = text_copy(arena, scope->triggers.stop);
    copy.saved_words = text_copy(arena, scope->saved_words);
    return copy;
}
