#include "libevents/generic_cache.h"

#include <string.h>

#include "base/strings.h"
#include "base/text.h"

enum {
    CACHES = 7,
    OPERATIONS = 3,
    RESULTS = 2,
    SPELLINGS = 5,
};

/* Each table is in the order of the kernel's enum. */
static const char *const cache_words[CACHES][SPELLINGS] = {
    {"L1-dcache", "l1-d", "l1d", "L1-data"},
    {"L1-icache", "l1-i", "l1i", "L1-instruction"},
    {"LLC", "L2"},
    {"dTLB", "d-tlb", "Data-TLB"},
    {"iTLB", "i-tlb", "Instruction-TLB"},
    {"branch", "branches", "bpu", "btb", "bpc"},
    {"node"},
};
static const char *const operation_words[OPERATIONS][SPELLINGS] = {
    {"load", "loads", "read"},
    {"store", "stores", "write"},
    {"prefetch", "prefetches", "speculative-read", "speculative-load"},
};
static const char *const result_words[RESULTS][SPELLINGS] = {
    {"refs", "Reference", "ops", "access"},
    {"misses", "miss"},
};

#define LOADS(cache) [0] = {cache "-loads", cache "-load-misses"}
#define STORES(cache) [1] = {cache "-stores", cache "-store-misses"}
#define PREFETCHES(cache) [2] = {cache "-prefetches", cache "-prefetch-misses"}

static const char *const main_names[CACHES][OPERATIONS][RESULTS] = {
    {LOADS("L1-dcache"), STORES("L1-dcache"), PREFETCHES("L1-dcache")},
    {LOADS("L1-icache"), PREFETCHES("L1-icache")},
    {LOADS("LLC"), STORES("LLC"), PREFETCHES("LLC")},
    {LOADS("dTLB"), STORES("dTLB"), PREFETCHES("dTLB")},
    {LOADS("iTLB")},
    {LOADS("branch")},
    {LOADS("node"), STORES("node"), PREFETCHES("node")},
};

static uint64_t config_of(size_t cache, size_t operation, size_t result)
{
    return cache | operation << 8 | result << 16;
}

uint64_t cache_event_config(size_t number)
{
    return config_of(number / RESULTS / OPERATIONS, number / RESULTS % OPERATIONS,
                     number % RESULTS);
}

/* Takes one of the words, with the dash that joins it to another. */
static bool take_word(const char **text, const char *const words[][SPELLINGS], size_t count,
                      size_t *found)
{
    for (size_t i = 0; i < count * SPELLINGS; i++) {
        const char *word = words[i / SPELLINGS][i % SPELLINGS];
        if (!word || !text_begins(*text, word))
            continue;
        const char *end = *text + strlen(word);
        if (!end[0] || (end[0] == '-' && end[1])) {
            *text = end[0] ? end + 1 : end;
            *found = i / SPELLINGS;
            return true;
        }
    }
    return false;
}

/* As in perf, the operation and the result come in either order, and default to load accesses. */
bool cache_event_parse(const char *name, uint64_t *config)
{
    size_t cache = 0;
    size_t operation = 0;
    size_t result = 0;
    /* A cache alone, as "ITLB" or "L1D", is the name of an event on many CPUs. */
    if (!take_word(&name, cache_words, CACHES, &cache) || !*name)
        return false;
    bool has_operation = take_word(&name, operation_words, OPERATIONS, &operation);
    take_word(&name, result_words, RESULTS, &result);
    if (!has_operation)
        take_word(&name, operation_words, OPERATIONS, &operation);
    *config = config_of(cache, operation, result);
    return !*name;
}

const char *cache_event_respell(struct arena *arena, const char *name)
{
    static const char prefix[] = "PERF_COUNT_HW_CACHE_";
    const char *rest = name + (text_begins(name, "perf::") ? strlen("perf::") : 0);
    uint64_t config = 0;
    if (text_begins(rest, prefix)) {
        struct strings words = strings_split(arena, rest + strlen(prefix), ":.");
        if (words.count > 0 && text_same(words.items[0], "LL"))
            words.items[0] = "LLC";
        /* libpfm4 defaults to misses, and perf to accesses. */
        if (!strings_find(words, "access") && !strings_find(words, "miss"))
            strings_add(arena, &words, "miss");
        rest = strings_join(arena, words, "-");
    }
    return rest != name && cache_event_parse(rest, &config) && cache_event_name(config) ? rest
                                                                                        : name;
}

const char *cache_event_name(uint64_t config)
{
    uint64_t cache = config & 0xff;
    uint64_t operation = config >> 8 & 0xff;
    uint64_t result = config >> 16;
    if (cache >= CACHES || operation >= OPERATIONS || result >= RESULTS)
        return NULL;
    return main_names[cache][operation][result];
}

const char *cache_event_arm_name(uint64_t config)
{
    static const char *const loads[CACHES][RESULTS] = {
        {"l1d_cache", "l1d_cache_refill"},   {"l1i_cache", "l1i_cache_refill"},
        {"ll_cache_rd", "ll_cache_miss_rd"}, {"l1d_tlb", "l1d_tlb_refill"},
        {"l1i_tlb", "l1i_tlb_refill"},       {"br_pred", "br_mis_pred"},
    };
    bool is_load = cache_event_name(config) && (config >> 8 & 0xff) == 0;
    return is_load ? loads[config & 0xff][config >> 16] : NULL;
}

const char *cache_event_description(struct arena *arena, uint64_t config)
{
    static const char *const caches[CACHES] = {
        "the level 1 data cache", "the level 1 instruction cache", "the last-level cache",
        "the data TLB",           "the instruction TLB",           "the branch predictor",
        "the local memory node",
    };
    static const char *const operations[OPERATIONS] = {"Reads", "Writes", "Prefetches"};
    return arena_printf(arena, "%s that %s %s", operations[config >> 8 & 0xff],
                        config >> 16 ? "miss" : "reach", caches[config & 0xff]);
}
