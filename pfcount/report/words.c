#include "pfcount/report/words.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "base/text.h"
#include "pfcount/report/number.h"

void words_add(struct arena *arena, struct strings *words, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    *ARENA_PUSH(arena, words->items, words->count) = text;
}

const char *words_value(struct arena *arena, const struct report *report, const struct row *row)
{
    enum counter_format format = report->options->counter_format;
    if (format != COUNTER_HEX)
        return number_text(arena, row->value, format);
    if (row->is_metric)
        return number_text(arena, row->value, COUNTER_PLAIN);
    return number_text(arena, row->unit ? row->value : roundl(row->value), format);
}

bool words_unit_is_time(const char *unit)
{
    return unit && strcmp(unit, "ns") == 0;
}

static const char *statistic(struct arena *arena, const struct report *report,
                             const struct row *row, long double value)
{
    if (report->terminal && words_unit_is_time(row->unit) && isfinite(value))
        return number_duration(arena, value);
    enum counter_format format = report->options->counter_format;
    return number_text(arena, value, format == COUNTER_HEX ? COUNTER_PLAIN : format);
}

static void add_runs(struct arena *arena, const struct report *report, const struct row *row,
                     struct strings *remarks)
{
    if (row->min == row->max) {
        words_add(arena, remarks, "same in %zu runs", row->run_count);
        return;
    }
    words_add(arena, remarks, "stddev %s, min %s, median %s, max %s, %zu runs",
              statistic(arena, report, row, row->stddev), statistic(arena, report, row, row->min),
              statistic(arena, report, row, row->median), statistic(arena, report, row, row->max),
              row->run_count);
}

/* An estimate must not read as if it covered everything. */
static const char *coverage_text(struct arena *arena, const struct row *row)
{
    return number_percent(arena, fminl(row->coverage, 0.999L));
}

static void add_quality(struct arena *arena, const struct row *row, struct strings *remarks)
{
    if (row->quality != QUALITY_EXACT)
        words_add(arena, remarks, "%s", quality_name(row->quality));
    if (row->quality == QUALITY_SCALED && !isnan(row->coverage))
        words_add(arena, remarks, "counted %s of the time", coverage_text(arena, row));
    else if (!isnan(row->value) && row->coverage < 1)
        words_add(arena, remarks, "coverage %s", coverage_text(arena, row));
    if (!isnan(row->spread))
        words_add(arena, remarks, "spread %s between boxes", number_percent(arena, row->spread));
    if (row->reason)
        words_add(arena, remarks, "%s", row->reason);
}

void words_remarks(struct arena *arena, const struct report *report, const struct row *row,
                   struct strings *remarks)
{
    bool has_value = !isnan(row->value);
    if (has_value && words_unit_is_time(row->unit) && report->terminal)
        words_add(arena, remarks, "%s", number_duration(arena, row->value));
    else if (has_value && row->unit &&
             (!words_unit_is_time(row->unit) || report->options->format != FORMAT_TEXT))
        words_add(arena, remarks, "%s", row->unit);
    add_quality(arena, row, remarks);
    if (row->remark)
        words_add(arena, remarks, "%s", row->remark);
    if (has_value && row->run_count > 1)
        add_runs(arena, report, row, remarks);
}

static const char *shell_word(struct arena *arena, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789%+,-./:=@_";
    if (*word && !word[strspn(word, plain)])
        return word;
    char *quoted = arena_alloc(arena, strlen(word) + 1, strlen("'\\''"));
    char *end = stpcpy(quoted, "'");
    for (; *word; word++)
        end = *word == '\'' ? stpcpy(end, "'\\''") : mempcpy(end, word, 1);
    *end = '\'';
    return quoted;
}

const char *words_command(struct arena *arena, const struct command *command)
{
    if (command->line)
        return command->line;
    struct strings words = {0};
    for (const char *const *word = command->argv; word && *word; word++)
        *ARENA_PUSH(arena, words.items, words.count) = shell_word(arena, *word);
    return text_join(arena, words.items, words.count, " ");
}

static const char *clock_text(struct arena *arena, uint64_t nanoseconds)
{
    uint64_t seconds = nanoseconds / NS_PER_SECOND;
    return arena_printf(arena, "%" PRIu64 "h%02" PRIu64 "m%02" PRIu64 ".%03" PRIu64 "s",
                        seconds / 3600, seconds / 60 % 60, seconds % 60,
                        nanoseconds % NS_PER_SECOND / NS_PER_MS);
}

const char *words_times(struct arena *arena, const struct outcome *outcome)
{
    return arena_printf(arena, "real %s user %s sys %s", clock_text(arena, outcome->real_time),
                        clock_text(arena, outcome->user_time),
                        clock_text(arena, outcome->system_time));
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

static void add_line(struct arena *arena, struct strings *lines, const char *label,
                     const char *value)
{
    if (value)
        words_add(arena, lines, "%s: %s", label, value);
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
        words_add(arena, &lines, "cpus: %ld", host->cpu_count);
    if (host->rank >= 0)
        words_add(arena, &lines, "rank: %ld", host->rank);
    add_line(arena, &lines, "source", result->source);
    add_line(arena, &lines, "model", result->model);
    add_line(arena, &lines, "scope", result->scope);
    for (size_t i = 0; i < result->command_count; i++)
        add_line(arena, &lines, "command", words_command(arena, &result->commands[i].command));
    return lines;
}
