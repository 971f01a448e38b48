/* JSON and JSON Lines. The document lists its rows first, so that intervals can be streamed. */
#include <math.h>

#include "pfcount/report/format.h"
#include "pfcount/report/history_data.h"
#include "pfcount/report/json_row.h"
#include "pfcount/report/json_scope.h"
#include "pfcount/report/tree.h"
#include "pfcount/report/words.h"
#include "pfcount/saved/saved.h"

static void print_lines(const struct writer *writer, const struct rows *rows)
{
    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->items[i];
        json_put_row(writer->json, writer->result, row,
                     IN_ROW | IN_LINE | (row->comparison ? IN_COMPARED_LINE : 0U));
    }
}

static void put_if_known(struct json_writer *json, const char *key, bool is_known,
                         long double value)
{
    json_put_number(json, key, is_known ? value : NAN);
}

static void put_host(struct json_writer *json, const struct host *host)
{
    json_begin_object(json, "host", JSON_FLAT);
    json_put_text(json, "name", host->name);
    json_put_text(json, "kernel", host->kernel);
    json_put_text(json, "architecture", host->architecture);
    json_put_text(json, "cpu", host->cpu);
    put_if_known(json, "cpu_count", host->cpu_count > 0, (long double)host->cpu_count);
    put_if_known(json, "rank", host->rank >= 0, (long double)host->rank);
    put_if_known(json, "rank_count", host->rank_count > 0, (long double)host->rank_count);
    json_put_text(json, "cpu_vendor", host->cpu_vendor);
    put_if_known(json, "cpu_family", host->cpu_vendor, (long double)host->cpu_family);
    put_if_known(json, "cpu_model", host->cpu_vendor, (long double)host->cpu_model);
    json_end(json);
}

/* It comes late in the document, since threads are seen only in the runs. */
static void put_simulator(struct json_writer *json, const struct simulator *simulator)
{
    if (simulator->tool == SIMULATOR_NONE)
        return;
    json_begin_object(json, "simulator", JSON_FLAT);
    json_put_text(json, "tool", simulator_tool_names[simulator->tool]);
    json_put_text(json, "valgrind", simulator->valgrind);
    json_put_flag(json, "reproducible", simulator->is_reproducible);
    json_put_flag(json, "threads", simulator->saw_threads);
    json_put_text(json, "shell", simulator->shell);
    json_put_text(json, "environment", simulator->environment_digest);
    put_if_known(json, "variables", simulator->environment_digest,
                 (long double)simulator->variable_count);
    put_if_known(json, "bytes", simulator->environment_digest,
                 (long double)simulator->environment_bytes);
    json_end(json);
    json_put_texts(json, "env", simulator->added_variables.items, simulator->added_variables.count,
                   JSON_FLAT);
}

static void put_topology(struct json_writer *json, const struct topology *topology)
{
    json_begin_list(json, "topology", JSON_TALL);
    for (size_t i = 0; i < topology->count; i++) {
        const struct seat *seat = &topology->seats[i];
        json_begin_object(json, NULL, JSON_FLAT);
        json_put_number(json, "cpu", seat->cpu);
        json_put_number(json, "node", seat->node);
        json_put_number(json, "socket", seat->socket);
        json_put_number(json, "die", seat->die);
        json_put_number(json, "core", seat->core);
        json_end(json);
    }
    json_end(json);
}

static void print_begin(const struct writer *writer)
{
    struct json_writer *json = writer->json;
    json_begin_object(json, NULL, JSON_TALL);
    json_put_number(json, "version", SAVED_VERSION);
    json_put_text(json, "source", writer->result->source);
    json_put_text(json, "model", writer->result->model);
    json_put_scope(json, &writer->result->scope);
    json_put_text(json, "date", words_date(writer->scratch, writer->result->date));
    put_host(json, &writer->result->host);
    json_put_pairs(json, "tags", writer->result->tags);
    json_put_text(json, "suite", writer->result->suite);
    json_begin_list(json, "results", JSON_TALL);
}

static void print_rows(const struct writer *writer, const struct rows *rows)
{
    for (size_t i = 0; i < rows->count; i++)
        json_put_row(writer->json, writer->result, &rows->items[i], IN_ROW);
}

static void put_inputs(struct json_writer *json, const struct result *result)
{
    json_begin_list(json, "inputs", JSON_TALL);
    for (size_t i = 0; i < result->rows.count; i++)
        if (result->rows.items[i].measure->hidden ||
            (result->hides_functions && result->rows.items[i].point.at[AXIS_FUNCTION]))
            json_put_row(json, result, &result->rows.items[i], IN_ROW);
    json_end(json);
}

