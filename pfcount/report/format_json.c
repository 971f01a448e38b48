/* JSON and JSON Lines. The document lists its rows first, so that intervals can be streamed. */
#include <math.h>

#include "pfcount/report/escape.h"
#include "pfcount/report/format.h"
#include "pfcount/report/number.h"
#include "pfcount/report/words.h"
#include "pfcount/saved/saved.h"

static void first_text(FILE *out, const char *key, const char *text)
{
    fprintf(out, "{\"%s\": ", key);
    escape_json(out, text);
}

static void next_text(FILE *out, const char *key, const char *text)
{
    fprintf(out, ", \"%s\": ", key);
    escape_json(out, text);
}

static void next_number(FILE *out, const char *key, long double value)
{
    fprintf(out, ", \"%s\": ", key);
    number_write(out, value, "null");
}

/* Keys beyond the fixed ones appear only where they say something. */
static void optional_text(FILE *out, const char *key, const char *text)
{
    if (text)
        next_text(out, key, text);
}

static void optional_flag(FILE *out, const char *key, bool flag)
{
    if (flag)
        fprintf(out, ", \"%s\": true", key);
}

static void begin_list(FILE *out, const char *key)
{
    fprintf(out, ",\n  \"%s\": [", key);
}

static void begin_item(FILE *out, size_t index)
{
    fputs(index > 0 ? ",\n    " : "\n    ", out);
}

static void end_list(FILE *out, size_t count)
{
    fputs(count > 0 ? "\n  ]" : "]", out);
}

static void row_keys(const struct writer *writer, const struct row *row)
{
    FILE *out = writer->out;
    first_text(out, "event", row->event);
    next_number(out, "value", row->value);
    next_text(out, "unit", row->unit);
    next_text(out, "quality", quality_name(row->quality));
    next_number(out, "raw", row->raw);
    next_number(out, "coverage", row->coverage);
    next_number(out, "command", result_command_index(writer->result, row->command));
    next_text(out, "place", row->place);
    next_number(out, "time", row->time);
    next_number(out, "stddev", row->stddev);
    next_number(out, "min", row->min);
    next_number(out, "median", row->median);
    next_number(out, "max", row->max);
    fputs(", \"runs\": [", out);
    for (size_t i = 0; i < row->run_count; i++) {
        fputs(i > 0 ? ", " : "", out);
        number_write(out, row->runs[i], "null");
    }
    fputc(']', out);
    if (row->running_time > 0)
        next_number(out, "running_time", (long double)row->running_time);
    if (!isnan(row->spread))
        next_number(out, "spread", row->spread);
    optional_text(out, "reason", row->reason);
    optional_text(out, "remark", row->remark);
    optional_flag(out, "metric", row->is_metric);
}

static void verdict_keys(FILE *out, const struct comparison *comparison)
{
    next_number(out, "baseline", comparison->baseline);
    next_number(out, "change", comparison->change);
    next_number(out, "low", comparison->low);
    next_number(out, "high", comparison->high);
    next_text(out, "verdict", verdict_names[comparison->verdict]);
    if (comparison->gate != GATE_NONE) {
        next_number(out, "limit", comparison->limit);
        next_text(out, "gate", gate_names[comparison->gate]);
    }
}

static void print_lines(const struct writer *writer, const struct rows *rows)
{
    for (size_t i = 0; i < rows->count; i++) {
        row_keys(writer, &rows->items[i]);
        if (rows->items[i].comparison)
            verdict_keys(writer->out, rows->items[i].comparison);
        fputs("}\n", writer->out);
    }
}

static void print_host(FILE *out, const struct host *host)
{
    first_text(out, "name", host->name);
    next_text(out, "kernel", host->kernel);
    next_text(out, "architecture", host->architecture);
    next_text(out, "cpu", host->cpu);
    next_number(out, "cpu_count", host->cpu_count > 0 ? (long double)host->cpu_count : NAN);
    next_number(out, "rank", host->rank >= 0 ? (long double)host->rank : NAN);
    next_number(out, "rank_count", host->rank_count > 0 ? (long double)host->rank_count : NAN);
    fputc('}', out);
}

static void top_text(FILE *out, const char *key, const char *text)
{
    fprintf(out, ",\n  \"%s\": ", key);
    escape_json(out, text);
}

static void print_begin(const struct writer *writer)
{
    FILE *out = writer->out;
    fprintf(out, "{\n  \"version\": %d", SAVED_VERSION);
    top_text(out, "source", writer->result->source);
    top_text(out, "model", writer->result->model);
    top_text(out, "scope", writer->result->scope);
    top_text(out, "date", words_date(writer->scratch, writer->result->date));
    fputs(",\n  \"host\": ", out);
    print_host(out, &writer->result->host);
    begin_list(out, "results");
}

static void print_rows(const struct writer *writer, const struct rows *rows)
{
    for (size_t i = 0; i < rows->count; i++) {
        begin_item(writer->out, writer->report->rows_printed + i);
        row_keys(writer, &rows->items[i]);
        fputc('}', writer->out);
    }
}

