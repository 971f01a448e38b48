/* The Xeon E5-2600. The rules for its CBo boxes follow Linux's uncore driver. */
#include "arch/cpu_model.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

/* The fields of a box's one filter register. */
#define FILTER_THREAD UINT64_C(0x1f)
#define FILTER_NODE UINT64_C(0x3fc00)
#define FILTER_STATE UINT64_C(0x7c0000)
#define FILTER_OPCODE UINT64_C(0xff800000)

enum {
    LLC_LOOKUP = 0x34,
    TOR_INSERTS = 0x35,
    TOR_OCCUPANCY = 0x36,
    LLC_VICTIMS = 0x37,
    UMASK_OPCODE = 0x01,
    UMASK_NODE = 0x40,
    CONFIG_THREAD_FILTER = 1 << 19,
};

/* The counters of each CBo event that cannot use all four. */
static const uint8_t cbo_counters[] = {
    [0x01] = 0x1, [0x02] = 0x3, [0x04] = 0x3, [0x05] = 0x3, [0x07] = 0x3, [0x09] = 0x3,
    [0x11] = 0x1, [0x12] = 0x3, [0x13] = 0x3, [0x1b] = 0xc, [0x1c] = 0xc, [0x1d] = 0xc,
    [0x1e] = 0xc, [0x1f] = 0xe, [0x21] = 0x3, [0x23] = 0x3, [0x31] = 0x3, [0x32] = 0x3,
    [0x33] = 0x3, [0x34] = 0x3, [0x35] = 0x3, [0x36] = 0x1, [0x37] = 0x3, [0x38] = 0x3,
    [0x39] = 0x3, [0x3b] = 0x1,
};

/* Intel's manual gives an opcode as a number, where libpfm4 wants a unit mask. */
static const struct {
    uint64_t number;
    const char *mask;
} opcodes[] = {
    {0x180, "OPC_RFO"},      {0x181, "OPC_CRD"},     {0x182, "OPC_DRD"},
    {0x187, "OPC_PRD"},      {0x18c, "OPC_WCILF"},   {0x18d, "OPC_WCIL"},
    {0x190, "OPC_PF_RFO"},   {0x191, "OPC_PF_CODE"}, {0x192, "OPC_PF_DATA"},
    {0x194, "OPC_PCIWILF"},  {0x195, "OPC_PCIPRD"},  {0x19c, "OPC_PCIITOM"},
    {0x19e, "OPC_PCIRDCUR"}, {0x1c4, "OPC_WBMTOI"},  {0x1c5, "OPC_WBMTOE"},
    {0x1c8, "OPC_ITOM"},     {0x1e4, "OPC_PCINSRD"}, {0x1e5, "OPC_PCINSWR"},
    {0x1e6, "OPC_PCINSWRF"},
};

static uint64_t counters_of(uint64_t code)
{
    bool is_limited = code < COUNT_OF(cbo_counters) && cbo_counters[code];
    return is_limited ? cbo_counters[code] : COUNTER_RANGE(0, 3);
}

static bool has_opcode_filter(uint64_t code)
{
    return code == TOR_INSERTS || code == TOR_OCCUPANCY;
}

static uint64_t filter_fields(uint64_t config)
{
    uint64_t code = config & 0xff;
    uint64_t umask = config >> 8 & 0xff;
    uint64_t fields = config & CONFIG_THREAD_FILTER ? FILTER_THREAD : 0;
    if (code == LLC_LOOKUP)
        fields |= FILTER_STATE;
    if (has_opcode_filter(code) && umask & UMASK_OPCODE)
        fields |= FILTER_OPCODE;
    if (code >= LLC_LOOKUP && code <= LLC_VICTIMS && umask & UMASK_NODE)
        fields |= FILTER_NODE;
    return fields;
}

static void snbep_describe(struct event_info *info)
{
    if (!text_begins(info->pmu, "snbep_unc_cbo"))
        return;
    info->counters = counters_of(info->code);
    if (has_opcode_filter(info->code))
        notes_add(&info->notes, "each box has one filter register, so it counts one opcode "
                                "(opc=NUMBER, or an OPC_ mask) at a time");
}

static const char *opcode_mask(struct arena *arena, const char *text, struct error *error)
{
    uint64_t number = 0;
    bool is_number = text_to_u64(text, &number);
    const char *choices[COUNT_OF(opcodes)];
    for (size_t i = 0; i < COUNT_OF(opcodes); i++) {
        if (is_number && number == opcodes[i].number)
            return opcodes[i].mask;
        choices[i] = arena_printf(arena, "0x%" PRIx64 " (%s)", opcodes[i].number, opcodes[i].mask);
    }
    error_set(error, "'%s' is not an opcode of this CPU", text);
    error_remedy(error, "choose from %s", text_join(arena, choices, COUNT_OF(choices), ", "));
    return NULL;
}

static bool snbep_respell(struct arena *arena, struct event_choice *choice, struct error *error)
{
    for (size_t i = 0; text_begins(choice->name, "UNC_C_TOR_") && i < choice->attribute_count;
         i++) {
        const char **attribute = &choice->attributes[i];
        if (text_begins(*attribute, "opc="))
            *attribute = opcode_mask(arena, *attribute + strlen("opc="), error);
        if (!*attribute)
            return false;
    }
    return true;
}

static void snbep_constrain(const char *box, uint64_t config, uint64_t config1,
                            struct event_limits *limits)
{
    if (!box || !text_same(box, "uncore_cbox"))
        return;
    limits->counters = counters_of(config & 0xff);
    limits->filter_mask = filter_fields(config);
    limits->filter_value = config1 & limits->filter_mask;
}

static bool snbep_is_host(const struct cpu_identity *cpu)
{
    return text_same(cpu->vendor, "GenuineIntel") && cpu->family == 6 && cpu->model == 45;
}

static const struct generic_meaning snbep_generics[] = {
    {"cycles", "UNHALTED_CORE_CYCLES"},
    {"instructions", "INSTRUCTION_RETIRED"},
    {"ref-cycles", "UNHALTED_REFERENCE_CYCLES"},
    {"branches", "BR_INST_RETIRED:ALL_BRANCHES"},
    {"branch-misses", "BR_MISP_RETIRED:ALL_BRANCHES"},
    {0},
};

const struct cpu_model snbep_model = {
    .name = "snbep",
    .description = "Intel Xeon E5-2600 (Sandy Bridge-EP)",
    /* That of the CBo boxes. */
    .counter_bits = 44,
    .generics = snbep_generics,
    .libpfm_core = "snb_ep",
    .libpfm_uncore = "snbep_unc_",
    .libpfm_event_prefix = "UNC_C_",
    .is_host = snbep_is_host,
    .describe = snbep_describe,
    .respell = snbep_respell,
    .constrain = snbep_constrain,
};
