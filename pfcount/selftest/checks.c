#include "pfcount/selftest/checks.h"

#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "base/text.h"
#include "pfcount/metric/topdown_words.h"
#include "pfcount/selftest/work.h"
#include "pfcount/series.h"
#include "pfcount/setting.h"

enum {
    PASSES = 10000000,
    PAGES = 1000,
    WRITES = 1000,
    /* More than any PMU has counters, so that they must take turns. */
    COPIES = 24,
};

/* Interrupts add a few instructions, and the start-up is not quite the same twice. */
static const long double count_tolerance = 0.005L;
static const long double fault_tolerance = 0.02L;
static const long double scaled_tolerance = 0.15L;
static const long double long_run = 400 * NS_PER_MS;

struct tester {
    struct arena *arena;
    job_settler *settle;
    struct checks checks;
    long double pass_time; /* Nanoseconds. */
};

/* NULL, with the reason in the check's detail, if it cannot be counted. */
static const struct result *count(const struct tester *tester, struct check *check,
                                  const char *option, const char *work, uint64_t amount)
{
    struct arena *arena = tester->arena;
    const char *const words[] = {"pfcount", option, "/proc/self/exe",
                                 WORK_WORD, work,   arena_printf(arena, "%010" PRIu64, amount)};
    char **argv = ARENA_NEW(arena, char *, COUNT_OF(words) + 1);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        argv[i] = arena_strdup(arena, words[i]);
    struct job *job = ARENA_NEW(arena, struct job, 1);
    struct setting *setting = ARENA_NEW(arena, struct setting, 1);
    struct stage *stage = ARENA_NEW(arena, struct stage, 1);
    struct series series = {.measurement = &setting->main, .referee = &stage->referee};
    struct error why;
    bool ran =
        tester->settle(arena, COUNT_OF(words), argv, job, &why) &&
        stage_open(stage, arena, job, &why) && setting_open(setting, arena, stage, job, &why) &&
        series_run(&series, &why) &&
        (series.status == 0 || error_set(&why, "the work ended with status %d", series.status));
    setting_close(setting);
    stage_close(stage);
    check->detail = ran ? NULL : arena_strdup(arena, why.cause);
    return ran ? setting->main.result : NULL;
}

static struct check *begin_check(struct tester *tester, const char *name)
{
    struct check *check = ARENA_PUSH(tester->arena, tester->checks.items, tester->checks.count);
    *check =
        (struct check){name, FINDING_NOT_TRIED, NAN, NAN, "there is no loop for this architecture"};
    return check;
}

static void judge_count(struct arena *arena, struct check *check, long double tolerance)
{
    bool is_right = fabsl(check->measured - check->expected) <= tolerance * check->expected;
    check->finding = is_right ? FINDING_RIGHT : FINDING_WRONG;
    check->detail = isnan(check->measured) ? "it opens, but never gets a counter"
                                           : arena_printf(arena, "counted %.0Lf for %.0Lf",
                                                          check->measured, check->expected);
}

struct known_count {
    const char *name, *events, *work;
    uint64_t amount;
    unsigned each; /* Events in one unit of the work. */
    long double tolerance;
};

/* The difference between two runs leaves the start-up out. Gives the longer run. */
static const struct result *check_count(struct tester *tester, struct known_count known)
{
    struct arena *arena = tester->arena;
    struct check *check = begin_check(tester, known.name);
    const char *option = arena_printf(arena, "--events=%s", known.events);
    if (text_same(known.work, "loop") && !work_has_loop())
        return NULL;
    const struct result *brief = count(tester, check, option, known.work, 1);
    const struct result *full =
        brief ? count(tester, check, option, known.work, 1 + known.amount) : NULL;
    if (!full)
        return NULL;
    const struct row *row = full->rows.items;
    if (row->quality == QUALITY_APPROXIMATE || row->measure->levels & LEVEL_KERNEL) {
        check->detail = row->reason ? row->reason : "the kernel's own work cannot be left out";
        return NULL;
    }
    check->expected = (long double)known.amount * known.each;
    check->measured = row->value - brief->rows.items->value;
    judge_count(arena, check, row->quality == QUALITY_SCALED ? scaled_tolerance : known.tolerance);
    return full;
}

static struct check *latest(const struct tester *tester)
{
    return &tester->checks.items[tester->checks.count - 1];
}

/* A pass takes from a third of a cycle on the widest cores to a few on the simplest. */
static void check_cycles(struct tester *tester)
{
    if (!check_count(tester, (struct known_count){"cycles", "cycles", "loop", PASSES, 1, 0}))
        return;
    struct check *check = latest(tester);
    long double each = check->measured / PASSES;
    check->finding = each >= 0.2L && each <= 50 ? FINDING_RIGHT : FINDING_WRONG;
    check->expected = NAN;
    check->detail =
        arena_printf(tester->arena, "counted %.2Lf for a pass of two instructions", each);
}

