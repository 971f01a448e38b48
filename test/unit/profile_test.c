#include "pfcount/source/valgrind/stock/profile.h"
#include "test/unit/unit.h"

static struct profile parse(bool by_callgrind, const char *text)
{
    static const char *functions[] = {"work", "work.part.0"};
    struct profile profile = {.by_callgrind = by_callgrind, .functions = {functions, 2}};
    for (char *rest = arena_strdup(arena, text); rest;)
        profile_take_line(&profile, strsep(&rest, "\n"));
    return profile;
}

UNIT_TEST(totals_are_paired_with_the_events_line)
{
    struct profile profile = parse(true, "events: Ir New Dw Dr Bc\nsummary: 9\ntotals: 1 2 3 4\n");
    ck_assert(profile.complete);
    ck_assert_uint_eq(profile.costs[COST_IR], 1);
    ck_assert_uint_eq(profile.costs[COST_DW], 3);
    ck_assert_uint_eq(profile.costs[COST_DR], 4);
    ck_assert_uint_eq(profile.costs[COST_BC], 0);
    ck_assert_uint_eq(profile.costs[COST_CALLS], 0);
    ck_assert(profile.present & COST(BC));
    ck_assert(!(profile.present & COST(BI)));
}

UNIT_TEST(a_damaged_profile_is_not_complete)
{
    ck_assert(parse(false, "events: Ir Bc\nsummary: 5 1").complete);
    ck_assert(!parse(false, "events: Ir Bc\nsummary: 5").complete);
    ck_assert(!parse(false, "events: Ir\nsummary: 5 1").complete);
    ck_assert(!parse(true, "events: Ir\ntotals: five").complete);
    ck_assert(!parse(true, "events: Ir\nsummary: 5\nfn=main\n").complete);
    ck_assert(!parse(true, "cmd: sh -c\nevents: Ir\ntotals: 7\nevents: Ir\n").complete);
}

UNIT_TEST(only_outermost_calls_are_counted)
{
    struct profile profile = parse(true, "events: Ir\n"
                                         "fn=main\ncfn=work@@V1\ncalls=3 0\ncfn=other\ncalls=7 0\n"
                                         "cfn=work.part.0\ncalls=1 0\n"
                                         "fn=work\ncfn=work\ncalls=20 0\n"
                                         "fn=other\ncfn=work'2\ncalls=100 0\n");
    ck_assert_uint_eq(profile.costs[COST_CALLS], 4);
    ck_assert(!profile.clones_nest);
    ck_assert(parse(true, "events: Ir\nfn=work\ncfn=work.part.0\ncalls=1 0\n").clones_nest);
}
