/* The Pentium 4: libpfm4's events, pfmon's numbering, and the rules of Linux's P4 driver. */
#include "arch/cpu_model.h"

#include <string.h>

#include "base/text.h"

/* Which counters an event's ESCRs are wired to. */
struct wiring {
    uint64_t counters;
    /* Linux gives each of the two logical CPUs its own share. This is the first one's. */
    uint64_t usable;
};

#define PAIRS(first, second)                                                                       \
    (COUNTER_RANGE(first, (first) + 1) | COUNTER_RANGE(second, (second) + 1))

static const struct wiring bpu = {PAIRS(0, 9), COUNTER(0)};
static const struct wiring bpu_low = {COUNTER_RANGE(0, 1), COUNTER(0)};
static const struct wiring bpu_high = {COUNTER_RANGE(9, 10), COUNTER(9)};
static const struct wiring ms = {PAIRS(2, 11), COUNTER_RANGE(2, 3)};
static const struct wiring flame = {PAIRS(4, 13), COUNTER_RANGE(4, 5)};
static const struct wiring iq = {COUNTER_RANGE(6, 8) | COUNTER_RANGE(15, 17), COUNTER_RANGE(6, 8)};

struct escr_binding {
    const char *event;
    const struct wiring *wiring;
    const char *escrs[2]; /* One for each logical CPU. */
    const char *note;
};

#define ESCRS(unit, first, second) .escrs = {#unit "_ESCR" #first, #unit "_ESCR" #second}

static const char no_masks[] = "Linux refuses every unit mask of this event";
static const char no_type_bits[] = "Linux refuses the unit masks TYPE_BIT1 to TYPE_BIT4";

/* In the order of the kernel's event numbers, which take the place of the code in a config. */
static const struct escr_binding bindings[] = {
    {"TC_deliver_mode", &ms, ESCRS(TC, 0, 1), .note = "Linux refuses the unit mask IB"},
    {"BPU_fetch_request", &bpu, ESCRS(BPU, 0, 1)},
    {"ITLB_reference", &bpu, ESCRS(ITLB, 0, 1)},
    {"memory_cancel", &flame, ESCRS(DAC, 0, 1)},
    {"memory_complete", &flame, ESCRS(SAAT, 0, 1)},
    {"load_port_replay", &flame, ESCRS(SAAT, 0, 1)},
    {"store_port_replay", &flame, ESCRS(SAAT, 0, 1)},
    {"MOB_load_replay", &bpu, ESCRS(MOB, 0, 1)},
    {"page_walk_type", &bpu, ESCRS(PMH, 0, 1)},
    {"BSQ_cache_reference", &bpu, ESCRS(BSU, 0, 1)},
    {"IOQ_allocation", &bpu, ESCRS(FSB, 0, 1), .note = no_type_bits},
    {"IOQ_active_entries", &bpu_high, ESCRS(FSB, 1, 1), .note = no_type_bits},
    {"FSB_data_activity", &bpu, ESCRS(FSB, 0, 1)},
    {"BSQ_allocation", &bpu_low, ESCRS(BSU, 0, 0)},
    {"BSQ_active_entries", &bpu_high, ESCRS(BSU, 1, 1)},
    {"SSE_input_assist", &flame, ESCRS(FIRM, 0, 1)},
    {"packed_SP_uop", &flame, ESCRS(FIRM, 0, 1)},
    {"packed_DP_uop", &flame, ESCRS(FIRM, 0, 1)},
    {"scalar_SP_uop", &flame, ESCRS(FIRM, 0, 1)},
    {"scalar_DP_uop", &flame, ESCRS(FIRM, 0, 1)},
    {"64bit_MMX_uop", &flame, ESCRS(FIRM, 0, 1)},
    {"128bit_MMX_uop", &flame, ESCRS(FIRM, 0, 1)},
    {"x87_FP_uop", &flame, ESCRS(FIRM, 0, 1)},
    {"TC_misc", &ms, ESCRS(TC, 0, 1)},
    {"global_power_events", &bpu, ESCRS(FSB, 0, 1)},
    {"tc_ms_xfer", &ms, ESCRS(MS, 0, 1)},
    {"uop_queue_writes", &ms, ESCRS(MS, 0, 1)},
    {"retired_mispred_branch_type", &ms, ESCRS(TBPU, 0, 0)},
    {"retired_branch_type", &ms, ESCRS(TBPU, 0, 1)},
    {"resource_stall", &iq, ESCRS(ALF, 0, 1)},
    {"WC_Buffer", &flame, ESCRS(DAC, 0, 1)},
    {"b2b_cycles", &bpu, ESCRS(FSB, 0, 1), .note = no_masks},
    {"bnr", &bpu, ESCRS(FSB, 0, 1), .note = no_masks},
    {"snoop", &bpu, ESCRS(FSB, 0, 1), .note = no_masks},
    {"response", &bpu, ESCRS(FSB, 0, 1), .note = no_masks},
    {"front_end_event", &iq, ESCRS(CRU, 2, 3),
     .note = "it counts only the micro-operations that uops_type tags at the same time"},
    {"execution_event", &iq, ESCRS(CRU, 2, 3),
     .note =
         "it counts only the micro-operations that another event's TAG mask tags at the same time"},
    {"replay_event", &iq, ESCRS(CRU, 2, 3),
     .note =
         "it counts only what one tagging mask, such as L1_LD_MISS, selects; pfcount encodes that "
         "mask, which libpfm4 drops"},
    {"instr_retired", &iq, ESCRS(CRU, 0, 1)},
    {"uops_retired", &iq, ESCRS(CRU, 0, 1)},
    {"uops_type", &iq, ESCRS(RAT, 0, 1),
     .note = "it only tags micro-operations, for front_end_event to count"},
    {"branch_retired", &iq, ESCRS(CRU, 2, 3)},
    {"mispred_branch_retired", &iq, ESCRS(CRU, 0, 1)},
    {"x87_assist", &iq, ESCRS(CRU, 2, 3)},
    {"machine_clear", &iq, ESCRS(CRU, 2, 3), .note = "Linux refuses the unit mask SMCLEAR"},
    {"instr_completed", &iq, ESCRS(CRU, 0, 1),
     .note = "it exists only on models 3, 4 and 6 of family 15; on the others, use instr_retired"},
};