static void check_group(struct tester *tester)
{
    const struct result *result =
        check_count(tester, (struct known_count){"group", "{instructions,cycles}", "loop", PASSES,
                                                 2, count_tolerance});
    const struct row *rows = result ? result->rows.items : NULL;
    if (rows && (!(rows[1].value > 0) || fabs(rows[0].coverage - rows[1].coverage) > 0.01)) {
        latest(tester)->finding = FINDING_WRONG;
        latest(tester)->detail = "its members did not count together";
    }
}

static uint64_t passes_for_long_run(const struct tester *tester)
{
    return (uint64_t)fminl(fmaxl(long_run / tester->pass_time, PASSES), UINT32_MAX);
}

static void check_multiplexing(struct tester *tester)
{
    struct check *check = begin_check(tester, "multiplexing");
    struct strings copies = {0};
    while (copies.count < COPIES)
        strings_add(tester->arena, &copies, "instructions");
    uint64_t passes = passes_for_long_run(tester);
    const char *option =
        arena_printf(tester->arena, "--events=%s", strings_join(tester->arena, copies, ","));
    const struct result *result =
        work_has_loop() ? count(tester, check, option, "loop", passes) : NULL;
    if (!result)
        return;
    bool took_turns = false;
    check->expected = check->measured = 2 * (long double)passes;
    for (const struct row *row = result->rows.items; row < result->rows.items + COPIES; row++) {
        took_turns |= row->quality != QUALITY_EXACT;
        if (isnan(row->value) ||
            fabsl(row->value - check->expected) > fabsl(check->measured - check->expected))
            check->measured = row->value;
    }
    judge_count(tester->arena, check, scaled_tolerance);
    check->detail = arena_printf(tester->arena, "the worst of %d: %s", COPIES, check->detail);
    if (!took_turns && check->finding == FINDING_RIGHT)
        *check = (struct check){check->name, FINDING_NOT_TRIED, NAN, NAN,
                                "the events never had to take turns"};
}

/* On a hybrid, the tree of the cores that did most of the work. */
static const char *busiest_cores(const struct rows *rows)
{
    const struct row *busiest = NULL;
    for (const struct row *row = rows->items; row < rows->items + rows->count; row++)
        if (row_tree(row) && (!busiest || row->running_time > busiest->running_time))
            busiest = row;
    return busiest ? row_tree(busiest)->cores : NULL;
}

static void check_topdown(struct tester *tester)
{
    struct check *check = begin_check(tester, "top-down");
    const struct result *result = work_has_loop() ? count(tester, check, "--topdown=1", "loop",
                                                          passes_for_long_run(tester) / 2)
                                                  : NULL;
    if (!result)
        return;
    const char *cores = busiest_cores(&result->rows);
    long double retiring = 0;
    bool is_in_range = true;
    check->expected = 100;
    check->measured = 0;
    for (const struct row *row = result->rows.items; row < result->rows.items + result->rows.count;
         row++) {
        if (!row_tree(row) || !text_equal(row_tree(row)->cores, cores))
            continue;
        check->measured += row->value;
        retiring += topdown_area_of(row->measure->label) == AREA_RETIRING ? row->value : 0;
        is_in_range &= row->value >= -1 && row->value <= 101;
    }
    bool is_right = is_in_range && fabsl(check->measured - 100) <= 5 && retiring >= 2;
    check->finding = is_right ? FINDING_RIGHT : FINDING_WRONG;
    check->detail =
        isnan(check->measured)
            ? "its events open, but give no shares"
            : arena_printf(tester->arena, "level 1 adds up to %.1Lf%%, of which %.1Lf%% retires",
                           check->measured, retiring);
}

struct checks checks_run(struct arena *arena, job_settler *settle)
{
    struct tester tester = {arena, settle, .pass_time = 1};
    const char *watchpoint = arena_printf(arena, "mem:0x%x/1:w", WATCHED_ADDRESS);
    check_count(&tester, (struct known_count){"page-faults", "page-faults", "pages", PAGES, 1,
                                              fault_tolerance});
    check_count(&tester, (struct known_count){"breakpoint", watchpoint, "writes", WRITES, 1, 0});
    const struct result *loop =
        check_count(&tester, (struct known_count){"instructions", "instructions", "loop", PASSES, 2,
                                                  count_tolerance});
    if (loop)
        tester.pass_time = fmaxl((long double)loop->cases->real_time / PASSES, 0.1L);
    check_count(&tester,
                (struct known_count){"branches", "branches", "loop", PASSES, 1, count_tolerance});
    check_cycles(&tester);
    check_group(&tester);
    check_multiplexing(&tester);
    check_topdown(&tester);
    return tester.checks;
}
