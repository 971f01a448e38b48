#include "pfcount/history/history.h"

#include <math.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/text.h"
#include "pfcount/history/steps.h"
#include "pfcount/result/case_map.h"
#include "pfcount/result/runs.h"

struct history *history_new(struct arena *arena)
{
    struct history *history = ARENA_NEW(arena, struct history, 1);
    history->arena = history->course_keys.arena = history->condition_keys.arena =
        history->names.arena = arena;
    return history;
}

/* One copy of each, so that pointers can be keys. */
static const char *lasting(struct history *history, const char *text)
{
    if (!text)
        return NULL;
    size_t number = numbering_add(&history->names, key_of_text(text));
    return history->names.keys[number].bytes;
}

static struct history_conditions conditions_of_case(struct history *history,
                                                    const struct result *result, size_t index)
{
    struct arena *scratch = result->arena;
    const struct scope *scope = result_case_scope(result, index);
    struct simulator simulator = result->simulator;
    simulator.tool = index < result->case_count ? result->cases[index].tool : simulator.tool;
    bool shows_cpu = scope->target != TARGET_FILE && !simulator.is_reproducible;
    struct history_conditions conditions = {{
        [CONDITION_COMMAND] = index < result->case_count
                                  ? command_text(scratch, &result->cases[index].command)
                                  : NULL,
        [CONDITION_SCOPE] = scope->is_unrecorded ? NULL : scope_full_words(scratch, scope),
        [CONDITION_CPU] = shows_cpu ? result->host.cpu : NULL,
        [CONDITION_SIMULATOR] = simulator_words(scratch, &simulator),
        [CONDITION_VALGRIND] = simulator.valgrind,
        [CONDITION_ENVIRONMENT] = simulator.environment_digest,
    }};
    for (size_t i = 0; i < CONDITION_COUNT; i++)
        conditions.texts[i] = lasting(history, conditions.texts[i]);
    return conditions;
}

static uint32_t number_conditions(struct history *history, struct history_conditions conditions,
                                  const struct measure *measure)
{
    conditions.texts[CONDITION_LEVELS] = measure->levels ? levels_words(measure->levels) : NULL;
    conditions.texts[CONDITION_FORMULA] =
        lasting(history, measure->metric ? measure->metric->formula : NULL);
    size_t known = history->condition_keys.count;
    size_t number = numbering_add(&history->condition_keys, KEY_OF(conditions));
    if (number == known)
        *ARENA_PUSH(history->arena, history->conditions, known) = conditions;
    return (uint32_t)number;
}

static struct course *course_for(struct history *history, const struct result *result,
                                 const char *name, const struct row *row)
{
    const char *key[] = {name, lasting(history, result_place(result->arena, result, row)),
                         lasting(history, measure_title(result->arena, row->measure)),
                         lasting(history, row->measure->unit), lasting(history, result->source)};
    size_t number = numbering_add(&history->course_keys, KEY_OF(key));
    if (number == history->course_count)
        *ARENA_PUSH(history->arena, history->courses, history->course_count) = (struct course){
            key[0],           key[1], key[2], key[3], key[4], measure_is_metric(row->measure),
            .is_steady = true};
    return &history->courses[number];
}

static bool is_steady(const struct result *result, const struct row *row)
{
    if (result->simulator.tool != SIMULATOR_NONE && result->case_count > 0)
        return !result->cases[row_case(row)].saw_threads;
    return row->measure->steadiness == STEADY_ALWAYS;
}

static void add_case(struct history *history, const struct case_map *map, size_t index,
                     const char *name)
{
    const struct result *result = map->result;
    struct history_conditions conditions = conditions_of_case(history, result, index);
    struct rows rows = case_map_rows(map, index);
    bool is_whole = case_map_is_whole(map, index);
    for (size_t i = 0; i < rows.count; i++) {
        const struct row *row = &rows.items[i];
        if (!row_is_whole(row) || isnan(row->value) || !measure_is_worth_showing(row->measure))
            continue;
        struct course *course = course_for(history, result, name, row);
        uint32_t entry = (uint32_t)history->entry_count;
        if (course->point_count > 0 && course->points[course->point_count - 1].entry == entry)
            continue;
        course->is_steady &= is_steady(result, row);
        history->point_count++;
        *ARENA_PUSH(history->arena, course->points, course->point_count) =
            (struct history_point){(double)row->value,
                                   (float)(runs_noise(row) * fabsl(row->value)),
                                   entry,
                                   number_conditions(history, conditions, row->measure),
                                   (unsigned char)row->quality,
                                   !is_whole || row->quality == QUALITY_PARTIAL};
    }
}

