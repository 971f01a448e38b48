#include "pfcount/metric/topdown_words.h"

#include <stdint.h>
#include <string.h>

#include "base/strings.h"
#include "base/text.h"

enum topdown_area topdown_area_of(const char *name)
{
    if (strstr(name, "frontend"))
        return AREA_FRONT_END;
    if (strstr(name, "speculation"))
        return AREA_SPECULATION;
    if (strstr(name, "backend"))
        return AREA_BACK_END;
    return strstr(name, "retir") ? AREA_RETIRING : AREA_OTHER;
}

static const char *const meanings[][2] = {
    {"frontend_bound", "the core waits for instructions; the hot code may be large or scattered"},
    {"bad_speculation", "work is thrown away, mostly after mispredicted branches"},
    {"backend_bound", "instructions wait for data from memory, or for a busy unit"},
    {"smt_contention",
     "the core's other thread takes the slots; give the program cores of its own"},
    {"retiring", "the core does useful work; to go faster, run fewer instructions"},
    {"fetch_latency ifetch_latency frontend_bound_latency frontend_bound_by_latency "
     "frontend_mem_bound",
     "no instructions arrive at all, as after a miss in the instruction cache or TLB"},
    {"fetch_bandwidth ifetch_bandwidth frontend_bound_bandwidth frontend_bound_by_bandwidth",
     "instructions arrive, but are decoded too slowly to fill the core"},
    {"branch_mispredicts bad_speculation_mispredicts bad_speculation_from_mispredicts",
     "branches are hard to predict; sort the data, or do without the branch"},
    {"machine_clears bad_speculation_pipeline_restarts bad_speculation_from_pipeline_restarts",
     "the pipeline starts over, as when threads write to one cache line"},
    {"memory_bound backend_bound_memory backend_bound_by_memory backend_mem_bound",
     "loads and stores wait for the caches or memory; use less data, or use it in order"},
    {"core_bound backend_bound_cpu backend_bound_by_cpu backend_core_bound",
     "arithmetic waits for a unit, or for the result before it"},
    {"heavy_operations retiring_microcode retiring_from_microcode",
     "much of the work is in instructions that take many steps"},
    {"light_operations retiring_fastpath retiring_from_fastpath",
     "the work is in simple instructions; to go faster, run fewer or wider ones"},
    {"l1_bound", "loads wait although the first cache has the data, as after a TLB miss"},
    {"l2_bound", "loads wait for the second cache; the hot data is too large for the first"},
    {"l3_bound", "loads wait for the shared cache, or for data that another core holds"},
    {"dram_bound", "loads wait for main memory; the data is too large for the caches"},
    {"store_bound", "stores back up, as when threads share cache lines"},
    {"divider", "divisions and square roots hold the core up"},
    {"icache_misses", "the hot code is too large for the instruction cache"},
    {"itlb_misses", "the hot code is spread over too many pages"},
};

const char *topdown_meaning(struct arena *arena, const char *name, const char *description)
{
    name += text_begins(name, "tma_") ? strlen("tma_") : 0;
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (strstr(meanings[i][0], name) &&
            strings_find(strings_split(arena, meanings[i][0], " "), name))
            return meanings[i][1];
    const char *end = strstr(description, ". ");
    return *description
               ? arena_strndup(arena, description, end ? (size_t)(end - description) : SIZE_MAX)
               : NULL;
}
