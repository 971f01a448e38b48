#include "pfcount/report/json_row.h"

#include <math.h>

static void put_runs(struct json_writer *json, const char *key, const struct row *row)
{
    json_begin_list(json, key, JSON_FLAT);
    for (size_t i = 0; i < row->run_count; i++)
        json_put_number(json, NULL, row->runs[i]);
    json_end(json);
}

static void put_point(struct json_writer *json, const char *key, const struct result *result,
                      const struct row *row)
{
    const struct point *point = &row->point;
    json_begin_object(json, key, JSON_FLAT);
    if (result->case_count > 1 || result_has_names(result)) {
        struct arena scratch = {0};
        const struct command *command = &result->cases[row_case(row)].command;
        json_put_text(json, axes[AXIS_CASE].name, command_name(&scratch, command));
        arena_release(&scratch);
    }
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++) {
        if (!point->at[axis] || !(AXIS_BIT(axis) & PUBLIC_PLACE_AXES))
            continue;
        if (axes[axis].prefix)
            json_put_number(json, axes[axis].name, (long double)point_number(point, axis));
        else
            json_put_text(json, axes[axis].name, atlas_name(result->atlas, point->at[axis]));
    }
    json_end(json);
}

void json_put_row(struct json_writer *json, const struct result *result, const struct row *row,
                  unsigned uses)
{
    struct arena scratch = {0};
    struct fields fields;
    fields_fill(&fields, &scratch, result, row);
    if (uses & IN_LINE)
        fields_add_origin(&fields, &scratch, result, row);
    json_begin_object(json, NULL, JSON_FLAT);
    for (enum column_id id = 0; id < COLUMN_COUNT; id++) {
        const struct column *column = &columns[id];
        if (!(column->uses & uses) ||
            (column->uses & UNLESS_NULL && !fields.texts[id] && isnan(fields.numbers[id])))
            continue;
        switch (column->type) {
        case TYPE_TEXT:
            json_put_text(json, column->name, fields.texts[id]);
            break;
        case TYPE_NUMBER:
            json_put_number(json, column->name, fields.numbers[id]);
            break;
        case TYPE_FLAG:
            json_put_flag(json, column->name, fields.numbers[id] == 1);
            break;
        case TYPE_RUNS:
            put_runs(json, column->name, row);
            break;
        case TYPE_PAIRS:
            json_put_pairs(json, column->name, id == COLUMN_TAGS ? fields.tags : fields.parameters);
            break;
        case TYPE_POINT:
            put_point(json, column->name, result, row);
            break;
        }
    }
    json_end(json);
    arena_release(&scratch);
}
