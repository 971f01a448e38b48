/* Events as columns, and a line for each interval, place or case. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "pfcount/report/escape.h"
#include "pfcount/report/format.h"
#include "pfcount/report/number.h"
#include "pfcount/report/table_layout.h"
#include "pfcount/result/runs.h"

enum {
    USUAL_HEIGHT = 24,
    FEWEST_WITH_STEM = 4,
    SHORTEST_STEM = 8,
};

static const char marks[QUALITY_PARTIAL + 1] = {
    [QUALITY_EXACT] = ' ',     [QUALITY_SCALED] = '~',      [QUALITY_EXTRAPOLATED] = '^',
    [QUALITY_SIMULATED] = '*', [QUALITY_APPROXIMATE] = '?', [QUALITY_PARTIAL] = '!'};

/* What lasts from one interval to the next, so that the columns stay where they are. */
struct tableau {
    struct table_layout layout;
    size_t *column_of; /* For each measure, or NO_NUMBER. */
    const char *stem;  /* What the titles of many tracepoints begin with, or NULL. */
    size_t lines_since_header;
    unsigned explained; /* A bit for each quality that has had its legend since then. */
};

static const char *stem_of(const struct result *result)
{
    const char *first = NULL;
    size_t length = SIZE_MAX;
    size_t count = 0;
    for (size_t i = 0; i < result->measures.count; i++) {
        const char *label = result->measures.items[i]->label;
        size_t same = 0;
        if (strcspn(label, ":") + 3 >= strlen(label))
            continue;
        first = first ? first : label;
        while (same < length && label[same] && label[same] == first[same])
            same++;
        length = same;
        count++;
    }
    while (first && length > 0 && !strchr(":_", first[length - 1]))
        length--;
    return count >= FEWEST_WITH_STEM && length >= SHORTEST_STEM
               ? arena_strndup(result->arena, first, length)
               : NULL;
}

static const char *title_of(struct arena *arena, const struct tableau *tableau,
                            const struct measure *measure)
{
    const char *title = measure_title(arena, measure);
    if (tableau->stem && text_begins(title, tableau->stem))
        title = arena_printf(arena, "+%s", title + strlen(tableau->stem));
    return escape_plain(arena, title);
}

static struct tableau *tableau_of(const struct writer *writer)
{
    const struct result *result = writer->result;
    struct tableau **tableau = &writer->report->tableau;
    if (*tableau) {
        (*tableau)->layout.room = writer->report->width;
        return *tableau;
    }
    *tableau = ARENA_NEW(result->arena, struct tableau, 1);
    (*tableau)->layout = (struct table_layout){result->arena, .room = writer->report->width};
    (*tableau)->stem = stem_of(result);
    (*tableau)->column_of = ARENA_NEW(result->arena, size_t, result->measures.count);
    for (size_t i = 0; i < result->measures.count; i++)
        (*tableau)->column_of[i] = NO_NUMBER;
    return *tableau;
}

static bool is_rate(const struct row *row)
{
    return row->length > 0 && measure_accumulates(row->measure) &&
           !measure_is(row->measure, "duration_time");
}

static const char *unit_of(struct arena *arena, const struct row *row)
{
    const char *unit = row->measure->unit;
    if (!unit || measure_is_time(row->measure) || text_equal(unit, "bytes"))
        unit = "";
    return arena_printf(arena, "%s%s", escape_plain(arena, unit), is_rate(row) ? "/s" : "");
}

static const char *cell_of(struct arena *arena, const struct row *row)
{
    const char *value =
        number_readable(arena, row->value / (is_rate(row) ? row->length : 1), row->measure->unit);
    if (row->run_count > 1 && row->min != row->max && !isnan(row->value))
        value = arena_printf(arena, "%s +-%s", value, number_percent(arena, runs_noise(row)));
    return arena_printf(arena, "%s%c", value,
                        quality_has_value(row->quality) ? marks[row->quality] : ' ');
}

