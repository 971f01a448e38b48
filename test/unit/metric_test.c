#include <math.h>

#include "base/limits.h"
#include "libevents/spelling.h"
#include "pfcount/metric/catalogue.h"
#include "pfcount/metric/formula.h"
#include "pfcount/metric/metric_file.h"
#include "test/unit/unit.h"

static struct metric define(const char *formula)
{
    struct metric metric = {0};
    ck_assert_msg(metric_define(arena, "m", formula, &metric, &error), "%s", error.cause);
    return metric;
}

static long double evaluated(const char *formula, const long double *inputs)
{
    struct metric metric = define(formula);
    long double *values = metric_new_values(arena, &metric);
    memcpy(values, inputs, metric.inputs.count * sizeof *values);
    return metric_evaluate(&metric, values);
}

/* The inputs are 6, 3 and 0, in the order of their first use. */
static long double value_of(const char *formula)
{
    return evaluated(formula, (const long double[]){6, 3, 0});
}

static const char *refusal(const char *formula)
{
    ck_assert(!metric_define(arena, "m", formula, &(struct metric){0}, &error));
    return error.cause;
}

static const char *repeated(const char *text, size_t times)
{
    char *result = arena_alloc(arena, strlen(text) * times + 1, 1);
    for (char *end = result; times > 0; times--)
        end = stpcpy(end, text);
    return result;
}

static bool request_list(const char *list, struct metrics *metrics)
{
    return metrics_requested(arena, &(struct metric_setting){.notes = &(struct notes){arena}},
                             (struct strings){&list, 1}, (struct strings){0}, metrics, &error);
}

static struct metrics requested(const char *list)
{
    struct metrics metrics;
    ck_assert_msg(request_list(list, &metrics), "%s", error.cause);
    return metrics;
}

static const char *list_refusal(const char *list)
{
    ck_assert(!request_list(list, &(struct metrics){0}));
    return error_text(arena, &error);
}

static bool parse_file(const char *text, struct metrics *metrics)
{
    return metric_file_parse(arena, "f", arena_strdup(arena, text), strlen(text), metrics, &error);
}