static void print_inputs(const struct writer *writer)
{
    const struct rows *rows = &writer->result->rows;
    size_t count = 0;
    begin_list(writer->out, "inputs");
    for (size_t i = 0; i < rows->count; i++) {
        if (!rows->items[i].hidden)
            continue;
        begin_item(writer->out, count++);
        row_keys(writer, &rows->items[i]);
        fputc('}', writer->out);
    }
    end_list(writer->out, count);
}

static void metric_keys(const struct writer *writer, size_t index)
{
    const struct metric *metric = &writer->result->metrics.items[index];
    first_text(writer->out, "name", metric->name);
    next_text(writer->out, "formula", metric->formula);
    optional_text(writer->out, "unit", metric->unit);
    optional_flag(writer->out, "share", metric->is_share);
}

static void command_keys(const struct writer *writer, size_t index)
{
    FILE *out = writer->out;
    const struct command_result *command = &writer->result->commands[index];
    const char *const *argv = command->command.argv;
    const struct outcome *outcome = &command->outcome;
    fputs("{\"argv\": [", out);
    for (size_t i = 0; argv && argv[i]; i++) {
        fputs(i > 0 ? ", " : "", out);
        escape_json(out, argv[i]);
    }
    fputc(']', out);
    optional_text(out, "line", command->command.line);
    bool ran = command->run_count > 0 || outcome->exit_status != 0;
    next_number(out, "exit_status", ran ? (long double)outcome->exit_status : NAN);
    next_number(out, "run_count", (long double)command->run_count);
    next_number(out, "real_time", (long double)outcome->real_time);
    next_number(out, "user_time", (long double)outcome->user_time);
    next_number(out, "system_time", (long double)outcome->system_time);
}

static void comparison_keys(const struct writer *writer, size_t index)
{
    FILE *out = writer->out;
    const struct comparison *comparison = &writer->result->comparisons[index];
    first_text(out, "event", comparison->row->event);
    next_number(out, "command", result_command_index(writer->result, comparison->row->command));
    next_text(out, "place", comparison->row->place);
    next_text(out, "against", writer->result->against_baseline ? "baseline" : "command");
    next_text(out, "quality", quality_name(comparison->quality));
    optional_flag(out, "metric", comparison->row->is_metric);
    next_number(out, "value", comparison->row->value);
    verdict_keys(out, comparison);
}

static void gap_keys(const struct writer *writer, size_t index)
{
    FILE *out = writer->out;
    const struct gap *gap = &writer->result->gaps[index];
    first_text(out, "hardware_event", gap->hardware_event);
    next_text(out, "simulated_event", gap->simulated_event);
    next_number(out, "command", result_command_index(writer->result, gap->command));
    next_number(out, "hardware", gap->hardware);
    next_number(out, "simulated", gap->simulated);
    next_number(out, "gap", gap->difference);
    next_number(out, "share", gap->share);
    next_number(out, "unexplained", gap->unexplained);
    fputs(", \"candidates\": [", out);
    for (size_t i = 0; i < gap->candidate_count; i++) {
        fputs(i > 0 ? ", " : "", out);
        first_text(out, "cause", gap->candidates[i].cause);
        next_number(out, "count", gap->candidates[i].count);
        fputc('}', out);
    }
    fputc(']', out);
}

static void balance_keys(const struct writer *writer, size_t index)
{
    FILE *out = writer->out;
    const struct balance *balance = &writer->result->balances[index];
    first_text(out, "event", balance->event);
    next_number(out, "command", result_command_index(writer->result, balance->command));
    next_number(out, "min", balance->min);
    next_text(out, "min_place", balance->min_place);
    next_number(out, "mean", balance->mean);
    next_number(out, "max", balance->max);
    next_text(out, "max_place", balance->max_place);
    next_number(out, "imbalance", balance->imbalance);
}

static void print_objects(const struct writer *writer, const char *key, size_t count,
                          void (*keys)(const struct writer *, size_t))
{
    begin_list(writer->out, key);
    for (size_t i = 0; i < count; i++) {
        begin_item(writer->out, i);
        keys(writer, i);
        fputc('}', writer->out);
    }
    end_list(writer->out, count);
}

static void print_end(const struct writer *writer)
{
    const struct result *result = writer->result;
    end_list(writer->out, writer->report->rows_printed);
    print_inputs(writer);
    print_objects(writer, "metrics", result->metrics.count, metric_keys);
    print_objects(writer, "commands", result->command_count, command_keys);
    print_objects(writer, "comparisons", result->comparison_count, comparison_keys);
    print_objects(writer, "gaps", result->gap_count, gap_keys);
    print_objects(writer, "balance", result->balance_count, balance_keys);
    begin_list(writer->out, "notes");
    for (size_t i = 0; i < result->notes->count; i++) {
        begin_item(writer->out, i);
        escape_json(writer->out, result->notes->items[i]);
    }
    end_list(writer->out, result->notes->count);
    fputs("\n}\n", writer->out);
}

const struct format_ops json_format = {print_begin, print_rows, print_end};
const struct format_ops jsonl_format = {.rows = print_lines};
