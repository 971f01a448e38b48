#include "pfcount/result/join.h"

#include <sys/param.h>

#include "pfcount/result/copy.h"

struct joiner {
    struct result *result;
    struct numbering kinds; /* Their numbers are those of the result's measures. */
    size_t *users;          /* For each measure, how many cases there were at its last use. */
};

struct joiner *joiner_new(struct result *result)
{
    struct joiner *joiner = ARENA_NEW(result->arena, struct joiner, 1);
    joiner->result = result;
    joiner->kinds.arena = result->arena;
    return joiner;
}

/* An event that a case counts twice is two measures. */
static struct measure *measure_for(struct joiner *joiner, struct arena *scratch,
                                   const struct measure *from)
{
    struct result *result = joiner->result;
    size_t count = result->measures.count;
    size_t kind = 0;
    size_t occurrence = 0;
    do {
        kind = numbering_add(
            &joiner->kinds,
            key_of_text(arena_printf(scratch, "%zu %d %d %u %s\n%s\n%s", occurrence++, from->hidden,
                                     measure_is_metric(from), from->levels, from->label,
                                     from->canonical ? from->canonical : "",
                                     from->filter ? from->filter : "")));
    } while (kind < count && joiner->users[kind] == result->case_count);
    if (kind == count) {
        copy_measure(result, from);
        *ARENA_PUSH(result->arena, joiner->users, count) = 0;
    }
    joiner->users[kind] = result->case_count;
    struct measure *measure = result->measures.items[kind];
    measure->steadiness = MIN(measure->steadiness, from->steadiness);
    measure->may_be_missing |= from->may_be_missing;
    return measure;
}

static bool scopes_are_same(const struct scope *a, const struct scope *b)
{
    return scopes_agree(a, b) && a->timeout == b->timeout && a->levels == b->levels;
}

void joiner_add(struct joiner *joiner, const struct case_map *from, size_t case_index)
{
    struct result *result = joiner->result;
    size_t index = result->case_count;
    struct case_result own = from->result->cases[case_index];
    own.scope = result_case_scope(from->result, case_index);
    own.scope = scopes_are_same(own.scope, &result->scope) ? NULL : own.scope;
    copy_case(result, &own);
    result->simulator.saw_threads |= own.saw_threads;

    struct arena scratch = {0};
    struct rows rows = case_map_rows(from, case_index);
    struct measure **measures = ARENA_NEW(&scratch, struct measure *, from->result->measures.count);
    for (size_t i = 0; i < rows.count; i++) {
        struct measure **measure = &measures[rows.items[i].measure->index];
        *measure = *measure ? *measure : measure_for(joiner, &scratch, rows.items[i].measure);
        copy_row(result->arena, &result->rows, &rows.items[i], *measure)->point.at[AXIS_CASE] =
            coordinate_of(index);
    }
    arena_release(&scratch);
    for (size_t i = from->endings[case_index].first; i < from->endings[case_index].end; i++) {
        struct ending *ending = ARENA_PUSH(result->arena, result->endings, result->ending_count);
        *ending = from->result->endings[from->ending_order[i]];
        ending->case_index = index;
    }
}

void joiner_finish(struct joiner *joiner)
{
    measures_bind_all(joiner->result->arena, &joiner->result->measures);
}

struct result *case_alone(struct arena *arena, const struct case_map *from, size_t case_index)
{
    const struct case_result *own = &from->result->cases[case_index];
    struct result *result = result_new(arena, from->result->atlas);
    copy_origin(result, from->result);
    result->scope = *result_case_scope(from->result, case_index);
    result->simulator.tool = own->tool;
    result->simulator.saw_threads = false;
    struct joiner *joiner = joiner_new(result);
    joiner_add(joiner, from, case_index);
    /* The threads of other cases are nothing to this one. */
    for (size_t i = 0; from->result->simulator.saw_threads && i < result->measures.count; i++)
        result->measures.items[i]->steadiness = own->saw_threads ? STEADY_NOT : STEADY_ALWAYS;
    joiner_finish(joiner);
    return result;
}
