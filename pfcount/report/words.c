#include "pfcount/report/words.h"

#include <inttypes.h>
#include <math.h>
#include <time.h>

#include "base/clock.h"
#include "base/text.h"
#include "pfcount/report/number.h"

enum {
    BAR_WIDTH = 20
};

const char *words_name(struct arena *arena, const struct row *row, const char *indent)
{
    const char *name = row->measure->label;
    for (unsigned level = 1; row_tree(row) && level < row_tree(row)->level; level++)
        name = arena_printf(arena, "%s%s", indent, name);
    return name;
}

const char *words_value(struct arena *arena, const struct report *report, const struct row *row)
{
    enum counter_format format = report->options->counter_format;
    if (row_tree(row) && isfinite(row->value))
        return arena_printf(arena, "%.1Lf", row->value);
    if (format != COUNTER_HEX)
        return number_text(arena, row->value, format);
    if (measure_is_metric(row->measure))
        return number_text(arena, row->value, COUNTER_PLAIN);
    return number_text(arena, row->measure->unit ? row->value : roundl(row->value), format);
}

static const char *statistic(struct arena *arena, const struct report *report,
                             const struct row *row, long double value)
{
    if (report->terminal && measure_is_time(row->measure) && isfinite(value))
        return number_duration(arena, value);
    return number_decimal(arena, value, report->options->counter_format);
}

static void add_runs(struct arena *arena, const struct report *report, const struct row *row,
                     struct strings *remarks)
{
    if (row->min == row->max) {
        strings_printf(arena, remarks, "same in %zu runs", row->run_count);
        return;
    }
    strings_printf(arena, remarks, "stddev %s, min %s, median %s, max %s, %zu runs",
                   statistic(arena, report, row, row->stddev),
                   statistic(arena, report, row, row->min),
                   statistic(arena, report, row, row->median),
                   statistic(arena, report, row, row->max), row->run_count);
}

/* An estimate must not read as if it covered everything. */
static const char *coverage_text(struct arena *arena, const struct row *row)
{
    return number_percent(arena, fminl(row->coverage, 0.999L));
}

static void add_quality(struct arena *arena, const struct row *row, struct strings *remarks)
{
    if (row->quality != QUALITY_EXACT)
        strings_printf(arena, remarks, "%s", quality_names[row->quality]);
    if (row->quality == QUALITY_SCALED && !isnan(row->coverage))
        strings_printf(arena, remarks, "counted %s of the time", coverage_text(arena, row));
    else if (!isnan(row->value) && row->coverage < 1)
        strings_printf(arena, remarks, "coverage %s", coverage_text(arena, row));
    if (!isnan(row->spread))
        strings_printf(arena, remarks, "spread %s between boxes",
                       number_percent(arena, row->spread));
    if (row->reason)
        strings_printf(arena, remarks, "%s", row->reason);
}

static const char *tree_bar(struct arena *arena, const struct row *row, bool in_blocks)
{
    const char *cells[BAR_WIDTH];
    long double filled = roundl(row->value * BAR_WIDTH / 100);
    for (int i = 0; i < BAR_WIDTH; i++)
        cells[i] = in_blocks ? (i < filled ? "█" : "·") : (i < filled ? "=" : ".");
    return text_join(arena, cells, BAR_WIDTH, "");
}

static bool is_hard_to_read(const struct row *row)
{
    const char *unit = row->measure->unit;
    return unit ? measure_is_time(row->measure) || text_equal(unit, "bytes") : row->value >= 1e5L;
}

void words_remarks(struct arena *arena, const struct report *report, const struct row *row,
                   struct strings *remarks)
{
    bool has_value = !isnan(row->value);
    if (has_value && row_tree(row))
        strings_printf(arena, remarks, "%% %s%s", tree_bar(arena, row, report->terminal),
                       row->is_bottleneck ? " <- bottleneck" : "");
    else if (has_value && report->terminal && is_hard_to_read(row))
        strings_add(arena, remarks, number_readable(arena, row->value, row->measure->unit));
    else if (has_value && row->measure->unit &&
             (!measure_is_time(row->measure) || report->options->format != FORMAT_TEXT))
        strings_printf(arena, remarks, "%s", row->measure->unit);
    if (row->measure->filter)
        strings_printf(arena, remarks, "where %s", row->measure->filter);
    if (row->threshold == THRESHOLD_PASSED && !row->is_bottleneck)
        strings_printf(arena, remarks, "over its threshold");
    add_quality(arena, row, remarks);
    if (row->measure->remark)
        strings_printf(arena, remarks, "%s", row->measure->remark);
    if (has_value && row->run_count > 1)
        add_runs(arena, report, row, remarks);
}

