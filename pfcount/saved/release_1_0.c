#include "pfcount/saved/release_1_0.h"

#include <limits.h>
#include <string.h>

#include "base/text.h"
#include "libevents/generic.h"

struct scope scope_from_words(const char *words, const char *source)
{
    bool reads_file = text_same(source, "replay") || text_same(source, "trace");
    struct scope scope = {.target = reads_file ? TARGET_FILE : TARGET_COMMAND,
                          .is_unrecorded = !reads_file,
                          .saved_words = words};
    for (unsigned levels = LEVEL_USER; words && levels <= LEVEL_ALL; levels++) {
        if (text_begins(words, levels_words(levels))) {
            scope.levels = levels;
            scope.saved_words = words + strlen(levels_words(levels));
        }
    }
    return scope;
}

static bool take_number(const char *place, enum axis axis, struct point *point)
{
    const char *prefix = axes[axis].prefix;
    uint64_t number = 0;
    if (strncmp(place, prefix, strlen(prefix)) != 0 ||
        !text_to_u64(place + strlen(prefix), &number) || number >= INT_MAX)
        return false;
    point->at[axis] = coordinate_of(number);
    return true;
}

/* PROGRAM[PID/TID] */
static bool take_task(struct atlas *atlas, const char *place, struct point *point)
{
    struct arena scratch = {0};
    char *name = arena_strdup(&scratch, place);
    char *numbers = strrchr(name, '[');
    uint64_t pid = 0;
    uint64_t tid = 0;
    if (numbers)
        *numbers++ = '\0';
    bool is_task = numbers && text_to_u64(strsep(&numbers, "/"), &pid) && numbers &&
                   text_to_u64(strsep(&numbers, "]"), &tid) && numbers && !*numbers && pid > 0 &&
                   pid <= INT_MAX && tid <= INT_MAX;
    if (is_task)
        point->at[AXIS_TASK] = atlas_add_task(atlas, name, (pid_t)pid, (pid_t)tid);
    arena_release(&scratch);
    return is_task;
}

void point_from_place(struct atlas *atlas, const char *place, struct point *point)
{
    if (!take_number(place, AXIS_CPU, point) && !take_number(place, AXIS_RANK, point) &&
        !take_task(atlas, place, point))
        point->at[AXIS_PART] = atlas_add(atlas, place);
}

static unsigned levels_from_label(const struct measure *measure, const struct scope *scope,
                                  const char *reason)
{
    unsigned own = measure->spelling.levels;
    struct generic_event generic;
    if (generic_by_name(measure->spelling.name, &generic) &&
        (generic_is_time_or_size(&generic) || (generic.kernel_only && own != LEVEL_USER)))
        return 0;
    if (text_equal(reason, "from resource usage"))
        return LEVEL_USER | LEVEL_KERNEL;
    if (own || scope->target == TARGET_FILE)
        return own;
    return scope->levels ? scope->levels : LEVEL_USER;
}

static enum steadiness steadiness_from_label(const struct measure *measure,
                                             const struct result *result)
{
    const char *label = measure->label;
    if (!result_has_source(result, "live"))
        return STEADY_ALWAYS;
    if (text_begins(label, "mem:") || text_begins(label, "syscalls:") || text_same(label, CALLS))
        return STEADY_USUALLY;
    if (generic_event_name(measure->spelling.name) && strstr(measure->spelling.key, "-faults"))
        return STEADY_ROUGHLY;
    return measure->unit ? STEADY_NOT : steadiness_of_name(label);
}

void measure_from_label(struct measure *measure, const struct result *result, const char *reason)
{
    measure->levels = levels_from_label(measure, &result->scope, reason);
    measure->steadiness = steadiness_from_label(measure, result);
}
