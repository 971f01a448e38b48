/* PMUs that a synthetic sysfs describes. */
#include "test/unit/events_support.h"

static void make_core(void)
{
    sysroot_device("cpu/type", "4");
    sysroot_device("cpu/format/event", "config:0-7,32-35");
    sysroot_device("cpu/format/umask", "config:8-15");
    sysroot_device("cpu/format/edge", "config:18");
    sysroot_device("cpu/format/ldlat", "config1:0-15");
    sysroot_device("cpu/events/mem-loads", "event=0xcd,umask=0x1,ldlat=3");
    sysroot_device("cpu/events/open", "event=1,ldlat=?");
}

static void make_memory_controllers(void)
{
    const char *devices[] = {"uncore_imc_0", "uncore_imc_10", "uncore_imc_2", "uncore_imc_free_0"};
    const char *files[][2] = {
        {"cpumask", "0,18"},          {"format/event", "config:0-7"},
        {"events/reads", "event=4"},  {"events/reads.scale", "6.103515625e-5"},
        {"events/reads.unit", "MiB"},
    };
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        sysroot_device(arena_printf(arena, "%s/type", devices[i]),
                       arena_printf(arena, "%zu", 30 + i));
        for (size_t j = 0; j < COUNT_OF(files); j++)
            sysroot_device(arena_printf(arena, "%s/%s", devices[i], files[j][0]), files[j][1]);
    }
}

UNIT_TEST(terms_are_placed_by_the_formats)
{
    make_core();
    struct event event = resolved("CPU/event=0x1c2, UMASK=3,edge/k");
    ck_assert(event.kind == EVENT_CORE && event.levels == LEVEL_KERNEL);
    ck_assert(event.encodings->type == 4 && event.encodings->cpus.count == 0);
    ck_assert_uint_eq(event.encodings->config, 0x1000403c2);
    ck_assert_str_eq(event.canonical, resolved("cpu/r1000403c2/").canonical);
    ck_assert_uint_eq(resolved("cpu/config=1,config2=7/").encodings->config2, 7);
    ck_assert_str_eq(resolved("cpu/event=0,name=idle/").name, "idle");
}

UNIT_TEST(a_named_event_is_changed_by_the_other_terms)
{
    make_core();
    ck_assert_str_eq(resolved("cpu/mem-loads/").canonical, "cpu/config=0x1cd,config1=0x3/");
    ck_assert_uint_eq(resolved("cpu/ldlat=4,mem-loads/").encodings->config1, 4);
    ck_assert_uint_eq(resolved("MEM-LOADS:k").encodings->config, 0x1cd);
    ck_assert_uint_eq(resolved("cpu/open,ldlat=9/").encodings->config1, 9);
    assert_contains(refused("cpu/open/", RESOLVE_INVALID), "ldlat needs a value");
    assert_contains(refused("cpu/open,mem-loads/", RESOLVE_INVALID), "two events");
}

UNIT_TEST(bad_terms_are_refused_with_the_valid_ones)
{
    make_core();
    assert_contains(refused("cpu/umask=0x100/", RESOLVE_INVALID), "more than 8 bits");
    assert_contains(refused("cpu/umask=x/", RESOLVE_INVALID), "must be a number");
    assert_contains(refused("cpu/unask=1/", RESOLVE_INVALID),
                    "did you mean umask? Choose from edge, event, ldlat, umask");
    assert_contains(refused("cpu/mem-load/", RESOLVE_INVALID), "did you mean mem-loads?");
    assert_contains(refused("cpu/event=1", RESOLVE_INVALID), "closing slash");
    assert_contains(refused("cpu/event=1/z", RESOLVE_INVALID), "unknown modifier 'z'");
    assert_contains(refused("gpu/event=1/", RESOLVE_UNSUPPORTED), "no PMU named 'gpu'");
}

UNIT_TEST(a_damaged_sysfs_is_named)
{
    make_core();
    sysroot_device("cpu/format/wide", "config:60-64");
    sysroot_device("cpu/events/mem-loads.scale", "much");
    sysroot_device("odd/type", "?");
    assert_contains(refused("cpu/wide=1/", RESOLVE_INVALID), "cpu/format/wide");
    assert_contains(refused("cpu/mem-loads/", RESOLVE_UNSUPPORTED), "is not a scale");
    assert_contains(refused("odd/config=1/", RESOLVE_UNSUPPORTED), "odd/type");
}