static void put_vendors_keys(const struct writer *writer, const struct metric *metric)
{
    struct json_writer *json = writer->json;
    if (metric->is_relabelled)
        json_put_texts(json, "inputs", metric->inputs.items, metric->inputs.count, JSON_FLAT);
    if (metric->threshold)
        json_put_text(json, "threshold", metric_written_out(writer->scratch, metric->threshold));
    if (metric->doubt)
        json_put_text(json, "doubt", metric->doubt);
    if (metric->is_percentage)
        json_put_flag(json, "percentage", true);
    if (metric->is_of_machine)
        json_put_flag(json, "whole_machine", true);
    if (metric->tree.level == 0)
        return;
    json_put_number(json, "level", metric->tree.level);
    json_put_text(json, "parent", metric->tree.parent);
    json_put_text(json, "cores", metric->tree.cores);
    json_put_text(json, "meaning", metric->tree.meaning);
    json_put_flag(json, "has_children", metric->tree.has_children);
}

static void put_bottlenecks(const struct writer *writer)
{
    struct json_writer *json = writer->json;
    struct bottlenecks found = tree_bottlenecks(writer->scratch, writer->result);
    if (found.count == 0)
        return;
    json_begin_list(json, "bottlenecks", JSON_TALL);
    for (size_t i = 0; i < found.count; i++) {
        const struct row *row = found.items[i].row;
        json_begin_object(json, NULL, JSON_FLAT);
        json_put_text(json, "event", row->measure->label);
        json_put_number(json, "command", result_command_index(writer->result, row_case(row)));
        json_put_text(json, "meaning", row_tree(row)->meaning);
        json_put_text(json, "next", found.items[i].next);
        json_end(json);
    }
    json_end(json);
}

static void put_metrics(const struct writer *writer, const struct measures *measures)
{
    struct json_writer *json = writer->json;
    json_begin_list(json, "metrics", JSON_TALL);
    for (size_t i = 0; i < measures->count; i++) {
        const struct metric *metric = measures->items[i]->metric;
        if (!metric)
            continue;
        json_begin_object(json, NULL, JSON_FLAT);
        json_put_text(json, "name", metric->name);
        json_put_text(json, "formula", metric_written_out(writer->scratch, metric));
        if (metric->unit)
            json_put_text(json, "unit", metric->unit);
        if (metric->is_share)
            json_put_flag(json, "share", true);
        put_vendors_keys(writer, metric);
        json_end(json);
    }
    json_end(json);
}

static void put_comparisons(struct json_writer *json, const struct result *result)
{
    json_begin_list(json, "comparisons", JSON_TALL);
    for (size_t i = 0; i < result->comparison_count; i++)
        json_put_row(json, result, result->comparisons[i].row, IN_COMPARISON);
    json_end(json);
}

static void command_keys(struct json_writer *json, const struct result *result, size_t index)
{
    const struct case_result *each = &result->cases[index];
    json_begin_list(json, "argv", JSON_FLAT);
    for (const char *const *word = each->command.argv; *word; word++)
        json_put_text(json, NULL, *word);
    json_end(json);
    if (each->command.line)
        json_put_text(json, "line", each->command.line);
    put_if_known(json, "exit_status", each->run_count > 0 || each->exit_status != 0,
                 each->exit_status);
    json_put_number(json, "run_count", (long double)each->run_count);
    json_put_number(json, "real_time", (long double)each->real_time);
    json_put_number(json, "user_time", (long double)each->user_time);
    json_put_number(json, "system_time", (long double)each->system_time);
    json_put_text(json, "name", each->command.name);
    json_put_pairs(json, "parameters", each->command.parameters);
    if (each->command.sweep > 0)
        json_put_number(json, "sweep", (long double)each->command.sweep);
    json_put_number(json, "failed_runs", (long double)each->failed_runs);
    if (each->error)
        json_put_text(json, "error", each->error);
    if (each->tool != SIMULATOR_NONE) {
        json_put_text(json, "tool", simulator_tool_names[each->tool]);
        json_put_flag(json, "threads", each->saw_threads);
    }
    if (each->scope)
        json_put_scope(json, each->scope);
}

static void verdict_keys(struct json_writer *json, const struct result *result, size_t index)
{
    const struct case_verdict *verdict = &result->verdicts[index];
    json_put_text(json, "case", verdict->name);
    json_put_number(json, "command", result_command_index(result, verdict->case_index));
    json_put_text(json, "result", standing_names[verdict->standing]);
    json_put_number(json, "change", verdict->rise);
    json_put_text(json, "reason", verdict->reason);
}

static void placing_keys(struct json_writer *json, const struct result *result, size_t index)
{
    const struct placing *placing = &result->placings[index];
    const struct measure *measure = placing->row.measure;
    put_if_known(json, "rank", placing->place > 0, (long double)placing->place);
    json_put_text(json, "case", result->cases[placing->case_index].command.name);
    json_put_number(json, "command", (long double)placing->case_index);
    json_put_text(json, "event", measure ? measure->label : NULL);
    json_put_number(json, "value", placing->row.value);
    json_put_text(json, "quality", measure ? quality_names[placing->row.quality] : NULL);
    json_put_number(json, "ratio", placing->ratio);
    json_put_number(json, "low", placing->low);
    json_put_number(json, "high", placing->high);
    json_put_text(json, "alike",
                  placing->alike == NO_NUMBER ? NULL : result->cases[placing->alike].command.name);
}

