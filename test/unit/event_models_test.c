/* The CPU models. Expected codes are from the vendors' manuals and the kernel's drivers. */
#include <stdlib.h>
#include <unistd.h>

#include "libevents/match.h"
#include "libevents/own_table.h"
#include "pfcount/plan/assign.h"
#include "test/unit/events_support.h"

static uint64_t config_on(const char *pmu, const char *name)
{
    return resolved_on(pmu, name).encodings->config;
}

/* The counters in order, as "4 5", or else why the events collide. */
static const char *assigned(const char *pmu, const char *list)
{
    struct events events = resolved_list(pmu, list);
    const struct event *pointers[16];
    int counters[16];
    for (size_t i = 0; i < events.count; i++)
        pointers[i] = &events.items[i];
    if (!assign_counters(pointers, events.count, counters, &error))
        return error.cause;
    const char *text = "";
    for (size_t i = 0; i < events.count; i++)
        text = arena_printf(arena, "%s%s%d", text, i > 0 ? " " : "", counters[i]);
    return text;
}

UNIT_TEST(models_know_their_counters_widths)
{
    ck_assert_uint_eq(model_named(arena, "Itanium2", &error)->counter_bits, 47);
    ck_assert_uint_eq(model_named(arena, "ppc750", &error)->counter_bits, 32);
    ck_assert_uint_eq(model_named(arena, "ppc750", &error)->rollback_window, 0);
    ck_assert_uint_eq(model_named(arena, "power7", &error)->rollback_window, 256);
    ck_assert(!model_named(arena, "itanum2", &error));
    assert_contains(error.remedy, "did you mean itanium2?");
}

UNIT_TEST(every_generic_meaning_of_every_model_resolves)
{
    for (const struct cpu_model *const *model = cpu_models; *model; model++) {
#ifndef __x86_64__
        if (!(*model)->events || (*model)->combine)
            continue;
#endif
        for (const struct generic_meaning *row = (*model)->generics; row->generic; row++) {
            ck_assert_str_eq(generic_event_name(row->generic), row->generic);
            struct event event = resolved_on((*model)->name, row->generic);
            ck_assert_str_eq(event.canonical, resolved_on((*model)->name, row->event).canonical);
            ck_assert_str_eq(event.foreign_model, (*model)->name);
        }
    }
}

UNIT_TEST(itanium2_code_zero_is_an_event_in_every_spelling)
{
    const char *spellings[] = {"BACK_END_BUBBLE_ALL", "back_end_bubble:all",
                               "BACK_END_BUBBLE.ALL:k", "itanium2::BACK_END_BUBBLE_ALL"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        struct event event = resolved_on("itanium2", spellings[i]);
        ck_assert_str_eq(event.canonical, "itanium2::BACK_END_BUBBLE:ALL");
        ck_assert(event.encodings->config == 0 && event.limits.counters == 0xf0);
    }
    ck_assert_uint_eq(config_on("itanium2", "BACK_END_BUBBLE_L1D_FPU_RSE"), 0x20000);
    ck_assert_uint_eq(config_on("itanium2", "BE_EXE_BUBBLE_GRGR"), 0x50200);
    ck_assert_uint_eq(config_on("itanium2", "IA64_INST_RETIRED"), 0x800);
    ck_assert_uint_eq(config_on("itanium2", "cycles"), 0x1200);
}