/* The kernel programs the tagging registers from a number, 1 for the first of these. */
static const char *const replay_tags[] = {
    "L1_LD_MISS", "L2_LD_MISS",    "DTLB_LD_MISS", "DTLB_ST_MISS", "DTLB_ALL_MISS",
    "BR_MSP",     "MOB_LD_REPLAY", "SP_LD_RET",    "SP_ST_RET",
};

/*
 * The commonest events, for builds of libpfm4 that lack its table, as all do but those for x86.
 * Codes and masks are written as libpfm4 gives them. Only netburst_p has the first.
 */
static const struct model_event common_events[] = {
    {"instr_completed", 0x407, "Instructions that completed and retired",
     MASKS({"NBOGUS", 0, "On the path that was taken"}, {"BOGUS", 1, "On a mispredicted path"})},
    {"instr_retired", 0x402, "Instructions retired",
     MASKS({"NBOGUSNTAG", 0, "On the path that was taken, untagged"},
           {"NBOGUSTAG", 1, "On the path that was taken, tagged"},
           {"BOGUSNTAG", 2, "On a mispredicted path, untagged"},
           {"BOGUSTAG", 3, "On a mispredicted path, tagged"})},
    {"global_power_events", 0x613, "Cycles by the state of the processor",
     MASKS({"RUNNING", 0, "It is not stopped"})},
    {"replay_event", 0x509, "Retired micro-operations that were tagged for being replayed",
     MASKS({"NBOGUS", 0, "On the path that was taken"}, {"BOGUS", 1, "On a mispredicted path"},
           {"L1_LD_MISS", 2, "Tag loads that missed the L1 cache"},
           {"L2_LD_MISS", 3, "Tag loads that missed the L2 cache"},
           {"DTLB_LD_MISS", 4, "Tag loads that missed the data TLB"},
           {"DTLB_ST_MISS", 5, "Tag stores that missed the data TLB"},
           {"DTLB_ALL_MISS", 6, "Tag loads and stores that missed the data TLB"},
           {"BR_MSP", 7, "Tag mispredicted branches"},
           {"MOB_LD_REPLAY", 8, "Tag loads that the memory order buffer replayed"},
           {"SP_LD_RET", 9, "Tag loads split over two lines"},
           {"SP_ST_RET", 10, "Tag stores split over two lines"})},
    {0},
};

static const struct escr_binding *binding_of(const char *event)
{
    for (size_t i = 0; i < COUNT_OF(bindings); i++)
        if (text_same(bindings[i].event, event))
            return &bindings[i];
    return NULL;
}

/* A config is an ESCR above a CCCR, which is enabled for both logical CPUs. */
static uint64_t netburst_combine(const struct model_event *event, uint64_t mask_bits, bool user,
                                 bool kernel)
{
    if (text_same(event->name, "replay_event"))
        mask_bits &= 0x3;
    uint64_t number = (uint64_t)(binding_of(event->name) - bindings);
    uint64_t escr = number << 25 | mask_bits << 9 | (user ? 0x5 : 0) | (kernel ? 0xa : 0);
    uint64_t cccr = 0x31000 | (event->code >> 8) << 13;
    return escr << 32 | cccr;
}

static uint64_t replay_tag_number(const char *mask)
{
    for (size_t i = 0; i < COUNT_OF(replay_tags); i++)
        if (text_same(replay_tags[i], mask))
            return i + 1;
    return 0;
}