static void ending_keys(struct json_writer *json, const struct result *result, size_t index)
{
    const struct ending *ending = &result->endings[index];
    json_put_number(json, "command", result_command_index(result, ending->case_index));
    if (ending->rank >= 0)
        json_put_number(json, "rank", (long double)ending->rank);
    json_put_text(json, "end", end_names[ending->end]);
    json_put_number(json, "status", ending->status);
    put_if_known(json, "signal", ending->signal != 0, ending->signal);
    json_put_flag(json, "left_out", !ending->is_counted);
}

static void move_keys(struct json_writer *json, const struct result *result, size_t index)
{
    const struct move *move = &result->moves[index];
    json_put_text(json, "event", move->event);
    json_put_text(json, "function", move->function);
    json_put_text(json, "object", move->object);
    json_put_number(json, "baseline", move->baseline);
    json_put_number(json, "value", move->value);
    json_put_number(json, "difference", move_change(move));
    json_put_number(json, "command", result_command_index(result, move->case_index));
}

static void gap_keys(struct json_writer *json, const struct result *result, size_t index)
{
    const struct gap *gap = &result->gaps[index];
    json_put_text(json, "hardware_event", gap->hardware_event);
    json_put_text(json, "simulated_event", gap->simulated_event);
    json_put_number(json, "command", result_command_index(result, gap->case_index));
    json_put_number(json, "hardware", gap->hardware);
    json_put_number(json, "simulated", gap->simulated);
    json_put_number(json, "gap", gap->difference);
    json_put_number(json, "share", gap->share);
    json_put_number(json, "unexplained", gap->unexplained);
    json_begin_list(json, "candidates", JSON_FLAT);
    for (size_t i = 0; i < gap->candidate_count; i++) {
        json_begin_object(json, NULL, JSON_FLAT);
        json_put_text(json, "cause", gap->candidates[i].cause);
        json_put_number(json, "count", gap->candidates[i].count);
        json_end(json);
    }
    json_end(json);
}

static void balance_keys(struct json_writer *json, const struct result *result, size_t index)
{
    const struct balance *balance = &result->balances[index];
    json_put_text(json, "event", balance->event);
    json_put_number(json, "command", result_command_index(result, balance->case_index));
    json_put_number(json, "min", balance->min);
    json_put_text(json, "min_place", balance->min_place);
    json_put_number(json, "mean", balance->mean);
    json_put_number(json, "max", balance->max);
    json_put_text(json, "max_place", balance->max_place);
    json_put_number(json, "imbalance", balance->imbalance);
    json_put_text(json, "region", balance->region);
}

static void put_objects(const struct writer *writer, const char *key, size_t count,
                        void (*keys)(struct json_writer *, const struct result *, size_t))
{
    json_begin_list(writer->json, key, JSON_TALL);
    for (size_t i = 0; i < count; i++) {
        json_begin_object(writer->json, NULL, JSON_FLAT);
        keys(writer->json, writer->result, i);
        json_end(writer->json);
    }
    json_end(writer->json);
}

static void print_end(const struct writer *writer)
{
    const struct result *result = writer->result;
    json_end(writer->json);
    put_inputs(writer->json, result);
    if (result->left_out.count > 0) {
        json_begin_list(writer->json, "left_out", JSON_TALL);
        print_rows(writer, &result->left_out);
        json_end(writer->json);
    }
    if (result->has_trimmed_intervals)
        json_put_flag(writer->json, "trimmed_intervals", true);
    if (result->topology.count > 0)
        put_topology(writer->json, &result->topology);
    put_metrics(writer, &result->measures);
    put_objects(writer, "commands", result->case_count, command_keys);
    put_objects(writer, "endings", result->ending_count, ending_keys);
    put_comparisons(writer->json, result);
    put_objects(writer, "moves", result->move_count, move_keys);
    put_objects(writer, "verdicts", result->verdict_count, verdict_keys);
    if (result->placing_count > 0)
        put_objects(writer, "ranking", result->placing_count, placing_keys);
    put_bottlenecks(writer);
    put_simulator(writer->json, &result->simulator);
    put_objects(writer, "gaps", result->gap_count, gap_keys);
    put_objects(writer, "balance", result->balance_count, balance_keys);
    json_put_texts(writer->json, "notes", result->notes->items, result->notes->count, JSON_TALL);
    json_end(writer->json);
}

const struct format_ops json_format = {print_begin, print_rows, print_end,
                                       .history = history_print_json};
const struct format_ops jsonl_format = {.rows = print_lines, .history = history_print_lines};
