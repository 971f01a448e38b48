/* Whatever opens as a saved result can be printed, judged, summed and merged, and opens again. */
#include <stdlib.h>

#include "pfcount/report/report.h"
#include "pfcount/result/aggregate.h"
#include "pfcount/result/judge.h"
#include "pfcount/result/merge.h"
#include "pfcount/result/view.h"
#include "pfcount/saved/saved.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct result *parse(struct arena *arena, struct atlas *atlas, const void *text, size_t size)
{
    struct error error;
    struct result *result = result_new(arena, atlas);
    return saved_parse(text, size, result, &error) ? result : NULL;
}

static void print_all(const struct result *result)
{
    for (enum format format = FORMAT_TEXT; format <= FORMAT_PERF; format++) {
        struct output_spec options = {
            .format = format,
            .separator = ",",
            .counter_format = (enum counter_format)(result->rows.count % (COUNTER_HEX + 1)),
            .with_header = true,
            .show_time = true,
        };
        char *text = NULL;
        size_t size = 0;
        FILE *out = open_memstream(&text, &size);
        report_finish(&(struct report){.options = &options, .result = result, .terminal = true},
                      out);
        fclose(out);
        if (format == FORMAT_JSON && !parse(result->arena, result->atlas, text, size))
            abort();
        free(text);
    }
}

static void exercise(struct result *result, struct result *baseline)
{
    struct error error;
    struct gate_rules rules = {.limits = {&(struct increase_limit){.percent = 1}, 1}};
    print_all(result);
    judge(result, baseline, rules, &error);
    baseline->source = "replay";
    judge(result, baseline, (struct gate_rules){0}, &error);
    view_aggregate(baseline);
    struct result *merged = result_new(result->arena, result->atlas);
    struct merger *merger = merger_new(merged);
    if (merger_add(merger, "a", result, &error) && merger_add(merger, "b", result, &error) &&
        merger_finish(merger, true, &error)) {
        (result->rows.count % 2 ? view_aggregate : aggregate_balances)(merged);
        print_all(merged);
    }
    print_all(result);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct result *result = parse(&arena, atlas_new(&arena), data, size);
    if (result)
        exercise(result, parse(&arena, result->atlas, data, size));
    arena_release(&arena);
    return 0;
}
