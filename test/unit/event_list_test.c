#include "base/limits.h"
#include "libevents/spelling.h"
#include "test/unit/events_support.h"

static struct event_specs parsed(const char *text)
{
    struct event_specs specs = {0};
    ck_assert_msg(event_list_parse(arena, text, &specs, &error), "%s", error.cause);
    return specs;
}

static const char *parse_error(const char *text)
{
    struct event_specs specs = {0};
    ck_assert_msg(!event_list_parse(arena, text, &specs, &error), "accepted '%s'", text);
    return error.cause;
}

UNIT_TEST(commas_part_events_except_between_the_slashes_of_a_pmu)
{
    struct event_specs specs = parsed(" cs ,cpu/event=1,umask=2/u,\tmem:0x10/8:w , msr/tsc/\r\n");
    const char *names[] = {"cs", "cpu/event=1,umask=2/u", "mem:0x10/8:w", "msr/tsc/"};
    ck_assert_uint_eq(specs.count, COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ck_assert_str_eq(specs.items[i].name, names[i]);
}

UNIT_TEST(groups_are_told_apart_within_a_list_and_across_lists)
{
    struct event_specs specs = parsed("{a, b}:uk, c, { d }");
    ck_assert(event_list_parse(arena, "{e}", &specs, &error));
    const struct event_spec *spec = specs.items;
    ck_assert(spec[0].group != 0 && spec[0].group == spec[1].group && spec[2].group == 0);
    ck_assert(spec[3].group != 0 && spec[3].group != spec[0].group);
    ck_assert(spec[4].group != spec[3].group && spec[4].group != spec[0].group);
    ck_assert_str_eq(spec[1].group_modifiers, "uk");
    ck_assert_ptr_null(spec[3].group_modifiers);
}

UNIT_TEST(a_bad_list_is_refused_with_the_place)
{
    assert_contains(parse_error(""), "expected an event at the end");
    assert_contains(parse_error("a,,b"), "expected an event before ',b'");
    assert_contains(parse_error("{a,b"), "expected '}' at the end");
    assert_contains(parse_error("{a,{b}}"), "expected an event before '{b}}'");
    assert_contains(parse_error("a}"), "expected a comma before '}'");
    assert_contains(parse_error("{a}:q"), "unknown modifier 'q'");
}

UNIT_TEST(lists_and_names_past_the_limits_are_refused)
{
    char *text = arena_alloc(arena, 2 * MAX_EVENTS + 2, 1);
    for (size_t i = 0; i < 2 * MAX_EVENTS - 1; i++)
        text[i] = i % 2 ? ',' : 'a';
    ck_assert_uint_eq(parsed(text).count, MAX_EVENTS);
    assert_contains(parse_error(arena_printf(arena, "%s,a", text)), "more than 4096 events");
    assert_contains(parse_error(arena_printf(arena, "%01025d", 1)), "longer than 1024 bytes");
}

UNIT_TEST(levels_are_split_from_every_form_of_name)
{
    const struct {
        const char *typed, *name;
        unsigned levels;
    } cases[] = {
        {"cycles", "cycles", 0},
        {"cycles:uk", "cycles", LEVEL_USER | LEVEL_KERNEL},
        {"CYCLES:K:h", "CYCLES", LEVEL_KERNEL | LEVEL_HYPERVISOR},
        {"cycles:uG", "cycles:G", LEVEL_USER},
        {"skl::A:k=1:B:c=1", "skl::A:B:c=1", LEVEL_KERNEL},
        {"cpu/event=1/k", "cpu/event=1/", LEVEL_KERNEL},
        {"cpu/event=1/:k", "cpu/event=1/", LEVEL_KERNEL},
        {"mem:k:w:u", "mem:k:w", LEVEL_USER},
        {"mem:space::u", "mem:space::u", 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct spelling spelling = spelling_of(arena, cases[i].typed);
        ck_assert_str_eq(spelling.name, cases[i].name);
        ck_assert_uint_eq(spelling.levels, cases[i].levels);
    }
}
