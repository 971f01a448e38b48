/* Bencher Metric Format: for each benchmark and measure, a value with its least and greatest. */
#include <math.h>

#include "pfcount/report/format.h"
#include "pfcount/result/case_map.h"

static bool is_wanted(const struct row *row)
{
    return row_is_whole(row) && measure_is_worth_showing(row->measure);
}

/* The format has no marks, so a count that is known to be short must stay out. */
static bool is_sound(const struct case_map *map, const struct row *row)
{
    return isfinite(row->value) && row->quality != QUALITY_PARTIAL &&
           case_map_is_whole(map, row_case(row));
}

static void note_omissions(const struct report *report)
{
    const struct result *result = report->result;
    struct arena scratch = {0};
    const struct case_map *map = case_map_new(&scratch, result);
    for (size_t i = 0; i < result->rows.count; i++) {
        const struct row *row = &result->rows.items[i];
        if (!is_wanted(row) || row->measure->hidden)
            continue;
        if (!is_sound(map, row))
            notes_add(result->notes, "bmf has no marks, so it leaves out the counts that are "
                                     "partial, missing, or of runs that failed");
        else if (row->quality != QUALITY_EXACT && row->quality != QUALITY_SIMULATED)
            notes_add(result->notes, "bmf cannot say that %s is %s", row->measure->label,
                      quality_names[row->quality]);
    }
    arena_release(&scratch);
}

/* JSON's readers keep only one member of a name. */
static const char *unique_key(struct numbering *used, const char *name)
{
    const char *key = name;
    for (size_t turn = 2; numbering_find(used, key_of_text(key)) != NO_NUMBER; turn++)
        key = arena_printf(used->arena, "%s #%zu", name, turn);
    numbering_add(used, key_of_text(key));
    return key;
}

static void print_all(const struct writer *writer)
{
    const struct result *result = writer->result;
    struct json_writer *json = writer->json;
    struct arena *arena = writer->scratch;
    const struct case_map *map = case_map_new(arena, result);
    struct numbering benchmarks = {.arena = arena};
    struct numbering measures = {.arena = arena};
    const struct row *last = NULL;
    json_begin_object(json, NULL, JSON_TALL);
    for (size_t i = 0; i < result->rows.count; i++) {
        const struct row *row = &result->rows.items[i];
        if (!is_wanted(row) || !is_sound(map, row))
            continue;
        if (!last || !points_agree(&row->point, &last->point, ALL_AXES)) {
            const char *name = result_case_name(arena, result, row_case(row));
            const char *place = result_place(arena, result, row);
            if (last)
                json_end(json);
            json_begin_object(
                json,
                unique_key(&benchmarks, place ? arena_printf(arena, "%s / %s", name, place) : name),
                JSON_TALL);
            measures = (struct numbering){.arena = arena};
        }
        last = row;
        json_begin_object(json, unique_key(&measures, measure_title(arena, row->measure)),
                          JSON_FLAT);
        json_put_number(json, "value", row->value);
        if (row->run_count > 1) {
            json_put_number(json, "lower_value", row->min);
            json_put_number(json, "upper_value", row->max);
        }
        json_end(json);
    }
    if (last)
        json_end(json);
    json_end(json);
}

const struct format_ops bmf_format = {.end = print_all, .note_omissions = note_omissions};
