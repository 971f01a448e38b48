#include "simulator/models.h"

#include "simulator/tasks.h"

/* Two first levels of 32 KiB and a last of 8 MiB. Each set has its lines in order of last use. */
enum {
    FIRST_WAYS = 8,
    FIRST_SETS = (32 << 10) / LINE_SIZE / FIRST_WAYS,
    LAST_WAYS = 16,
    LAST_SETS = (8 << 20) / LINE_SIZE / LAST_WAYS,
};

/* Two-bit counters, chosen by the last outcomes and the branch's address; and the last targets. */
enum {
    HISTORY_BITS = 7,
    ADDRESS_BITS = 7,
    TARGET_COUNT = 512,
#ifdef VGA_amd64
    ALIGNMENT_BITS = 0,
#else
    ALIGNMENT_BITS = 2,
#endif
};

static UWord instruction_cache[FIRST_SETS * FIRST_WAYS];
static UWord data_cache[FIRST_SETS * FIRST_WAYS];
static UWord last_cache[LAST_SETS * LAST_WAYS];

static UChar leanings[1 << (HISTORY_BITS + ADDRESS_BITS)];
static UWord history;
static Addr targets[TARGET_COUNT];

static void charge(uint64_t *row, enum cost cost)
{
    if (wants(1U << cost))
        row[columns[cost]] += counting_mask & 1;
}

static inline Bool lacks_line(UWord *cache, UWord sets, UWord ways, UWord line)
{
    UWord *set = cache + line % sets * ways;
    if (set[0] == line)
        return False;
    UWord displaced = line;
    for (UWord way = 0; way < ways; way++) {
        UWord held = set[way];
        set[way] = displaced;
        if (held == line)
            return False;
        displaced = held;
    }
    return True;
}

/* An access that spans two lines brings in both, and is one miss at most. */
static inline Bool misses(UWord *cache, UWord sets, UWord ways, Addr address, UWord size)
{
    UWord first = address >> LINE_BITS;
    UWord last = (address + size - 1) >> LINE_BITS;
    Bool lacks_first = lacks_line(cache, sets, ways, first);
    return (last != first && lacks_line(cache, sets, ways, last)) || lacks_first;
}

/* The cost of a miss at the last level follows that of the first. */
static inline void refer(UWord *cache, enum cost miss, uint64_t *row, Addr address, UWord size)
{
    if (!misses(cache, FIRST_SETS, FIRST_WAYS, address, size))
        return;
    charge(row, miss);
    if (wants(LAST_LEVEL_COSTS) && misses(last_cache, LAST_SETS, LAST_WAYS, address, size))
        charge(row, miss + 1);
}

const UWord *models_latest_fetch(UWord line)
{
    return &instruction_cache[line % FIRST_SETS * FIRST_WAYS];
}

void models_fetch(uint64_t *row, Addr address, UWord size)
{
    refer(instruction_cache, COST_I1MR, row, address, size);
}

void models_read(uint64_t *row, Addr address, UWord size)
{
    refer(data_cache, COST_D1MR, row, address, size);
}

void models_write(uint64_t *row, Addr address, UWord size)
{
    refer(data_cache, COST_D1MW, row, address, size);
}

void models_branch(uint64_t *row, Addr address, UWord is_taken)
{
    UWord place = (address >> ALIGNMENT_BITS) % (1 << ADDRESS_BITS);
    UChar *leaning = &leanings[history % (1 << HISTORY_BITS) << ADDRESS_BITS | place];
    row[columns[COST_BCM]] += counting_mask & ((*leaning >> 1) ^ is_taken);
    history = history << 1 | is_taken;
    static const UChar next_leaning[2][4] = {{0, 0, 1, 2}, {1, 2, 3, 3}};
    *leaning = next_leaning[is_taken][*leaning];
}

void models_indirect_branch(uint64_t *row, Addr address, Addr target)
{
    Addr *last_target = &targets[(address >> ALIGNMENT_BITS) % TARGET_COUNT];
    row[columns[COST_BIM]] += counting_mask & (*last_target != target);
    *last_target = target;
}