static struct table_line begin_line(struct arena *arena, const struct writer *writer,
                                    const struct row *row)
{
    const struct result *result = writer->result;
    struct strings words = {0};
    const char *place = result_place(arena, result, row);
    if (result_shows_cases(result))
        strings_add(arena, &words, result_case_name(arena, result, row_case(row)));
    if (place)
        strings_add(arena, &words, place);
    return (struct table_line){
        row_is_interval(row) ? arena_printf(arena, "%.*f", row->length >= 0.95 ? 1 : 3, row->time)
        : writer->report->has_intervals ? "total"
                                        : "",
        .place = escape_plain(arena, strings_join(arena, words, " "))};
}

static struct table_lines lines_of(struct arena *arena, const struct writer *writer,
                                   struct rows rows)
{
    struct tableau *tableau = tableau_of(writer);
    struct table_lines lines = {0};
    for (const struct row *row = rows.items; row < rows.items + rows.count; row++) {
        size_t *column = &tableau->column_of[row->measure->index];
        if (*column == NO_NUMBER)
            *column = table_add_column(&tableau->layout, title_of(arena, tableau, row->measure));
        table_set_unit(&tableau->layout, *column, unit_of(arena, row));
        if (row == rows.items || !points_agree(&row->point, &row[-1].point, ALL_AXES))
            *ARENA_PUSH(arena, lines.items, lines.count) = begin_line(arena, writer, row);
        struct table_line *line = &lines.items[lines.count - 1];
        *ARENA_PUSH(arena, line->cells, line->count) =
            (struct table_cell){*column, cell_of(arena, row)};
    }
    return lines;
}

static void explain_marks(struct arena *arena, const struct writer *writer, struct rows rows)
{
    struct tableau *tableau = tableau_of(writer);
    for (const struct row *row = rows.items; row < rows.items + rows.count; row++) {
        if (row->quality == QUALITY_EXACT || tableau->explained & 1U << row->quality)
            continue;
        tableau->explained |= 1U << row->quality;
        tableau->lines_since_header++;
        const char *mark = quality_has_value(row->quality)
                               ? arena_printf(arena, "%c", marks[row->quality])
                               : "n/a";
        const char *words = arena_printf(arena, "# %s %s%s%s", mark, quality_names[row->quality],
                                         row->reason ? ": " : "", row->reason ? row->reason : "");
        table_print_words(writer->out, &tableau->layout, escape_plain(arena, words));
    }
}

/* The rows of one interval, or the totals. */
static void print_period(const struct writer *writer, struct rows rows)
{
    struct arena scratch = {0};
    struct tableau *tableau = tableau_of(writer);
    struct table_layout *layout = &tableau->layout;
    bool is_interval = row_is_interval(rows.items);
    writer->report->has_intervals |= is_interval;
    struct table_lines lines = lines_of(&scratch, writer, rows);
    size_t height = writer->report->height > 0 ? writer->report->height : USUAL_HEIGHT;
    bool is_due = table_fit(layout, lines) || !is_interval || table_has_bands(layout) ||
                  tableau->lines_since_header + lines.count >= height;
    if (tableau->lines_since_header > 0 && (is_due || lines.count > 1)) {
        fputc('\n', writer->out);
        tableau->lines_since_header++;
    }
    if (is_due)
        tableau->lines_since_header = tableau->explained = 0;
    if (is_due && tableau->stem)
        table_print_words(
            writer->out, layout,
            arena_printf(&scratch, "# + stands for %s", escape_plain(&scratch, tableau->stem)));
    tableau->lines_since_header += table_print(writer->out, layout, lines, is_due);
    explain_marks(&scratch, writer, rows);
    arena_release(&scratch);
}

static void print_rows(const struct writer *writer, const struct rows *rows)
{
    for (size_t first = 0, end = 0; first < rows->count; first = end) {
        while (end < rows->count && points_agree(&rows->items[first].point, &rows->items[end].point,
                                                 AXIS_BIT(AXIS_INTERVAL)))
            end++;
        print_period(writer, (struct rows){rows->items + first, end - first});
    }
}

const struct format_ops table_format = {comment_header, print_rows, text_print_end, true,
                                        .history = text_print_history};
