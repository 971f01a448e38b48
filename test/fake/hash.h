/* A count that stands for an encoding, so that two tools agree only if they open the same. */
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

/* From 1,000 to 2,000 million. */
static inline uint64_t hashed_count(const struct perf_event_attr *attr)
{
    /* As on Intel's cores, whose formulas take either name. */
    static const uint64_t generics[] = {0x3c, 0xc0, 0x4f2e, 0x412e, 0xc4, 0xc5, 0x13c, 0, 0, 0x300};
    uint32_t generic = (uint32_t)attr->config;
    bool is_generic = attr->type == PERF_TYPE_HARDWARE && generic < 10;
    uint64_t hash = is_generic ? (attr->config >> 32 ? attr->config >> 32 : 4) : attr->type;
    const uint64_t words[] = {is_generic ? generics[generic] : attr->config, attr->config1,
                              attr->config2, attr->exclude_user, attr->exclude_kernel};
    for (int i = 0; i < 5; i++) {
        hash = (hash ^ words[i]) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 29;
    }
    return 1000000000 + hash % 1000000000;
}