static bool check_limit(size_t count, int limit, const char *things, struct error *error)
{
    if (count <= (size_t)limit)
        return true;
    error_set(error, "the history is past the limit of %d %s", limit, things);
    return error_remedy(error,
                        "give fewer results, pick cases with --only, or use --aggregate-results");
}

static bool check_size(const struct history *history, struct error *error)
{
    return check_limit(history->entry_count + history->left_out, MAX_HISTORY_RESULTS, "results",
                       error) &&
           check_limit(history->course_count, MAX_HISTORY_COURSES, "courses", error) &&
           check_limit(history->point_count, MAX_HISTORY_POINTS, "counts", error);
}

bool history_add(struct history *history, const struct result *result, const char *origin,
                 const struct case_choice *choice, struct error *error)
{
    const struct case_map *map = case_map_new(result->arena, result);
    for (size_t i = 0; i < result_cases(result); i++) {
        const char *name = result_case_name(result->arena, result, i);
        if (choice_takes(choice, name))
            add_case(history, map, i, lasting(history, name));
    }
    *ARENA_PUSH(history->arena, history->entries, history->entry_count) =
        (struct history_entry){result->date, arena_strdup(history->arena, origin),
                               pairs_copy(history->arena, result->tags)};
    return check_size(history, error);
}

bool history_leave_out(struct history *history, struct error *error)
{
    history->left_out++;
    return check_size(history, error);
}

static int by_date(const void *left, const void *right, void *context)
{
    const struct history_entry *entries = context;
    size_t a = *(const size_t *)left;
    size_t b = *(const size_t *)right;
    return entries[a].date != entries[b].date ? ORDER_OF(entries[a].date, entries[b].date)
                                              : ORDER_OF(a, b);
}

static int by_entry(const void *left, const void *right)
{
    return ORDER_OF(((const struct history_point *)left)->entry,
                    ((const struct history_point *)right)->entry);
}

static void sort_by_date(struct history *history)
{
    size_t count = history->entry_count;
    size_t *order = ARENA_NEW(history->arena, size_t, count);
    uint32_t *new_numbers = ARENA_NEW(history->arena, uint32_t, count);
    struct history_entry *sorted = ARENA_NEW(history->arena, struct history_entry, count);
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, by_date, history->entries);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = history->entries[order[i]];
        new_numbers[order[i]] = (uint32_t)i;
    }
    history->entries = sorted;
    for (size_t number = 0; number < history->course_count; number++) {
        struct course *course = &history->courses[number];
        for (size_t i = 0; i < course->point_count; i++)
            course->points[i].entry = new_numbers[course->points[i].entry];
        qsort(course->points, course->point_count, sizeof *course->points, by_entry);
    }
}

/* A step that came with one of these may say nothing of the program. */
static void remark_on_conditions(const struct history *history, const struct course *course,
                                 struct history_step *step)
{
    static const char *const names[CONDITION_COUNT] = {
        "command", "scope", "levels", "formula", "CPU", "simulator", "Valgrind", "environment"};
    size_t last = step->point - 1;
    while (course->points[last].is_flawed)
        last--;
    const struct history_conditions *before = &history->conditions[course->points[last].conditions];
    const struct history_conditions *after =
        &history->conditions[course->points[step->point].conditions];
    struct strings changed = {0};
    for (size_t i = 0; i < CONDITION_COUNT; i++)
        if (!text_agrees(before->texts[i], after->texts[i]))
            strings_add(history->arena, &changed, names[i]);
    if (changed.count > 0)
        step->remark = arena_printf(history->arena, "the %s changed too",
                                    strings_join(history->arena, changed, " and the "));
}

void history_finish(struct history *history, struct notes *notes)
{
    bool are_dated = true;
    bool are_sorted = true;
    for (size_t i = 0; i < history->entry_count; i++) {
        are_dated &= history->entries[i].date != 0;
        are_sorted &= i == 0 || history->entries[i - 1].date <= history->entries[i].date;
    }
    if (!are_dated)
        notes_add(notes, "some results have no date, so all are taken in the order given");
    else if (!are_sorted)
        sort_by_date(history);
    for (size_t number = 0; number < history->course_count; number++) {
        struct course *course = &history->courses[number];
        if (!steps_find(history->arena, course))
            notes_add(notes, "a count that varies needs %d results to show a step",
                      FEWEST_VARYING_RESULTS);
        for (size_t i = 0; i < course->step_count; i++)
            remark_on_conditions(history, course, &course->steps[i]);
    }
}

double history_rise(const struct history_step *step)
{
    return (step->after - step->before) / fabs(step->before);
}
