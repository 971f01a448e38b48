#include <jansson.h>
#include <stdlib.h>

#include "pfcount/report/escape.h"
#include "pfcount/report/number.h"
#include "pfcount/report/report.h"
#include "pfcount/result/standing.h"
#include "pfcount/result/trim.h"
#include "pfcount/saved/saved.h"
#include "test/unit/results.h"

static struct output_spec options;
static struct report report;

/* The rows of an interval; or with NULL, the end. */
static const char *print_part(const struct result *result, const struct rows *interval)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    report.options = &options;
    report.result = result;
    if (interval)
        report_interval(&report, out, interval);
    else
        report_finish(&report, out);
    fclose(out);
    const char *copy = arena_strdup(arena, text);
    free(text);
    return copy;
}

static const char *print(const struct bench *bench, enum format format)
{
    options.format = format;
    report = (struct report){.terminal = report.terminal, .colour = report.colour};
    return print_part(&bench->result, NULL);
}

static struct bench *two_events(void)
{
    struct bench *bench = bench_new("BACK_END_BUBBLE_ALL,branch-misses");
    bench_read(bench, 0, NO_PLACE, (struct count){3692388, 800, 800});
    bench_read(bench, 1, NO_PLACE, (struct count){20105, 800, 400});
    bench_finish(bench);
    return bench;
}

static struct bench *one_event(const char *name, uint64_t count)
{
    struct bench *bench = bench_new("");
    bench_measure(bench, 0)->label = name;
    bench_read(bench, 0, NO_PLACE, (struct count){count});
    bench_finish(bench);
    return bench;
}

static struct bench *two_commands(void)
{
    struct bench *bench = bench_new("task-clock");
    struct result *result = &bench->result;
    bench_measure(bench, 0)->unit = "ns";
    ARENA_PUSH(arena, result->cases, result->case_count)->command =
        shell_command(arena, "slow | er");
    for (uint64_t run = 0; run < 6; run++) {
        bench_read(bench, 0, NO_PLACE, (struct count){(run % 2 * 100 + 99 + run / 2) * 10000});
        bench_run(bench, run % 2);
    }
    bench_finish(bench);
    bench_judge(bench, NULL);
    return bench;
}

static const char *with_intervals(enum format format)
{
    struct bench *bench = bench_new("hits");
    const char *text = "";
    options.format = format;
    report = (struct report){0};
    for (uint64_t tick = 1; tick <= 2; tick++) {
        bench_read(bench, 0, NO_PLACE, (struct count){tick == 1 ? 12 : 0});
        struct rows rows = bench_interval(bench, (double)tick / 2);
        text = arena_printf(arena, "%s%s", text, print_part(&bench->result, &rows));
    }
    bench_read(bench, 0, NO_PLACE, (struct count){12});
    bench_finish(bench);
    return arena_printf(arena, "%s%s", text, print_part(&bench->result, NULL));
}

static struct result *parse(const char *text)
{
    struct result *result = result_new(arena, atlas_new(arena));
    ck_assert_msg(saved_parse(text, strlen(text), result, &error), "%s", error.cause);
    return result;
}

UNIT_TEST(text_is_a_count_a_name_and_remarks)
{
    ck_assert_str_eq(print(two_events(), FORMAT_TEXT),
                     "3692388 BACK_END_BUBBLE_ALL\n"
                     "  40210 branch-misses # scaled, counted 50.0% of the time\n");
}

UNIT_TEST(text_puts_only_a_cpu_before_the_count)
{
    struct bench *bench = bench_new("hits,gone,unseen");
    bench_measure(bench, 1)->remark = "system-wide";
    bench_measure(bench, 2)->hidden = true;
    bench_read(bench, 0, 0, (struct count){1000, 100000, 99999});
    bench_read(bench, 2, 0, (struct count){123456789});
    bench_read(bench, 1, 0, (struct count){0})->quality = QUALITY_UNSUPPORTED;
    bench_finish(bench);
    ck_assert_str_eq(print(bench, FORMAT_TEXT),
                     "CPU0    1000 hits # scaled, counted 99.9% of the time\n"
                     "CPU0     n/a gone # unsupported, system-wide\n");
    bench = one_event("hits", 5);
    bench->result.rows.items[0].point.at[AXIS_TASK] =
        atlas_add_task(bench->result.atlas, "my sort", 12, 13);
    ck_assert_str_eq(print(bench, FORMAT_TEXT), "5 hits # my sort[12/13]\n");
}

