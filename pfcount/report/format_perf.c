/*
 * [time,][place,[cpus,]]value,unit,event,[cgroup,][noise%,]running_ns,percent_running,
 * metric_value,metric_unit
 */
#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "pfcount/measure/level.h"
#include "pfcount/report/escape.h"
#include "pfcount/report/format.h"
#include "pfcount/report/number.h"
#include "pfcount/result/runs.h"

static void print_field(const struct writer *writer, const char *text)
{
    const char *separator = writer->report->options->separator;
    escape_field(writer->out, text, separator);
    fputs(separator, writer->out);
}

static bool is_in_milliseconds(const struct row *row)
{
    const struct measure *measure = row->measure;
    return measure_is_time(measure) &&
           (measure_is(measure, "task-clock") || measure_is(measure, "cpu-clock"));
}

static void print_value(FILE *out, const struct row *row)
{
    if (isnan(row->value))
        fputs(row->quality == QUALITY_NOT_COUNTED ? "<not counted>" : "<not supported>", out);
    else if (is_in_milliseconds(row))
        fprintf(out, "%.2Lf", row->value / NS_PER_MS);
    else
        number_write(out, row->measure->unit ? row->value : roundl(row->value), "");
}

static void print_axes(const struct writer *writer, const struct row *row, axis_set shown)
{
    struct arena scratch = {0};
    print_field(writer, point_text(&scratch, writer->result->atlas, &row->point, shown));
    arena_release(&scratch);
}

static void print_cgroup(const struct writer *writer, const struct row *row)
{
    if (writer->result->scope.cgroups)
        print_axes(writer, row, AXIS_BIT(AXIS_CGROUP));
}

static void print_event(const struct writer *writer, const struct row *row)
{
    FILE *out = writer->out;
    const char *separator = writer->report->options->separator;
    print_value(out, row);
    fputs(separator, out);
    print_field(writer, is_in_milliseconds(row) ? "msec" : row->measure->unit);
    struct arena scratch = {0};
    print_field(writer, measure_title(&scratch, row->measure));
    arena_release(&scratch);
    print_cgroup(writer, row);
    if (row->run_count > 1)
        fprintf(out, "%.2Lf%%%s", 100 * runs_noise(row), separator);
    fprintf(out, "%" PRIu64 "%s%.2f%s%s", row->running_time, separator,
            isnan(row->coverage) ? 100 : 100 * row->coverage, separator, separator);
}

/* As perf prints a metric that has no event's line to itself. */
static void print_metric(const struct writer *writer, const struct row *row)
{
    const char *separator = writer->report->options->separator;
    fprintf(writer->out, "%s%s%s", separator, separator, separator);
    print_cgroup(writer, row);
    fprintf(writer->out, "%s%s%s", row->run_count > 1 ? separator : "", separator, separator);
    number_write(writer->out, row->value, "");
    fputs(separator, writer->out);
    escape_field(writer->out, row->measure->label, separator);
}

static void print_cpu_count(const struct writer *writer, const struct row *row)
{
    const struct result *result = writer->result;
    size_t count = level_count_cpus(&result->topology, &row->point, &result->scope.cpus);
    if (count > 0)
        fprintf(writer->out, "%zu", count);
    fputs(writer->report->options->separator, writer->out);
}

static void print_rows(const struct writer *writer, const struct rows *rows)
{
    const axis_set leading = PLACE_AXES & ~AXIS_BIT(AXIS_CGROUP);
    bool has_places = rows_have(rows, leading);
    bool has_sums = rows_have(rows, TOPOLOGY_AXES);
    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->items[i];
        comment_command(writer, rows, i);
        writer->report->has_intervals |= row_is_interval(row);
        if (row_is_interval(row))
            fprintf(writer->out, "%.9f%s", row->time, writer->report->options->separator);
        else if (writer->report->has_intervals)
            print_field(writer, "summary");
        if (has_places)
            print_axes(writer, row, leading);
        if (has_sums)
            print_cpu_count(writer, row);
        (measure_is_metric(row->measure) ? print_metric : print_event)(writer, row);
        fputc('\n', writer->out);
    }
}

const struct format_ops perf_format = {.begin = comment_header, .rows = print_rows};
