#include "pfcount/result/case_map.h"

static void map_endings(struct arena *arena, struct case_map *map)
{
    const struct result *result = map->result;
    map->endings = ARENA_NEW(arena, struct span, result_cases(result));
    map->ending_order = ARENA_NEW(arena, size_t, result->ending_count);
    for (size_t i = 0; i < result->ending_count; i++)
        map->endings[result->endings[i].case_index].end++;
    for (size_t i = 0, first = 0; i < result_cases(result); i++) {
        size_t count = map->endings[i].end;
        map->endings[i] = (struct span){first, first};
        first += count;
    }
    for (size_t i = 0; i < result->ending_count; i++)
        map->ending_order[map->endings[result->endings[i].case_index].end++] = i;
}

struct case_map *case_map_new(struct arena *arena, const struct result *result)
{
    struct case_map *map = ARENA_NEW(arena, struct case_map, 1);
    map->result = result;
    map->names.arena = arena;
    map->named = ARENA_NEW(arena, size_t, result->case_count);
    for (size_t i = result->case_count; i-- > 0;)
        map->named[numbering_add(&map->names, key_of_text(result_case_name(arena, result, i)))] = i;
    map->rows = ARENA_NEW(arena, struct span, result_cases(result));
    for (size_t i = 0; i < result->rows.count; i++)
        span_include(&map->rows[row_case(&result->rows.items[i])], i);
    map_endings(arena, map);
    return map;
}

size_t case_map_find(const struct case_map *map, const char *name)
{
    size_t number = numbering_find(&map->names, key_of_text(name));
    return number == NO_NUMBER ? NO_NUMBER : map->named[number];
}

struct rows case_map_rows(const struct case_map *map, size_t case_index)
{
    struct span span = map->rows[case_index];
    return span.end > 0 ? (struct rows){map->result->rows.items + span.first, span.end - span.first}
                        : (struct rows){0};
}

bool case_map_is_whole(const struct case_map *map, size_t case_index)
{
    const struct result *result = map->result;
    if (result->case_count == 0)
        return true;
    for (size_t i = map->endings[case_index].first; i < map->endings[case_index].end; i++) {
        const struct ending *ending = &result->endings[map->ending_order[i]];
        if (ending->is_counted && ending->end != END_EXITED)
            return false;
    }
    return result->cases[case_index].exit_status == 0 && !result->cases[case_index].error;
}