UNIT_TEST(numbers_for_people)
{
    static const struct {
        long double value;
        enum counter_format format;
        const char *text;
    } cases[] = {
        {1024, COUNTER_US, "1,024"},
        {1024, COUNTER_EU, "1.024"},
        {1024, COUNTER_HEX, "0x0000000000000400"},
        {999, COUNTER_US, "999"},
        {0, COUNTER_EU, "0"},
        {-1234.5, COUNTER_EU, "-1.234,5"},
        {-123, COUNTER_US, "-123"},
        {1234567.8, COUNTER_US, "1,234,568"},
        {1.0L / 3, COUNTER_PLAIN, "0.33333"},
        {99.999999, COUNTER_PLAIN, "100"},
        {1.5e-12, COUNTER_PLAIN, "1.5000e-12"},
        {UINT64_MAX, COUNTER_US, "18,446,744,073,709,551,615"},
        {UINT64_MAX, COUNTER_HEX, "0xffffffffffffffff"},
        {0x1p65L, COUNTER_HEX, "36893488147419103232"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_str_eq(number_text(arena, cases[i].value, cases[i].format), cases[i].text);
    ck_assert_str_eq(number_change(arena, 0.00002), "+0.0020%");
    ck_assert_str_eq(number_duration(arena, 1250000), "1.25 ms");
}

UNIT_TEST(hexadecimal_is_for_counts_only)
{
    struct bench *bench = bench_new("hits");
    bench_metric(bench, "twice", "2 * hits");
    bench_read(bench, 0, NO_PLACE, (struct count){255});
    bench_finish(bench);
    options.counter_format = COUNTER_HEX;
    ck_assert_str_eq(print(bench, FORMAT_TEXT), "0x00000000000000ff hits\n"
                                                "               510 twice\n");
    assert_contains(print(bench, FORMAT_CSV), "\nhits,255,");
}

UNIT_TEST(header_and_times)
{
    struct bench *bench = one_event("hits", 5);
    bench->result.date = 1000000000;
    bench->result.host.name = "node\n7";
    options.with_header = options.show_time = true;
    const char *text = print(bench, FORMAT_TEXT);
    assert_contains(text, "# date: 2001-09-09T01:46:40Z\n");
    assert_contains(text, "# host: node\\n7\n");
    assert_contains(text, "# command: work 'two words'\n#\n5 hits\n"
                          "real 1h02m03.004s user 0h00m01.500s sys 0h00m00.000s\n");
    assert_contains(print(bench, FORMAT_MARKDOWN), "`work 'two words'`: real 1h02m03.004s");
}

UNIT_TEST(csv_has_one_header)
{
    struct bench *bench = two_events();
    const char *rows =
        "BACK_END_BUBBLE_ALL,3692388,,exact,3692388,1,0,,,,3692388,3692388,3692388,,,,,"
        "work 'two words',,,,\r\n"
        "branch-misses,40210,,scaled,20105,0.5,0,,,,40210,40210,40210,,,,,"
        "work 'two words',,,,\r\n";
    ck_assert_str_eq(print(bench, FORMAT_CSV),
                     arena_printf(arena,
                                  "event,value,unit,quality,raw,coverage,command,place,time,"
                                  "stddev,min,median,max,change,low,high,verdict,"
                                  "case,date,tags,parameters,filter\r\n%s",
                                  rows));
    report = (struct report){.continues = true};
    ck_assert_str_eq(print_part(&bench->result, NULL), rows);
}

UNIT_TEST(separated_output_has_the_columns_of_perf_stat)
{
    options.separator = ";";
    struct bench *bench = bench_new("task-clock,a;b,starved");
    bench_measure(bench, 0)->unit = "ns";
    bench_metric(bench, "half", "{task-clock} / 2");
    bench_read(bench, 0, 0, (struct count){1250000, 9, 9});
    bench_read(bench, 1, 0, (struct count){0})->quality = QUALITY_UNSUPPORTED;
    bench_read(bench, 2, 0, (struct count){0, 9, 0});
    bench_finish(bench);
    ck_assert_str_eq(print(bench, FORMAT_PERF), "CPU0;1.25;msec;task-clock;9;100.00;;\n"
                                                "CPU0;<not supported>;;\"a;b\";0;0.00;;\n"
                                                "CPU0;<not counted>;;starved;0;0.00;;\n"
                                                "CPU0;;;;;;625000;half\n");
    /* Runs of 99, 100 and 101 have a standard error of 0.577. */
    assert_contains(print(two_commands(), FORMAT_PERF),
                    "\n1.00;msec;task-clock;0.58%;0;100.00;;\n");
}

UNIT_TEST(intervals_are_streamed)
{
    options.separator = ",";
    ck_assert_str_eq(with_intervals(FORMAT_TEXT),
                     "12 hits # at 0.500 s\n 0 hits # at 1.000 s\n12 hits # total\n");
    ck_assert_str_eq(with_intervals(FORMAT_PERF), "0.500000000,12,,hits,0,100.00,,\n"
                                                  "1.000000000,0,,hits,0,100.00,,\n"
                                                  "summary,12,,hits,0,100.00,,\n");
    assert_contains(with_intervals(FORMAT_MARKDOWN),
                    "|\n| 1.000 |  | `hits` | 0 |  |\n| total |  | `hits` | 12 |  |\n");
    struct result *result = parse(with_intervals(FORMAT_JSON));
    ck_assert_uint_eq(result->rows.count, 3);
    ck_assert_ldouble_eq(result->rows.items[1].time, 1);
    ck_assert_ldouble_nan(result->rows.items[2].time);
}

UNIT_TEST(only_a_terminal_gets_histograms_and_colour)
{
    struct bench *bench = two_commands();
    const char *piped = print(bench, FORMAT_TEXT);
    assert_contains(piped,
                    "# command 1: slow | er\n2000000 task-clock # stddev 10000, min 1990000");
    assert_contains(piped, "1.00 ms  2.00 ms  +100.0%  +97.7% to +102.3%  higher\n");
    ck_assert(!strchr(piped, '\033') && !strstr(piped, "█"));
    report.terminal = report.colour = true;
    const char *shown = print(bench, FORMAT_TEXT);
    assert_contains(shown, "task-clock # █   █  █ 2.00 ms");
    assert_contains(shown, "\033[1;31mhigher\033[0m");
}

UNIT_TEST(markdown_leads_with_the_comparison)
{
    const char *text = print(two_commands(), FORMAT_MARKDOWN);
    assert_contains(text, "| event | baseline | value | change | 95% interval | verdict |\n"
                          "|---|---:|---:|---:|---:|---|\n"
                          "| `task-clock` | 1.00 ms | 2.00 ms | **+100.0%** | +97.7% to +102.3% | "
                          "**higher** |\n\n<details>");
    assert_contains(text, "**Change from command 0 to command 1**: `slow | er`\n");
    assert_contains(text, "| `slow \\| er` | `task-clock` | 2000000 |");
}

UNIT_TEST(awkward_text_stays_text)
{
    struct bench *bench = one_event("=a,\"b\"\n\033[2J\xff`|é\xc2\x9b", 1);
    ck_assert_str_eq(print(bench, FORMAT_TEXT), "1 =a,\"b\"\\n\\x1b[2J\\xff`|é\\xc2\\x9b\n");
    assert_contains(print(bench, FORMAT_CSV), "\n\"'=a,\"\"b\"\"\n\\x1b[2J\\xff`|é\\xc2\\x9b\",1,");
    assert_contains(print(bench, FORMAT_JSONL),
                    "\"=a,\\\"b\\\"\\u000a\\u001b[2J\\ufffd`|é\\u009b\",");
    assert_contains(print(bench, FORMAT_MARKDOWN),
                    "| `` =a,\"b\"\\n\\x1b[2J\\xff`\\|é\\xc2\\x9b `` | 1 |");
    ck_assert_str_eq(escape_markdown(arena, "<b>*x*</b>"), "\\<b\\>\\*x\\*\\</b\\>");
    for (const char *first = "=+-@"; *first; first++)
        assert_contains(print(one_event(arena_printf(arena, " %c1", *first), 1), FORMAT_CSV),
                        "\n' ");
}

/* Jansson judges what is well formed. */
UNIT_TEST(any_bytes_give_valid_json_and_valid_text_is_unchanged)
{
    static const char bytes[] =
        "a\"\\\n\x7f\x80\x8f\x90\x9f\xa0\xbf\xc1\xc2\xe0\xed\xef\xf0\xf4\xf5";
    unsigned seed = 1;
    for (int trial = 0; trial < 3000; trial++) {
        char name[5] = {0};
        for (int i = rand_r(&seed) % 4; i >= 0; i--)
            name[i] = bytes[(size_t)rand_r(&seed) % strlen(bytes)];
        json_t *row = json_loads(print(one_event(name, 1), FORMAT_JSONL), 0, NULL);
        json_t *valid = json_string(name);
        ck_assert_ptr_nonnull(row);
        ck_assert(!valid || json_equal(valid, json_object_get(row, "event")));
        json_decref(valid);
        json_decref(row);
    }
}

UNIT_TEST(the_largest_count_is_saved_and_read_exactly)
{
    struct bench *bench = one_event("\"18446744073709551614", UINT64_MAX - 1);
    const char *text = print(bench, FORMAT_JSON);
    assert_contains(text, "\"value\": 18446744073709551614,");
    const struct row *row = parse(text)->rows.items;
    ck_assert_uint_eq((uint64_t)row->value, UINT64_MAX - 1);
    ck_assert_str_eq(row->measure->label, "\"18446744073709551614");
}

UNIT_TEST(a_saved_result_prints_as_it_did)
{
    struct bench *bench = two_commands();
    struct bench again = {.result = *parse(print(bench, FORMAT_JSON))};
    options.separator = ",";
    for (enum format format = FORMAT_TEXT; format <= FORMAT_PERF; format++) {
        const char *first = print(bench, format);
        ck_assert_str_eq(print(&again, format), first);
    }
}

static const char *print_without_zeros(const struct bench *bench)
{
    struct bench trimmed = {*trim_result(&bench->result, &(struct trimming){.hides_zero = true})};
    return print(&trimmed, FORMAT_TEXT);
}

UNIT_TEST(a_hidden_zero_moves_no_count_of_a_function_to_another_column)
{
    static const uint64_t counts[][3] = {{30, 0, 7}, {10, 2, 5}, {0, 90, 4}};
    struct bench *bench = bench_new("a,b,c");
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        for (size_t event = 0; event < 3; event++)
            bench_read(bench, event, NO_PLACE, (struct count){counts[i][event]})
                ->point.at[AXIS_FUNCTION] =
                atlas_add_function(bench->result.atlas, arena_printf(arena, "f%zu", i), "work");
    bench_finish(bench);
    assert_contains(print_without_zeros(bench), "# The largest 3 of 3 functions\n"
                                                "# | share   a   b  c  object  function\n"
                                                "# | 75.0%  30      7  work    f0\n"
                                                "# | 25.0%  10   2  5  work    f1\n"
                                                "# |  0.0%      90  4  work    f2\n");
}

UNIT_TEST(hiding_zeros_keeps_a_metric_that_has_a_value)
{
    struct bench *bench = bench_new("idle,input");
    bench_measure(bench, 1)->hidden = true;
    bench_metric(bench, "half", "input / 2");
    bench_metric(bench, "undefined", "input / idle");
    bench_read(bench, 0, NO_PLACE, (struct count){0});
    bench_read(bench, 1, NO_PLACE, (struct count){14});
    bench_finish(bench);
    ck_assert_str_eq(print_without_zeros(bench), "7 half\n");
}

UNIT_TEST(a_table_has_the_whole_of_a_long_unit)
{
    struct bench *bench = one_event("hits", 5);
    bench_measure(bench, 0)->unit = "cache lines fetched in µs";
    assert_contains(print(bench, FORMAT_TABLE), "cache lines fetched in µs\n");
}

UNIT_TEST(a_narrow_window_gets_no_empty_band_of_a_grid)
{
    struct bench *bench = two_commands();
    options.format = FORMAT_TABLE;
    report = (struct report){.width = 12};
    const char *text = print_part(&bench->result, NULL);
    assert_contains(text, "+100.0%");
    ck_assert_ptr_null(strstr(text, "# |\n"));
}

/* CommonMark has no empty emphasis, and would show the stars. */
UNIT_TEST(markdown_leaves_the_verdict_of_a_gated_case_empty)
{
    struct bench *bench = two_commands();
    struct result *result = &bench->result;
    result->suite = "work.suite";
    result->comparisons->gate = GATE_FAILED;
    result->rows.items->comparison =
        &(struct comparison){.row = result->rows.items, .verdict = VERDICT_SAME};
    standings_find(result, (struct case_verdict[]){{.standing = STANDING_COUNTED},
                                                   {.standing = STANDING_COUNTED}});
    const char *text = print(bench, FORMAT_MARKDOWN);
    assert_contains(text, "| verdict |");
    ck_assert_ptr_null(strstr(text, "****"));
}
