/* Callgrind's format, for KCachegrind and callgrind_annotate: self costs, with no lines or calls.
 */
#include <ctype.h>
#include <math.h>

#include "pfcount/report/escape.h"
#include "pfcount/report/format.h"

static bool is_cost(const struct measure *measure)
{
    return !measure_is_metric(measure) && !measure->hidden;
}

/* The readers take only letters and digits for a cost's name. */
static const char *cost_name(struct arena *arena, const struct measure *measure)
{
    char *name = arena_strdup(arena, measure->label);
    char *end = name;
    for (const char *letter = measure->label; *letter; letter++)
        if (isalnum((unsigned char)*letter))
            *end++ = *letter;
    *end = '\0';
    return name;
}

static void print_header(const struct writer *writer)
{
    const struct result *result = writer->result;
    struct arena *arena = writer->scratch;
    struct strings names = {0};
    fputs("# callgrind format\nversion: 1\ncreator: " PACKAGE_STRING "\n", writer->out);
    if (result->case_count > 0)
        fprintf(writer->out, "cmd: %s\n",
                escape_plain(arena, command_text(arena, &result->cases->command)));
    for (size_t i = 0; i < result->rows.count; i++) {
        const struct row *row = &result->rows.items[i];
        if (!row->point.at[AXIS_FUNCTION] && is_cost(row->measure))
            fprintf(writer->out, "desc: Quality of %s: %s%s%s\n", cost_name(arena, row->measure),
                    quality_names[row->quality], row->reason ? ", " : "",
                    row->reason ? escape_plain(arena, row->reason) : "");
    }
    for (size_t i = 0; i < result->measures.count; i++)
        if (is_cost(result->measures.items[i]))
            strings_add(arena, &names, cost_name(arena, result->measures.items[i]));
    fprintf(writer->out, "positions: line\nevents: %s\n", strings_join(arena, names, " "));
}

/* A name that began with a bracket would be taken for a number, so each has one of its own. */
static void print_function(const struct writer *writer, uint32_t function, size_t number)
{
    const struct atlas *atlas = writer->result->atlas;
    const char *object = atlas_label(atlas, function)->object;
    object = escape_plain(writer->scratch, object ? object : UNNAMED_CODE);
    fprintf(writer->out, "ob=(%zu) %s\nfl=(%zu) ???\nfn=(%zu) %s\n", number, object, number, number,
            escape_plain(writer->scratch, atlas_name(atlas, function)));
}

static void print_costs(const struct writer *writer, const char *start, long double *costs)
{
    fputs(start, writer->out);
    for (size_t i = 0; i < writer->result->measures.count; i++) {
        if (is_cost(writer->result->measures.items[i]))
            fprintf(writer->out, " %.0Lf", costs[i]);
        costs[i] = 0;
    }
    fputc('\n', writer->out);
}

static void print_rows(const struct writer *writer, const struct rows *rows)
{
    size_t count = writer->result->measures.count;
    long double *costs = ARENA_NEW(writer->scratch, long double, count);
    long double *totals = ARENA_NEW(writer->scratch, long double, count);
    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->items[i];
        if (!row->point.at[AXIS_FUNCTION])
            continue;
        costs[row->measure->index] = isnan(row->value) ? 0 : roundl(row->value);
        totals[row->measure->index] += costs[row->measure->index];
        if (i + 1 == rows->count || !points_agree(&row->point, &row[1].point, ALL_AXES)) {
            print_function(writer, row->point.at[AXIS_FUNCTION], i + 1);
            print_costs(writer, "0", costs);
        }
    }
    print_costs(writer, "totals:", totals);
}

const struct format_ops callgrind_format = {.begin = print_header, .rows = print_rows};