UNIT_TEST(formulas_follow_school_arithmetic)
{
    static const struct {
        const char *formula;
        double value;
    } cases[] = {
        {"a + b * 2", 12}, {"(a + b) * 2", 18}, {"a - b - 1", 2},          {"a / b / 2", 1},
        {"-a * -b", 18},   {"a-1", 5},          {"a*1e3+0x10+.5", 6016.5}, {"a / A", 1},
        {"min(a,b,4)", 3}, {"MAX (a, b)", 6},   {"abs(1 - a)", 5},         {"{a}-{b}", 3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_msg(value_of(cases[i].formula) == cases[i].value, "%s", cases[i].formula);
}

UNIT_TEST(no_number_comes_from_a_zero_divisor_or_a_missing_input)
{
    ck_assert(isnan(value_of("a + b / c")));
    ck_assert(isnan(value_of("min(a, 1 / (1 / (b - 3)))")));
    ck_assert(isnan(evaluated("max(a, b) * 0", (const long double[]){NAN, 1})));
    ck_assert(!signbit(value_of("-(a - 6)")));
}

UNIT_TEST(names_keep_their_hyphens_masks_and_commas)
{
    struct metric metric = define("branch-misses/branches - L1-dcache-loads:u + { cpu/a=1,b/ }");
    ck_assert_uint_eq(metric.inputs.count, 4);
    ck_assert_str_eq(metric.inputs.items[0], "branch-misses");
    ck_assert_str_eq(metric.inputs.items[2], "L1-dcache-loads:u");
    ck_assert_str_eq(metric.inputs.items[3], "cpu/a=1,b/");
}

UNIT_TEST(errors_point_at_the_place)
{
    assert_contains(refusal("a / * b"), "at '* b', column 5 of 'a / * b'");
    assert_contains(refusal("(a + b"), "expected an operator or ')' at the end");
    assert_contains(refusal("a b"), "expected an operator at 'b', column 3");
    assert_contains(refusal("1 + {a"), "the brace is not closed at '{a', column 5");
    assert_contains(refusal("{ }"), "the braces are empty");
    assert_contains(refusal("2x"), "the number is malformed");
    assert_contains(refusal("1e99999"), "the number is malformed");
    assert_contains(refusal("sqrt(a)"), "no such function");
    assert_contains(refusal("min(a)"), "a second value");
    assert_contains(refusal(""), "expected an event");
}

static const char *nested(size_t depth)
{
    return arena_printf(arena, "%sa%s", repeated("0+1*max(0,", depth), repeated(")", depth));
}

UNIT_TEST(formulas_have_limits)
{
    ck_assert(value_of(nested(MAX_FORMULA_DEPTH)) == 6);
    assert_contains(refusal(nested(MAX_FORMULA_DEPTH + 1)), "nest too deeply");
    assert_contains(refusal(repeated("a+", MAX_FORMULA_BYTES)), "longer than the limit");
    assert_contains(refusal(repeated("a", MAX_EVENT_NAME + 1)), "the name is too long");
}

UNIT_TEST(a_list_mixes_names_and_definitions)
{
    struct metrics metrics = requested(" IPC , x = min(a, {p/q,r/}),ipc,");
    ck_assert_uint_eq(metrics.count, 2);
    ck_assert_str_eq(metrics.items[0].name, "IPC");
    ck_assert_str_eq(metrics.items[0].formula, "instructions / cycles");
    ck_assert_str_eq(metrics.items[1].inputs.items[1], "p/q,r/");
}

UNIT_TEST(metrics_are_written_out_in_those_that_use_them)
{
    struct metrics metrics = requested("a=1/b+{ipc},b=2*ipc,c=PCIE_DATA_BYTES/2");
    ck_assert_str_eq(metric_written_out(arena, &metrics.items[0]),
                     "1/(2*(instructions / cycles))+{ipc}");
    ck_assert_str_eq(metrics.items[2].model, "snbep");
    assert_contains(metrics.items[2].note, "broken");
}

UNIT_TEST(a_definition_replaces_a_built_in_one_and_changes_no_other)
{
    struct metrics metrics = requested("ipc=a/b,branches=2*ipc,branch-miss-rate");
    ck_assert_str_eq(metric_written_out(arena, &metrics.items[1]), "2*(a/b)");
    ck_assert_str_eq(metric_written_out(arena, &metrics.items[2]), "branch-misses / branches");
}

UNIT_TEST(bad_lists_are_refused)
{
    assert_contains(list_refusal("icp"), "did you mean ipc?");
    assert_contains(list_refusal("stall-brakedown"), "did you mean stall-breakdown?");
    assert_contains(list_refusal("nothing-like-it"), "pfcount -l");
    assert_contains(list_refusal(" , "), "empty");
    assert_contains(list_refusal("a=1,A=2"), "already defined");
    assert_contains(list_refusal("a b=1"), "cannot name a metric");
    assert_contains(list_refusal("a=b,b=c,c=a+1"), "metric c: using a makes it depend on itself");
}

/* Each metric uses the next, `times` times. */
static const char *chain(int length, size_t times)
{
    const char *list = "";
    for (int i = 0; i < length; i++)
        list = arena_printf(arena, "%sm%d=%s1,", list, i,
                            repeated(arena_printf(arena, "m%d+", i + 1), times));
    return list;
}

UNIT_TEST(metrics_that_use_metrics_have_limits)
{
    assert_contains(list_refusal(chain(60, 2)), "longer than the limit");
    assert_contains(list_refusal(chain(200, 1)), "nest deeper than the limit");
    assert_contains(list_refusal(chain(MAX_METRICS, 0)), "more metrics than the limit");
}

UNIT_TEST(the_stall_breakdown_needs_six_events)
{
    struct metrics metrics = requested("stall-breakdown");
    ck_assert_uint_eq(metrics.count, 5);
    for (size_t i = 0; i < metrics.count; i++) {
        ck_assert(metrics.items[i].is_share);
        ck_assert_uint_eq(metrics.items[i].inputs.count, 2);
        ck_assert_str_eq(metrics.items[i].inputs.items[1], "BACK_END_BUBBLE_ALL");
    }
}

UNIT_TEST(every_built_in_metric_explains_itself)
{
    struct metrics known;
    ck_assert(metrics_known(arena, &(struct metric_setting){.notes = &(struct notes){arena}},
                            (struct strings){0}, &known, &error));
    for (size_t i = 0; i < known.count; i++)
        ck_assert_ptr_nonnull(known.items[i].description);
}

static bool is_listed(const void *list, const char *event)
{
    return !list || strstr(list, event);
}

UNIT_TEST(a_default_metric_needs_all_its_inputs)
{
    ck_assert_uint_eq(metrics_default(arena, is_listed, NULL).count, 6);
    ck_assert_uint_eq(metrics_default(arena, is_listed, "instructions").count, 0);
    struct metrics metrics = metrics_default(arena, is_listed, "instructions cycles");
    ck_assert_uint_eq(metrics.count, 1);
    ck_assert_str_eq(metrics.items[0].name, "ipc");
    ck_assert_uint_eq(metrics.items[0].inputs.count, 2);
}

static bool names_match(const char *a, const char *b)
{
    struct spelling first = spelling_of(arena, a);
    struct spelling second = spelling_of(arena, b);
    return spellings_match(&first, &second);
}

UNIT_TEST(an_input_matches_other_spellings_but_not_other_levels)
{
    ck_assert(names_match("cycles", "CPU-CYCLES"));
    ck_assert(names_match("cs:uk", "context-switches:ku"));
    ck_assert(names_match("BACK_END_BUBBLE_ALL", "back_end_bubble:all"));
    ck_assert(!names_match("cycles", "cycles:k"));
    ck_assert(!names_match("branches", "branch-misses"));
}

UNIT_TEST(files_are_read_as_people_save_them)
{
    static const char *const texts[] = {
        "[r]\nformula\u00a0= a /\u00a0{b#c}\nnote = see #1; or not\nshare = yes\n",
        "\xef\xbb\xbf# Title\r\n\r\n [ r ] ; why\r\n\tFormula: a / \\\r\n  {b#c}  # why\r\n"
        "NOTE=\"see #1; or not\"\r\nShare=True",
        "# no continuation \\\r[r]\rformula = 'a / {b#c}'\rnote = see #1;\\\r or not\rshare=yes\r",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct metrics metrics = {0};
        ck_assert_msg(parse_file(texts[i], &metrics), "%s", error.cause);
        ck_assert_str_eq(metrics.items[0].name, "r");
        ck_assert_str_eq(metrics.items[0].formula, "a / {b#c}");
        ck_assert_str_eq(metrics.items[0].note, "see #1; or not");
        ck_assert(metrics.items[0].is_share);
    }
}

UNIT_TEST(a_bad_file_gets_its_line)
{
    static const char *const cases[][2] = {
        {"\n\nMy metrics\n", "f: line 3: 'My metrics' is not"},
        {"[a\n", "f: line 1: expected ']'"},
        {"[a]\nformula=1\nb=2\n", "f: line 3: 'b' is not a key of [a]"},
        {"[a]\nunit=x\nunit=y\n", "f: line 3: [a] has its unit twice"},
        {"[a]\nshare=perhaps\n", "f: line 2: expected yes or no"},
        {"b=1\n[a]\n", "f: line 2: metric a has no formula"},
        {"a=1\na=2\n", "f: line 2: metric a is already defined (f: line 1)"},
        {"# nothing\n", "f defines no metric"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert(!parse_file(cases[i][0], &(struct metrics){0}));
        assert_contains(error.cause, cases[i][1]);
    }
}