static const char *clock_text(struct arena *arena, uint64_t nanoseconds)
{
    uint64_t seconds = nanoseconds / NS_PER_SECOND;
    return arena_printf(arena, "%" PRIu64 "h%02" PRIu64 "m%02" PRIu64 ".%03" PRIu64 "s",
                        seconds / 3600, seconds / 60 % 60, seconds % 60,
                        nanoseconds % NS_PER_SECOND / NS_PER_MS);
}

const char *words_times(struct arena *arena, const struct case_result *times)
{
    return arena_printf(arena, "real %s user %s sys %s", clock_text(arena, times->real_time),
                        clock_text(arena, times->user_time), clock_text(arena, times->system_time));
}

const char *words_date(struct arena *arena, int64_t date)
{
    time_t seconds = (time_t)date;
    struct tm parts;
    char text[64];
    if (date == 0 || !gmtime_r(&seconds, &parts))
        return NULL;
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return arena_strdup(arena, text);
}

const char *words_pairs(struct arena *arena, struct pairs pairs)
{
    struct strings words = {0};
    for (size_t i = 0; i < pairs.count; i++)
        strings_printf(arena, &words, "%s=%s", shell_word(arena, pairs.items[i].key),
                       shell_word(arena, pairs.items[i].value));
    return pairs.count > 0 ? strings_join(arena, words, " ") : NULL;
}

const char *words_amount(struct arena *arena, const struct report *report, long double value,
                         const char *unit)
{
    if (text_equal(unit, "ns") && !isnan(value))
        return number_duration(arena, value);
    const char *number = number_decimal(arena, value, report->options->counter_format);
    return unit && !isnan(value) ? arena_printf(arena, "%s %s", number, unit) : number;
}

const char *words_with_quality(struct arena *arena, const char *text, enum quality quality)
{
    return quality == QUALITY_EXACT ? text
                                    : arena_printf(arena, "%s, %s", text, quality_names[quality]);
}

const char *words_verdicts(struct arena *arena, const struct result *result)
{
    size_t counts[COUNT_OF(standing_names)] = {0};
    struct strings parts = {0};
    for (size_t i = 0; i < result->verdict_count; i++)
        counts[result->verdicts[i].standing]++;
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (counts[i] > 0)
            strings_printf(arena, &parts, "%zu %s%s", counts[i], standing_names[i],
                           i == STANDING_ERROR ? text_plural(counts[i]) : "");
    return arena_printf(arena, "%zu case%s: %s", result->verdict_count,
                        text_plural(result->verdict_count), strings_join(arena, parts, ", "));
}

static void add_line(struct arena *arena, struct strings *lines, const char *label,
                     const char *value)
{
    if (value)
        strings_printf(arena, lines, "%s: %s", label, value);
}

struct strings words_header(struct arena *arena, const struct result *result)
{
    const struct host *host = &result->host;
    struct strings lines = {0};
    add_line(arena, &lines, "date", words_date(arena, result->date));
    add_line(arena, &lines, "pfcount", PACKAGE_VERSION);
    add_line(arena, &lines, "host", host->name);
    add_line(arena, &lines, "kernel", host->kernel);
    add_line(arena, &lines, "architecture", host->architecture);
    add_line(arena, &lines, "cpu", host->cpu);
    if (host->cpu_count > 0)
        strings_printf(arena, &lines, "cpus: %ld", host->cpu_count);
    if (host->rank >= 0)
        strings_printf(arena, &lines, "rank: %ld", host->rank);
    add_line(arena, &lines, "source", result->source);
    if (result->simulator.environment_digest)
        add_line(arena, &lines, "simulator", simulator_words(arena, &result->simulator));
    add_line(arena, &lines, "model", result->model);
    add_line(arena, &lines, "scope", scope_words(arena, &result->scope));
    add_line(arena, &lines, "tags", words_pairs(arena, result->tags));
    add_line(arena, &lines, "suite", result->suite);
    for (size_t i = 0; !result->suite && i < result->case_count; i++)
        add_line(arena, &lines, "command", command_text(arena, &result->cases[i].command));
    return lines;
}