/* libpfm4 puts the ESCR select above the code, and gives a mask as the number of its bit. */
static void netburst_describe(struct event_info *info)
{
    info->code &= 0xff;
    for (size_t i = 0; i < info->mask_count; i++)
        info->masks[i].code = UINT64_C(1) << info->masks[i].code;
    const struct escr_binding *binding = binding_of(info->name);
    if (binding)
        info->counters = binding->wiring->counters;
    if (binding && binding->note)
        notes_add(&info->notes, "%s", binding->note);
}

/* A tagging mask alone would leave the event mask empty, and count nothing. */
static bool netburst_respell(struct arena *arena, struct event_choice *choice, struct error *error)
{
    if (!text_same(choice->name, "replay_event"))
        return true;
    const char *tag = NULL;
    bool has_real_mask = false;
    for (size_t i = 0; i < choice->attribute_count; i++) {
        const char *mask = choice->attributes[i];
        has_real_mask |= text_same(mask, "NBOGUS") || text_same(mask, "BOGUS");
        if (!replay_tag_number(mask))
            continue;
        if (tag && !text_same(tag, mask)) {
            error_set(error, "%s and %s cannot be tagged at once", tag, mask);
            return error_remedy(error, "count them as two events");
        }
        tag = mask;
    }
    if (tag && !has_real_mask)
        *ARENA_PUSH(arena, choice->attributes, choice->attribute_count) = "NBOGUS";
    return true;
}

static void netburst_correct(const struct event_choice *choice, uint64_t *config,
                             struct notes *notes)
{
    if (!text_same(choice->name, "replay_event"))
        return;
    uint64_t number = 0;
    for (size_t i = 0; i < choice->attribute_count; i++)
        number |= replay_tag_number(choice->attributes[i]);
    *config |= number;
    if (number == 0)
        notes_add(notes, "no tagging mask is named, so it counts nothing");
}

static void netburst_constrain(const char *box, uint64_t config, uint64_t config1,
                               struct event_limits *limits)
{
    (void)config1;
    uint64_t number = config >> 57 & 0x3f;
    if (box || number >= COUNT_OF(bindings))
        return;
    limits->counters = bindings[number].wiring->usable;
    memcpy(limits->registers, bindings[number].escrs, sizeof limits->registers);
}

static bool is_pentium4(const struct cpu_identity *cpu)
{
    return text_same(cpu->vendor, "GenuineIntel") && cpu->family == 15;
}

static bool is_prescott(const struct cpu_identity *cpu)
{
    return is_pentium4(cpu) && (cpu->model == 3 || cpu->model == 4 || cpu->model == 6);
}

static bool is_early_pentium4(const struct cpu_identity *cpu)
{
    return is_pentium4(cpu) && !is_prescott(cpu);
}

/* The same events as the kernel picks. */
static const struct generic_meaning netburst_generics[] = {
    {"cycles", "global_power_events:RUNNING"},
    {"instructions", "instr_retired:NBOGUSNTAG:BOGUSNTAG"},
    {"cache-references", "BSQ_cache_reference:RD_2ndL_HITS:RD_2ndL_HITE:RD_2ndL_HITM:RD_3rdL_HITS:"
                         "RD_3rdL_HITE:RD_3rdL_HITM"},
    {"cache-misses", "BSQ_cache_reference:RD_2ndL_MISS:RD_3rdL_MISS:WR_2ndL_MISS"},
    {"branches", "retired_branch_type:CONDITIONAL:CALL:RETURN:INDIRECT"},
    {"branch-misses", "mispred_branch_retired"},
    {"bus-cycles", "FSB_data_activity:DRDY_DRV:DRDY_OWN:e"},
    {"L1-dcache-load-misses", "replay_event:L1_LD_MISS"},
    {"LLC-load-misses", "replay_event:L2_LD_MISS"},
    {"dTLB-load-misses", "replay_event:DTLB_LD_MISS"},
    {"dTLB-store-misses", "replay_event:DTLB_ST_MISS"},
    {"iTLB-loads", "ITLB_reference:HIT"},
    {"iTLB-load-misses", "ITLB_reference:MISS"},
    {0},
};

#define NETBURST                                                                                   \
    .counter_bits = 40, .counters = COUNTER_RANGE(0, 17), .generics = netburst_generics,           \
    .describe = netburst_describe, .respell = netburst_respell, .correct = netburst_correct,       \
    .constrain = netburst_constrain, .combine = netburst_combine

const struct cpu_model netburst_model = {
    .name = "netburst",
    .description = "Intel Pentium 4 and Xeon, models 0 to 2",
    .libpfm_core = "netburst",
    .events = common_events + 1,
    .is_host = is_early_pentium4,
    NETBURST,
};

const struct cpu_model netburst_p_model = {
    .name = "netburst_p",
    .description = "Intel Pentium 4 and Xeon, models 3, 4 and 6",
    .libpfm_core = "netburst_p",
    .events = common_events,
    .is_host = is_prescott,
    NETBURST,
};