UNIT_TEST(itanium2_masks_are_enumerated_and_listed_when_wrong)
{
    const char *cases[][2] = {
        {"BACK_END_BUBBLE", "needs a unit mask; choose from ALL, FE, L1D_FPU_RSE"},
        {"BACK_END_BUBBLE:AL", "no unit mask 'AL'; did you mean ALL?"},
        {"BACK_END_BUBBLE_EVERYTHING", "no unit mask 'EVERYTHING'; choose from ALL, FE"},
        {"BACK_END_BUBBLE:ALL:FE", "cannot be combined"},
        {"CPU_CYCLES:ALL", "has no unit masks"},
        {"CPU_CYCLS", "did you mean CPU_CYCLES?"},
        {"nowhere::CPU_CYCLES", "unknown CPU model or PMU 'nowhere'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refused_on("itanium2", cases[i][0], RESOLVE_INVALID), cases[i][1]);
    assert_contains(refused_on("itanium2", "bus-cycles", RESOLVE_UNSUPPORTED), "no such event");
}

UNIT_TEST(itanium2_has_four_counters)
{
    ck_assert_str_eq(assigned("itanium2", "BACK_END_BUBBLE_ALL,BE_EXE_BUBBLE_ALL"), "4 5");
    ck_assert_str_eq(assigned("itanium2", "cycles,r1,BE_L1D_FPU_BUBBLE_ALL,cs"), "4 6 5 -1");
    assert_contains(assigned("itanium2", "cycles,instructions,L2_MISSES,L3_MISSES,NOPS_RETIRED"),
                    "NOPS_RETIRED are 5 events for 4 counters, [ 4 5 6 7 ]");
}

UNIT_TEST(another_cpus_event_is_never_this_hosts)
{
    assert_contains(refused("BACK_END_BUBBLE_ALL", RESOLVE_UNSUPPORTED),
                    "an event of itanium2, not of this CPU");
    ck_assert_str_eq(resolved("power7::PM_CYC").foreign_model, "power7");
    ck_assert_str_eq(resolved_on("ppc750", "r1").foreign_model, "ppc750");
    ck_assert_ptr_null(resolved_on("ppc750", "page-faults").foreign_model);
}

UNIT_TEST(ppc750_selects_depend_on_the_counter)
{
    const char *list = "cycles,BRANCHES_UNRESOLVED,LOADS_STORES_COMPLETED,FPU_INSTR_COMPLETED";
    ck_assert_str_eq(assigned("ppc750", list), "4 1 2 3");
    struct events events = resolved_list("ppc750", list);
    for (size_t i = 1; i < events.count; i++)
        ck_assert_uint_eq(events.items[i].encodings->config, 11);
    assert_contains(assigned("ppc750", "L1I_MISSES,cycles,LOADS_STORES_COMPLETED"),
                    "L1I_MISSES and LOADS_STORES_COMPLETED are 2 events for 1 counter, [ 2 ]");
    struct event hold = resolved_on("ppc750", "HOLD");
    assert_contains(notes_of(&hold), "always counts 0");
    struct event instructions = resolved_on("ppc750", "instructions");
    assert_contains(notes_of(&instructions), "folded branches");
}

UNIT_TEST(power7_codes_name_their_counters_and_levels_hold)
{
    sysroot_write("/proc/cpuinfo", "processor\t: 0\ncpu\t\t: POWER7 (raw), altivec supported");
    struct event suspended = resolved("PM_SUSPENDED:k");
    ck_assert(!suspended.foreign_model && suspended.levels == LEVEL_KERNEL);
    ck_assert(suspended.encodings->type == 4 && suspended.encodings->config == 0);
    ck_assert_uint_eq(resolved("PM_RUN_INST_CMPL").encodings->config, 0x400fa);
    ck_assert_str_eq(assigned(NULL, "PM_RUN_INST_CMPL,PM_BR_MPRED,PM_CYC,PM_FLOP"), "5 4 2 1");
    ck_assert_str_eq(assigned(NULL, "PM_RUN_CYC,PM_INST_DISP,PM_ST_FIN"), "6 3 2");
    ck_assert_str_eq(assigned(NULL, "PM_DATA_FROM_L3,PM_FLOP"), "2 1");
}

/* libpfm4 has these tables only in its builds for x86. */
#ifdef __x86_64__

UNIT_TEST(netburst_replay_events_carry_their_tagging)
{
    /* Event 37 and mask bit 0 in the ESCR; the kernel's metric number in the low bits. */
    const char *tags[] = {"L1_LD_MISS",    "L2_LD_MISS",    "DTLB_LD_MISS",
                          "DTLB_ST_MISS",  "DTLB_ALL_MISS", "BR_MSP",
                          "MOB_LD_REPLAY", "SP_LD_RET",     "SP_ST_RET"};
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        ck_assert_uint_eq(
            config_on("netburst", arena_printf(arena, "replay_event:NBOGUS:%s", tags[i])),
            0x4a0002050003b001 + i);
    ck_assert_uint_eq(config_on("netburst", "replay_event_L1_LD_MISS"), 0x4a0002050003b001);
    struct event untagged = resolved_on("netburst", "replay_event:NBOGUS");
    assert_contains(notes_of(&untagged), "counts nothing");
    assert_contains(refused_on("netburst", "replay_event:L1_LD_MISS:L2_LD_MISS", RESOLVE_INVALID),
                    "cannot be tagged at once");
}

UNIT_TEST(netburst_events_collide_over_escrs)
{
    ck_assert_uint_eq(config_on("netburst", "global_power_events"), 0x300002050003d000);
    ck_assert_str_eq(assigned("netburst", "cycles,instructions,replay_event:L1_LD_MISS"), "0 6 7");
    ck_assert_str_eq(assigned("netburst_p", "instr_retired:NBOGUSNTAG,instr_completed:NBOGUS"),
                     "instr_retired:NBOGUSNTAG and instr_completed:NBOGUS both need the register "
                     "CRU_ESCR0");
    assert_contains(assigned("netburst", "cycles,IOQ_active_entries:OWN"), "FSB_ESCR1");
    assert_contains(assigned("netburst", "cycles,ITLB_reference:HIT"), "2 events for 1 counter");
}

static void assert_same_encoding(const struct tables *own, const char *name, unsigned levels)
{
    struct matches matches = matches_find(arena, own, name);
    struct encoded encoded;
    ck_assert(matches.count == 1 && match_encode(arena, matches.items, levels, &encoded, &error));
    struct event event = resolved_on(
        "netburst_p", arena_printf(arena, "%s:%s", name, levels == LEVEL_USER ? "u" : "k"));
    ck_assert_uint_eq(encoded.encoding.config, event.encodings->config);
    ck_assert_str_eq(arena_printf(arena, "netburst_p::%s", encoded.spelling), event.canonical);
}

UNIT_TEST(the_netburst_table_for_other_architectures_agrees_with_libpfm4s)
{
    struct table table = own_table(&netburst_p_model);
    struct tables own = {&table, 1};
    for (const struct model_event *row = netburst_p_model.events; row->name; row++) {
        for (const struct unit_mask *mask = row->masks; mask->name; mask++) {
            const char *name = arena_printf(arena, "%s:%s", row->name, mask->name);
            assert_same_encoding(&own, name, LEVEL_USER);
            assert_same_encoding(&own, name, LEVEL_KERNEL);
        }
    }
    assert_same_encoding(&own, "instr_retired:BOGUSNTAG:NBOGUSNTAG", LEVEL_USER);
    assert_same_encoding(&own, "global_power_events", LEVEL_USER);
}

static void make_pentium4(int model)
{
    sysroot_write(
        "/proc/cpuinfo",
        arena_printf(arena, "vendor_id : GenuineIntel\ncpu family : 15\nmodel : %d", model));
}

UNIT_TEST(a_prescott_has_instr_completed)
{
    make_pentium4(4);
    struct event event = resolved("instr_completed:BOGUS");
    ck_assert(!event.foreign_model && event.encodings->config == 0x5a00040500039000);
    assert_contains(notes_of(&event), "models 3, 4 and 6");
    ck_assert_ptr_null(resolved_on("netburst_p", "cycles").foreign_model);
}

UNIT_TEST(a_northwood_lacks_instr_completed)
{
    make_pentium4(2);
    assert_contains(refused("instr_completed:BOGUS", RESOLVE_UNSUPPORTED), "event of netburst_p");
    ck_assert_ptr_null(resolved("instr_retired:NBOGUSNTAG").foreign_model);
}

UNIT_TEST(snbep_takes_intels_spelling_and_libpfm4s)
{
    struct event intel = resolved_on("snbep", "TOR_INSERTS.OPCODE:opc=0x194");
    ck_assert(intel.encodings->config == 0x135 && intel.encodings->config1 == 0xca000000);
    ck_assert(intel.kind == EVENT_UNCORE && intel.encoding_count == 8 && intel.foreign_model);
    ck_assert(intel.encodings[7].cpus.count == 0 && intel.limits.counters == 0x3);
    ck_assert_str_eq(intel.encodings[7].device, "uncore_cbox_7");
    ck_assert_str_eq(intel.canonical,
                     resolved_on("snbep", "unc_c_tor_inserts:opc_pciwilf:opcode").canonical);
    assert_contains(refused_on("snbep", "TOR_INSERTS.OPCODE:opc=1", RESOLVE_INVALID),
                    "0x19c (OPC_PCIITOM)");
    assert_contains(refused_on("snbep", "TOR_INSERTS.OPCODE", RESOLVE_INVALID), "OPC_RFO");
    assert_contains(refused_on("snbep", "TOR_INSERT.WB", RESOLVE_INVALID), "mean TOR_INSERTS.WB?");
}

UNIT_TEST(every_snbep_opcode_lands_in_the_filters_opcode_field)
{
    int known = 0;
    const struct cpu_model *model = model_named(arena, "snbep", &error);
    sysroot_begin();
    for (unsigned opcode = 0x180; opcode < 0x200; opcode++) {
        struct event_spec spec = {.name = arena_printf(arena, "TOR_INSERTS.OPCODE:opc=%u", opcode)};
        struct events events = {0};
        if (event_resolve(arena, &spec, model, &events, &error) != RESOLVED)
            continue;
        ck_assert_uint_eq(events.items->encodings->config1, (uint64_t)opcode << 23);
        known++;
    }
    ck_assert_int_eq(known, 19);
}

UNIT_TEST(a_snbep_box_has_one_filter_shared_by_field)
{
    const char *cases[][2] = {
        {"TOR_INSERTS.OPCODE:opc=0x194,TOR_INSERTS.MISS_OPCODE:opc=0x194", "0 1"},
        {"TOR_INSERTS.OPCODE:opc=0x194,LLC_LOOKUP.DATA_READ,UNC_C_CLOCKTICKS", "0 1 2"},
        {"TOR_INSERTS.OPCODE:opc=0x194,TOR_OCCUPANCY.OPCODE:opc=0x194", "1 0"},
        {"TOR_INSERTS.OPCODE:opc=0x194,TOR_INSERTS.OPCODE:opc=0x19c", "0xca000000 and 0xce000000"},
        {"TOR_INSERTS.NID_ALL:nf=1,TOR_OCCUPANCY.NID_ALL:nf=2", "one filter register"},
        {"snbep_unc_cbo0::TOR_INSERTS.OPCODE:opc=0x194,snbep_unc_cbo1::TOR_INSERTS.OPCODE:opc="
         "0x19c",
         "0 0"},
        {"snbep_unc_cbo0::TOR_INSERTS.OPCODE:opc=0x194,TOR_INSERTS.OPCODE:opc=0x19c", "filter"},
        {"UNC_M_CLOCKTICKS,UNC_M_CAS_COUNT:RD,cycles", "4 0 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(assigned("snbep", cases[i][0]), cases[i][1]);
}

UNIT_TEST(on_a_snbep_host_the_boxes_come_from_sysfs)
{
    sysroot_snbep(6);
    struct event event = resolved("TOR_INSERTS.OPCODE:opc=0x19c");
    ck_assert(!event.foreign_model && event.encoding_count == 6 && event.levels == LEVEL_ALL);
    ck_assert(event.encodings[5].type == 25 && event.encodings[5].config1 == 0xce000000);
    ck_assert(event.encodings[5].cpus.count == 2 && event.encodings[5].cpus.cpus[1] == 8);
    ck_assert_uint_eq(resolved("snbep_unc_cbo3::UNC_C_CLOCKTICKS").encodings->type, 23);
    ck_assert_ptr_null(resolved_on("snbep", "INST_RETIRED:ANY_P").foreign_model);
    assert_contains(assigned(NULL, "TOR_INSERTS.OPCODE:opc=0x19c,"
                                   "uncore_cbox/event=0x35,umask=1,filter_opc=0x194/"),
                    "one filter register");
    assert_contains(refused("snbep_unc_cbo7::UNC_C_CLOCKTICKS", RESOLVE_UNSUPPORTED),
                    "no PMU named uncore_cbox_7");
}

UNIT_TEST(any_libpfm4_pmu_is_a_model)
{
    struct event event = resolved_on("skl", "MEM_LOAD_RETIRED.L1_MISS:c=1:u");
    ck_assert_uint_eq(event.encodings->config, 0x10008d1);
    ck_assert_str_eq(event.canonical, "skl::MEM_LOAD_RETIRED:L1_MISS:c=1");
    ck_assert_str_eq(event.foreign_model, "skl");
    ck_assert_str_eq(resolved("skl::BRANCH_INSTRUCTIONS_RETIRED").canonical,
                     resolved("skl::BR_INST_RETIRED_ALL_BRANCHES").canonical);
    ck_assert_uint_eq(resolved_on("skx", "UNC_M_CAS_COUNT:RD").encoding_count, 6);
    ck_assert_uint_eq(resolved_on("snb", "UNC_CLOCKTICKS").encoding_count, 1);
    /* Core 2 has two general counters, and fixed ones for instructions and cycles. */
    ck_assert_str_eq(assigned("core", "branches,branch-misses,instructions,cycles"), "0 1 2 3");
    assert_contains(assigned("core", "branches,branch-misses,r1"), "3 events for 2 counters");
    assert_contains(refused_on("hsw_ep", "UNC_C_BOUNCE_CONTROL", RESOLVE_INVALID),
                    "several PMUs have this event; choose from hswep_unc_cbo::");
    assert_contains(refused_on("skl", "INST_RETIRED:cmask=1", RESOLVE_INVALID), "no modifier");
    assert_contains(refused_on("skl", "INST_RETIRED:c=999", RESOLVE_INVALID), "attribute value");
    assert_contains(refused_on("skl", "INST_RETIRED:mg", RESOLVE_INVALID), "G (guest)");
}

UNIT_TEST(more_attributes_than_libpfm4_has_room_for_are_refused)
{
    const char *name = "skl::INST_RETIRED";
    for (int i = 0; i < 100; i++)
        name = arena_printf(arena, "%s:ANY_P", name);
    assert_contains(refused(name, RESOLVE_INVALID), "more than 40");
}

UNIT_TEST(a_pmu_that_libpfm4_detects_is_this_hosts_and_the_kernel_limits_it)
{
    setenv("LIBPFM_FORCE_PMU", "skl", 1);
    struct event event = resolved("inst_retired.any_p");
    ck_assert(!event.foreign_model && event.limits.counters == 0);
    ck_assert(event.encodings->type == 4 && event.encodings->config == 0xc0);
}

UNIT_TEST(a_libpfm4_event_on_a_hybrid_host_says_that_it_covers_one_kind_of_core)
{
    setenv("LIBPFM_FORCE_PMU", "skl", 1);
    sysroot_device("cpu_core/cpus", "0-3");
    sysroot_device("cpu_core/type", "4");
    sysroot_device("cpu_atom/cpus", "4-5");
    sysroot_device("cpu_atom/type", "10");
    struct event event = resolved("INST_RETIRED:ANY_P");
    ck_assert(event.encoding_count == 1 && event.encodings->cpus.count == 4);
    assert_contains(notes_of(&event), "only on the CPUs of cpu_core");
}

#endif

UNIT_TEST(starting_libpfm4_leaves_the_environment_alone)
{
    sysroot_begin();
    char **before = environ;
    refused("no_such_event", RESOLVE_INVALID);
    ck_assert_ptr_eq(environ, before);
    ck_assert(!getenv("LIBPFM_ENCODE_INACTIVE") && !getenv("LIBPFM_DISABLED_PMUS"));
    ck_assert_str_eq(getenv("LIBPFM_FORCE_PMU"), "none");
}
