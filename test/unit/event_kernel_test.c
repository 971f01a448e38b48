/* The events that the kernel names. Expected codes are those of perf_event_open(2). */
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>

#include "libevents/tracefs.h"
#include "test/unit/events_support.h"

static void assert_encodes(const char *name, uint32_t type, uint64_t config)
{
    struct event event = resolved(name);
    ck_assert_uint_eq(event.encoding_count, 1);
    ck_assert_msg(event.encodings->type == type && event.encodings->config == config,
                  "%s is %u, 0x%llx", name, event.encodings->type,
                  (unsigned long long)event.encodings->config);
}

UNIT_TEST(generic_names_and_aliases_have_the_kernels_codes)
{
    const char *hardware[] = {"cpu-cycles",   "Instructions",         "cache-references",
                              "cache-misses", "branch-instructions",  "branch-misses",
                              "bus-cycles",   "idle-cycles-frontend", "stalled-cycles-backend",
                              "ref-cycles"};
    for (size_t i = 0; i < COUNT_OF(hardware); i++)
        assert_encodes(hardware[i], 0, i);
    const char *software[] = {"cpu-clock",    "task-clock",       "faults",
                              "CS",           "migrations",       "minor-faults",
                              "major-faults", "alignment-faults", "emulation-faults",
                              "dummy",        "bpf-output",       "cgroup-switches"};
    for (size_t i = 0; i < COUNT_OF(software); i++)
        assert_encodes(software[i], 1, i);
    ck_assert_str_eq(resolved("branch-instructions:k").canonical, "branches");
    ck_assert_str_eq(resolved("perf::PERF_COUNT_SW_CONTEXT_SWITCHES").canonical,
                     "context-switches");
    ck_assert_str_eq(resolved("PERF_COUNT_HW_CACHE_LL:WRITE:MISS").canonical, "LLC-store-misses");
}

/* The configs are those that libpfm4 4.13 gives. */
UNIT_TEST(cache_events_in_libpfm4s_spelling_default_to_read_misses)
{
    assert_encodes("PERF_COUNT_HW_CACHE_L1D", 3, 0x10000);
    assert_encodes("perf::PERF_COUNT_HW_CACHE_DTLB:WRITE", 3, 0x10103);
    assert_encodes("PERF_COUNT_HW_CACHE_BPU:ACCESS", 3, 0x5);
    assert_encodes("PERF_COUNT_HW_CACHE_LL:ACCESS:WRITE", 3, 0x102);
}

UNIT_TEST(cache_events_are_spelt_in_each_of_perfs_ways)
{
    assert_encodes("L1-dcache-load-misses", 3, 0x10000);
    assert_encodes("l1d-miss-read", 3, 0x10000);
    assert_encodes("L1-icache-misses", 3, 0x10001);
    assert_encodes("LLC-stores", 3, 0x102);
    assert_encodes("Data-TLB-speculative-load-miss", 3, 0x10203);
    assert_encodes("btb-refs", 3, 0x5);
    assert_encodes("node-prefetches", 3, 0x206);
    ck_assert_str_eq(generic_event_name("l1-d-write-miss"), "L1-dcache-store-misses");
    const char *bad[] = {"iTLB-stores", "LLC-", "LLC-loads-stores", "L1D", "r8", ""};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        ck_assert_msg(!generic_event_name(bad[i]), "accepted '%s'", bad[i]);
}

UNIT_TEST(times_and_sizes_have_units)
{
    const char *times[] = {"task-clock", "cpu-clock", "duration_time", "user_time", "system_time"};
    for (size_t i = 0; i < COUNT_OF(times); i++)
        ck_assert_str_eq(resolved(times[i]).unit, "ns");
    struct event memory = resolved("max-rss");
    ck_assert(memory.kind == EVENT_TOOL && memory.encodings->config == TOOL_MAX_RSS);
    ck_assert_str_eq(memory.unit, "bytes");
    ck_assert_ptr_null(resolved("page-faults").unit);
}

static struct event with_option(const char *name, unsigned levels)
{
    sysroot_begin();
    struct event_spec *spec = ARENA_NEW(arena, struct event_spec, 1);
    *spec = (struct event_spec){.name = name, .levels = levels};
    struct events events = {0};
    ck_assert_int_eq(event_resolve(arena, spec, NULL, &events, &error), RESOLVED);
    return events.items[0];
}

UNIT_TEST(levels_come_from_the_name_then_the_options_then_the_default)
{
    ck_assert(resolved("cycles").levels == LEVEL_USER && !resolved("cycles").levels_asked);
    ck_assert(resolved("cs").levels == LEVEL_ALL && !resolved("cs").levels_asked);
    ck_assert_uint_eq(resolved("migrations").levels, LEVEL_ALL);
    ck_assert_uint_eq(resolved("{cycles:k}:u").levels, LEVEL_USER | LEVEL_KERNEL);
    ck_assert_uint_eq(resolved("cycles:u=0:k=1").levels, LEVEL_KERNEL);
    ck_assert_uint_eq(with_option("cycles", LEVEL_KERNEL).levels, LEVEL_KERNEL);
    ck_assert_uint_eq(with_option("cycles:u", LEVEL_KERNEL).levels, LEVEL_USER);
    struct event blind = with_option("cs", LEVEL_USER);
    assert_contains(notes_of(&blind), "reads 0 without the level k");
    assert_contains(refused("cycles:u=0", RESOLVE_INVALID), "no level is left");
    ck_assert(resolved("cycles:G").exclude_host && !resolved("cycles:G").exclude_guest);
    ck_assert(resolved("cycles:H").exclude_guest && !resolved("cycles:GH").exclude_guest);
    assert_contains(refused("cycles:zz", RESOLVE_INVALID), "unknown modifier 'zz'");
}