UNIT_TEST(a_family_name_means_every_box_in_numeric_order)
{
    make_memory_controllers();
    struct event event = resolved("uncore_imc/reads/");
    ck_assert(event.kind == EVENT_UNCORE && event.levels == LEVEL_ALL);
    ck_assert(event.scale == 1.0 / 16384 && event.encoding_count == 3);
    ck_assert_str_eq(event.unit, "MiB");
    ck_assert_str_eq(event.encodings[2].device, "uncore_imc_10");
    ck_assert(event.encodings[2].type == 31 && event.encodings[2].cpus.cpus[1] == 18);
    ck_assert_str_eq(event.limits.pool, "uncore_imc");
    ck_assert_str_eq(resolved("imc/reads/").canonical, event.canonical);
    struct event one = resolved("uncore_imc_2/event=4/");
    ck_assert(one.encoding_count == 1 && one.scale == 1 && !one.unit);
    ck_assert_str_eq(one.limits.wider_pool, "uncore_imc");
}

UNIT_TEST(a_pmu_that_cannot_filter_counts_every_level)
{
    sysroot_device("msr/type", "9");
    struct event event = resolved("msr/config=0/");
    ck_assert(event.kind == EVENT_OTHER_PMU && event.levels == LEVEL_ALL);
    event = resolved("{msr/config=0/}:u");
    ck_assert_uint_eq(event.levels, LEVEL_ALL);
    assert_contains(notes_of(&event), "counts at every level");
    assert_contains(refused("msr/config=0/u", RESOLVE_INVALID), "cannot tell levels apart");
}

UNIT_TEST(a_hybrid_intel_gets_an_encoding_for_each_kind_of_core)
{
    sysroot_device("cpu_core/type", "4");
    sysroot_device("cpu_core/cpus", "0-3");
    sysroot_device("cpu_atom/type", "10");
    sysroot_device("cpu_atom/cpus", "4-5");
    struct event event = resolved("instructions");
    ck_assert(event.encoding_count == 2 && event.encodings[0].type == 0);
    ck_assert_uint_eq(event.encodings[0].config, 0x400000001);
    ck_assert_uint_eq(event.encodings[1].config, 0xa00000001);
    ck_assert(event.encodings[0].cpus.count == 4 && event.encodings[1].cpus.count == 2);
    ck_assert_uint_eq(resolved("LLC-load-misses").encodings[0].config, 0x400010002);
    struct event raw = resolved("rc0");
    ck_assert(raw.encodings[1].type == 10 && raw.encodings[1].config == 0xc0);
    struct event one = resolved("cpu_atom/config=0xc0/");
    assert_contains(notes_of(&one), "only on the CPUs of cpu_atom");
    ck_assert_uint_eq(resolved("page-faults").encoding_count, 1);
}

UNIT_TEST(big_and_little_arm_cores_get_their_own_codes)
{
    const char *devices[] = {"armv8_cortex_a53", "armv8_cortex_a72"};
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        sysroot_device(arena_printf(arena, "%s/type", devices[i]), i ? "9" : "8");
        sysroot_device(arena_printf(arena, "%s/cpus", devices[i]), i ? "4-5" : "0-3");
        sysroot_device(arena_printf(arena, "%s/events/cpu_cycles", devices[i]), "event=0x0011");
    }
    struct event cycles = resolved("cycles");
    ck_assert(cycles.encodings[1].type == 9 && cycles.encodings[1].config == 0x11);
    ck_assert_uint_eq(resolved("branches").encodings[0].config, 0x800000004);
}

UNIT_TEST(one_arm_pmu_is_not_hybrid)
{
    sysroot_device("armv8_pmuv3/type", "8");
    sysroot_device("armv8_pmuv3/cpus", "0-3");
    struct event cycles = resolved("cycles");
    ck_assert(cycles.encoding_count == 1 && cycles.encodings->config == 0);
    ck_assert_uint_eq(resolved("armv8_pmuv3/config=8/").encodings->cpus.count, 0);
}
