#include "arch/generations.h"

#include "base/text.h"

enum {
    LATEST_ZEN_FAMILY = 0x1a
};

/* As Linux's arch/x86/kernel/cpu/amd.c tells them apart. */
static const struct {
    uint8_t family, first_model, last_model, generation;
} zens[] = {
    {0x17, 0x00, 0x2f, 1}, {0x17, 0x50, 0x5f, 1}, {0x17, 0x30, 0x4f, 2}, {0x17, 0x60, 0x7f, 2},
    {0x17, 0x90, 0x91, 2}, {0x17, 0xa0, 0xaf, 2}, {0x19, 0x00, 0x0f, 3}, {0x19, 0x20, 0x5f, 3},
    {0x19, 0x10, 0x1f, 4}, {0x19, 0x60, 0xaf, 4}, {0x1a, 0x00, 0x2f, 5}, {0x1a, 0x40, 0x4f, 5},
    {0x1a, 0x60, 0x7f, 5}, {0x1a, 0x50, 0x5f, 6}, {0x1a, 0x80, 0xaf, 6}, {0x1a, 0xc0, 0xcf, 6},
    {0x1a, 0xd0, 0xd7, 5}, {0x1a, 0xd8, 0xef, 6},
};

unsigned zen_generation(const struct cpu_identity *cpu)
{
    for (size_t i = 0; text_same(cpu->vendor, "AuthenticAMD") && i < COUNT_OF(zens); i++)
        if (cpu->family == zens[i].family && cpu->model >= zens[i].first_model &&
            cpu->model <= zens[i].last_model)
            return zens[i].generation;
    return 0;
}

unsigned zen_slots(const struct cpu_identity *cpu)
{
    return zen_generation(cpu) == 4 ? 6 : cpu->family == LATEST_ZEN_FAMILY ? 8 : 0;
}

bool zen_is_later_than_known(const struct cpu_identity *cpu)
{
    return cpu->family > LATEST_ZEN_FAMILY;
}

enum {
    MIDR_VERSION = 0xf0000f /* Its variant and revision. */
};

unsigned arm_slots(uint64_t midr)
{
    static const uint32_t cores[][2] = {
        {0x410fd400, 8},  /* Neoverse V1 */
        {0x410fd490, 5},  /* N2 */
        {0x410fd4f0, 8},  /* V2 */
        {0x410fd8e0, 5},  /* N3 */
        {0x410fd830, 10}, /* V3 */
    };
    for (size_t i = 0; i < COUNT_OF(cores); i++)
        if (arm_is_at_least(midr, cores[i][0]))
            return cores[i][1];
    return 0;
}

bool arm_is_at_least(uint64_t midr, uint64_t least)
{
    return (midr | MIDR_VERSION) == (least | MIDR_VERSION) &&
           (midr & MIDR_VERSION) >= (least & MIDR_VERSION);
}

bool arm_code_is_listed(uint64_t code)
{
    const uint64_t chain = 0x1e;
    return (code >= 0x01 && code <= 0x3f && code != chain) ||
           (code >= 0x4000 && code <= 0x400b && code != 0x4007 && code != 0x4008) ||
           (code >= 0x4020 && code <= 0x4026 && code != 0x4023);
}

bool arm_code_is_architected(uint64_t code)
{
    return code < 0x40 || arm_code_is_listed(code);
}
