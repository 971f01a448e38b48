#include "base/cpu_list.h"
#include "base/limits.h"
#include "base/notes.h"
#include "base/text.h"
#include "test/unit/unit.h"

UNIT_TEST(an_array_keeps_its_items_as_it_grows)
{
    int *items = NULL;
    size_t count = 0;
    for (int i = 0; i < 1000; i++) {
        *ARENA_PUSH(arena, items, count) = i;
        arena_strdup(arena, "a neighbour");
    }
    for (int i = 0; i < 1000; i++)
        ck_assert_int_eq(items[i], i);
    arena_release(arena);
}

UNIT_TEST(numbers_are_decimal_or_hex_and_never_octal)
{
    uint64_t value = 0;
    ck_assert(text_to_u64("010", &value) && value == 10);
    ck_assert(text_to_u64("0XfF", &value) && value == 255);
    const char *bad[] = {"", "-1", "+1", " 1", "1x", "0x", "18446744073709551616"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        ck_assert_msg(!text_to_u64(bad[i], &value), "accepted '%s'", bad[i]);
}

UNIT_TEST(the_nearest_name_is_suggested_only_if_it_is_near)
{
    struct nearest near = {.typed = "PAGE_FALTS"};
    struct nearest far = {.typed = "zzzzzz"};
    const char *names[] = {"cycles", "major-faults", "page-faults", "cs"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        nearest_offer(&near, names[i]);
        nearest_offer(&far, names[i]);
    }
    ck_assert_str_eq(near.best, "page-faults");
    ck_assert_str_eq(far.best, "");
}

UNIT_TEST(cpu_lists_are_sorted_and_merged)
{
    struct cpu_list list;
    ck_assert(cpu_list_parse(arena, "7, 2 - 3,0,3", &list, &error));
    ck_assert_uint_eq(list.count, 4);
    ck_assert_mem_eq(list.cpus, ((int[]){0, 2, 3, 7}), 4 * sizeof(int));
    ck_assert(cpu_list_has(&list, 7) && !cpu_list_has(&list, 1));
}

UNIT_TEST(bad_cpu_lists_are_refused)
{
    const char *bad[] = {"", "1,", "3-1", "-1", "1-2-3", "x", "0-8192"};
    struct cpu_list list;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        ck_assert_msg(!cpu_list_parse(arena, bad[i], &list, &error), "accepted '%s'", bad[i]);
    assert_contains(error.cause, "limit of 8191");
}

UNIT_TEST(notes_are_said_once_and_are_bounded)
{
    struct notes notes = {.arena = arena};
    notes_add(&notes, "same");
    notes_add(&notes, "same");
    ck_assert_uint_eq(notes.count, 1);
    for (int i = 0; i < 2 * MAX_NOTES; i++)
        notes_add(&notes, "note %d", i);
    ck_assert_uint_eq(notes.count, MAX_NOTES + 1);
    assert_contains(notes.items[MAX_NOTES], "left out");
}