UNIT_TEST(raw_codes_include_zero)
{
    assert_encodes("r0", 4, 0);
    assert_encodes("R1C2:k", 4, 0x1c2);
    assert_encodes("r0xff", 4, 0xff);
    assert_encodes("perf_raw::r8", 4, 8);
    ck_assert_str_eq(resolved("r01C2").canonical, "r1c2");
    assert_contains(refused("r10000000000000000", RESOLVE_INVALID), "at most 64 bits");
    assert_contains(refused("read", RESOLVE_INVALID), "unknown event");
}

UNIT_TEST(a_misspelt_name_draws_the_nearest)
{
    assert_contains(refused("instrucions", RESOLVE_INVALID), "did you mean instructions?");
    assert_contains(refused("page_faults:u", RESOLVE_INVALID), "did you mean page-faults?");
    assert_contains(refused("fauts", RESOLVE_INVALID), "did you mean faults?");
    assert_contains(refused("zzzzzzzz", RESOLVE_INVALID), "pfcount -l lists");
}

UNIT_TEST(a_breakpoint_has_an_address_a_length_and_an_access)
{
    struct event write = resolved("mem:0x404028/8:w:uk");
    ck_assert(write.kind == EVENT_BREAKPOINT && write.encodings->type == PERF_TYPE_BREAKPOINT);
    ck_assert(write.encodings->config1 == 0x404028 && write.encodings->config2 == 8);
    ck_assert_uint_eq(write.encodings->breakpoint_type, HW_BREAKPOINT_W);
    ck_assert_ptr_null(write.symbol);
    ck_assert_str_eq(resolved("MEM:4096").canonical, "mem:0x1000/4:rw");
    ck_assert_str_eq(resolved("mem:0x1002:WR").canonical, "mem:0x1002/2:rw");
    ck_assert_uint_eq(resolved("mem:0x1001:x").encodings->config2, sizeof(long));
    ck_assert_uint_eq(resolved("mem:0xffffffff81000000:x").levels, LEVEL_ALL);
    ck_assert_str_eq(resolved("mem:space::work:x").symbol, "space::work");
    ck_assert_str_eq(resolved("mem:space::total").symbol, "space::total");
    assert_contains(refused("mem:0x10:wx", RESOLVE_INVALID), "r, w, rw or x");
    assert_contains(refused("mem:0x10/0", RESOLVE_INVALID), "number of bytes");
    assert_contains(refused("mem:0000000000404028:w", RESOLVE_INVALID), "with 0x");
    assert_contains(refused("mem:", RESOLVE_INVALID), "address is missing");
#ifdef __x86_64__
    assert_contains(refused("mem:0x10:r", RESOLVE_UNSUPPORTED), "cannot watch reads alone");
#endif
}

static void make_tracefs(const char *mount)
{
    const char *files[][2] = {
        {"enable", "0"},
        {"sched/enable", "0"},
        {"sched/sched_switch/id", "301"},
        {"sched/sched_wakeup/id", "302"},
        {"syscalls/sys_enter_write/id", "700"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        sysroot_write(arena_printf(arena, "%s/events/%s", mount, files[i][0]), files[i][1]);
}

UNIT_TEST(tracepoints_are_found_by_name_and_by_glob)
{
    make_tracefs("/sys/kernel/tracing");
    assert_encodes("syscalls:sys_enter_write", 2, 700);
    ck_assert_str_eq(resolved("SCHED:Sched_Switch").canonical, "sched:sched_switch");
    ck_assert_uint_eq(resolved("sched:sched_switch").levels, LEVEL_ALL);
    struct events both = resolved_list(NULL, "sched:*:k");
    ck_assert_uint_eq(both.count, 2);
    ck_assert_str_eq(both.items[1].name, "sched:sched_wakeup:k");
    ck_assert_uint_eq(both.items[1].encodings->config, 302);
    ck_assert_uint_eq(resolved_list(NULL, "s*:*_[sw]*").count, 3);
    assert_contains(refused("sched:nothing*", RESOLVE_INVALID), "no tracepoint matches");
    assert_contains(refused("sched:sched_swich", RESOLVE_INVALID), "mean sched:sched_switch?");
}

UNIT_TEST(tracepoints_are_found_in_debugfs_too)
{
    assert_contains(refused("sched:sched_switch", RESOLVE_UNSUPPORTED), "mount -t tracefs");
    assert_contains(refused("dev:devres_log", RESOLVE_UNSUPPORTED), "mount -t tracefs");
    make_tracefs("/sys/kernel/debug/tracing");
    assert_encodes("sched:sched_switch", 2, 301);
}

/* As Linux declares those of tcp:tcp_probe. */
UNIT_TEST(a_fields_name_comes_before_its_length)
{
    sysroot_write("/sys/kernel/tracing/events/tcp/tcp_probe/format",
                  "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n"
                  "\tfield:__u8 saddr[sizeof(struct sockaddr_in6)];\toffset:8;\tsize:28;\n"
                  "\tfield:__data_loc char[] name;\toffset:36;\tsize:4;\n");
    ck_assert_str_eq(strings_join(arena, tracefs_fields(arena, "tcp:tcp_probe"), " "),
                     "common_pid saddr name comm");
}
