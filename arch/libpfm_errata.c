#include "arch/libpfm_errata.h"

#include <string.h>

#include "base/text.h"

enum {
    CODE_BITS = 0xffff,
    COUNTER_MASK_SHIFT = 24,
};

static const struct erratum {
    const char *pmu, *event;
    uint16_t wrong, right;
    uint8_t counter_mask;
    uint64_t config1;
} errata[] = {
    {"spr", "TOPDOWN:BACKEND_BOUND_SLOTS", 0x200, .right = 0x2a4},
    {"spr", "TOPDOWN:BAD_SPEC_SLOTS", 0x400, .right = 0x4a4},
    {"spr", "TOPDOWN:BR_MISPREDICT_SLOTS", 0x800, .right = 0x8a4},
    {"spr", "TOPDOWN:MEMORY_BOUND_SLOTS", 0x1000, .right = 0x10a4},
    {"spr", "MEM_TRANS_RETIRED:STORE_SAMPLE", 0x3cd, .right = 0x2cd},
    {"spr", "ARITH:IDIV_ACTIVE", 0x8b0, 0x8b0, .counter_mask = 1},
    {"spr", "INT_MISC:UNKNOWN_BRANCH_CYCLES", 0x7ad, 0x40ad, .config1 = 0x7},
    {"spr", "UOPS_RETIRED:MS", 0x8c2, 0x4c2, .config1 = 0x8},
    {"spr", "CPU_CLK_UNHALTED:THREAD", 0x200, .right = 0x3c},
    {"spr", "INST_RETIRED:ANY", 0x1c0, .right = 0xc0},
    {"spr", "INST_RETIRED:ANY", 0x100, .right = 0xc0},
    {"icl", "TOPDOWN:BACKEND_BOUND_SLOTS", 0x200, .right = 0x2a4},
    {"icx", "TOPDOWN:BACKEND_BOUND_SLOTS", 0x200, .right = 0x2a4},
    {"icl", "MEM_LOAD_MISC_RETIRED:UC", 0x4c4, .right = 0x4d4},
    {"icx", "MEM_LOAD_MISC_RETIRED:UC", 0x4c4, .right = 0x4d4},
};

void libpfm_correct(const char *pmu, const char *spelling, uint64_t *config, uint64_t *config1)
{
    for (const struct erratum *row = errata; row < errata + COUNT_OF(errata); row++) {
        size_t length = strlen(row->event);
        if (!text_same(pmu, row->pmu) || !text_begins(spelling, row->event) ||
            (*config & CODE_BITS) != row->wrong || (spelling[length] && spelling[length] != ':'))
            continue;
        *config = (*config & ~(uint64_t)CODE_BITS) | row->right;
        if ((*config >> COUNTER_MASK_SHIFT & 0xff) == 0)
            *config |= (uint64_t)row->counter_mask << COUNTER_MASK_SHIFT;
        *config1 = *config1 ? *config1 : row->config1;
    }
}

const char *libpfm_name_of_fixed(const char *event, const char *mask)
{
    static const char *const names[][3] = {
        {"CPU_CLK_UNHALTED", "THREAD", "UNHALTED_CORE_CYCLES"},
        {"CPU_CLK_UNHALTED", "CORE", "UNHALTED_CORE_CYCLES"},
        {"CPU_CLK_UNHALTED", "REF_TSC", "UNHALTED_REFERENCE_CYCLES"},
        {"INST_RETIRED", "ANY", "INSTRUCTION_RETIRED"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_same(event, names[i][0]) && text_same(mask, names[i][1]))
            return names[i][2];
    return NULL;
}
