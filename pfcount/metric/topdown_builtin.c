#include "pfcount/metric/topdown_builtin.h"

#include <string.h>

#include "libevents/pmu_view.h"
#include "libevents/vendor/identifier.h"

/* Its share is `part` of the whole that goes with the list. The formulas are in Linux's syntax. */
struct built_in_node {
    const char *name, *groups, *part;
};

#define SHARE(name) "topdown\\-" name
#define BELOW(parent) "TopdownL2;" parent "_group"

static const struct built_in_node intel_nodes[] = {
    {"tma_frontend_bound", "TopdownL1", SHARE("fe\\-bound")},
    {"tma_bad_speculation", "TopdownL1", SHARE("bad\\-spec")},
    {"tma_backend_bound", "TopdownL1", SHARE("be\\-bound")},
    {"tma_retiring", "TopdownL1", SHARE("retiring")},
    {"tma_fetch_latency", BELOW("tma_frontend_bound"), SHARE("fetch\\-lat")},
    {"tma_fetch_bandwidth", BELOW("tma_frontend_bound"),
     SHARE("fe\\-bound - ") SHARE("fetch\\-lat")},
    {"tma_branch_mispredicts", BELOW("tma_bad_speculation"), SHARE("br\\-mispredict")},
    {"tma_machine_clears", BELOW("tma_bad_speculation"),
     SHARE("bad\\-spec - ") SHARE("br\\-mispredict")},
    {"tma_memory_bound", BELOW("tma_backend_bound"), SHARE("mem\\-bound")},
    {"tma_core_bound", BELOW("tma_backend_bound"), SHARE("be\\-bound - ") SHARE("mem\\-bound")},
    {"tma_heavy_operations", BELOW("tma_retiring"), SHARE("heavy\\-ops")},
    {"tma_light_operations", BELOW("tma_retiring"), SHARE("retiring - ") SHARE("heavy\\-ops")},
};

enum {
    INTEL_FIRST_LEVEL = 4
};

#define WASTED SHARE("slots\\-issued + ") SHARE("recovery\\-bubbles")

static const struct built_in_node older_intel_nodes[] = {
    {"tma_frontend_bound", "TopdownL1", SHARE("fetch\\-bubbles")},
    {"tma_bad_speculation", "TopdownL1", WASTED " - " SHARE("slots\\-retired")},
    {"tma_backend_bound", "TopdownL1",
     SHARE("total\\-slots - ") SHARE("fetch\\-bubbles") " - (" WASTED ")"},
    {"tma_retiring", "TopdownL1", SHARE("slots\\-retired")},
};

#define EMPTY_SLOTS(mask) "cpu@event\\=0x1a0\\,umask\\=" mask "@"
#define DISPATCHED "cpu@event\\=0xaa\\,umask\\=7@"
#define RETIRED "cpu@event\\=0xc1@"

static const struct built_in_node amd_nodes[] = {
    {"frontend_bound", "TopdownL1", EMPTY_SLOTS("1")},
    {"bad_speculation", "TopdownL1", DISPATCHED " - " RETIRED},
    {"backend_bound", "TopdownL1", EMPTY_SLOTS("0x1e")},
    {"smt_contention", "TopdownL1", EMPTY_SLOTS("0x60")},
    {"retiring", "TopdownL1", RETIRED},
};

#define USED_SLOTS "(cpu_cycles * #slots - stall_slot)"

static const struct built_in_node arm_nodes[] = {
    {"frontend_bound", "TopdownL1", "stall_slot_frontend"},
    {"bad_speculation", "TopdownL1", USED_SLOTS " * (op_spec - op_retired) / op_spec"},
    {"backend_bound", "TopdownL1", "stall_slot_backend"},
    {"retiring", "TopdownL1", USED_SLOTS " * op_retired / op_spec"},
};

struct recipe {
    const struct built_in_node *nodes;
    size_t count;
    const char *whole;
    const char *doubt;
};

/* By the files, and not by the model: a hypervisor may hide these events. */
static struct recipe intel_recipe(struct arena *arena, struct pmu_view view)
{
    bool has_second_level = view_read(arena, view, "events", "topdown-mem-bound");
    if (view_read(arena, view, "events", "topdown-be-bound"))
        return (struct recipe){intel_nodes,
                               has_second_level ? COUNT_OF(intel_nodes) : INTEL_FIRST_LEVEL,
                               .whole = view_read(arena, view, "events", "slots")
                                            ? "slots"
                                            : SHARE("retiring + ") SHARE("bad\\-spec + ")
                                                  SHARE("fe\\-bound + ") SHARE("be\\-bound")};
    const char *bubbles = view_read(arena, view, "events", "topdown-recovery-bubbles");
    if (!bubbles)
        return (struct recipe){0};
    return (struct recipe){older_intel_nodes, COUNT_OF(older_intel_nodes), SHARE("total\\-slots"),
                           strstr(bubbles, "any") ? "blurred by the core's other thread" : NULL};
}

static struct recipe amd_recipe(struct arena *arena, const struct core_kind *kind)
{
    struct cpu_identity cpu = identifier_parse(arena, kind->identifier);
    unsigned slots = zen_slots(&cpu);
    if (slots > 0)
        return (struct recipe){amd_nodes, COUNT_OF(amd_nodes),
                               .whole = arena_printf(arena, "%u * cpu@event\\=0x76@", slots)};
    if (!zen_is_later_than_known(&cpu))
        return (struct recipe){0};
    return (struct recipe){
        amd_nodes, COUNT_OF(amd_nodes),
        EMPTY_SLOTS("1") " + " EMPTY_SLOTS("0x1e") " + " EMPTY_SLOTS("0x60") " + " DISPATCHED,
        "takes an earlier Zen's codes"};
}

static struct recipe recipe_of(struct arena *arena, const struct chip *chip,
                               const struct core_kind *kind)
{
    struct pmu_view view = {kind->device, kind->is_on_paper ? chip : NULL};
    if (chip->maker == MAKER_INTEL)
        return intel_recipe(arena, view);
    if (chip->maker == MAKER_AMD)
        return amd_recipe(arena, kind);
    if (!view_read(arena, view, "events", "stall_slot"))
        return (struct recipe){0};
    return (struct recipe){arm_nodes, COUNT_OF(arm_nodes), "cpu_cycles * #slots",
                           "without this core's own corrections"};
}

struct vendor_items topdown_built_in(struct arena *arena, const struct chip *chip,
                                     const struct core_kind *kind, const char **doubt)
{
    struct recipe recipe = recipe_of(arena, chip, kind);
    struct vendor_items items = {ARENA_NEW(arena, struct vendor_item, recipe.count), recipe.count};
    *doubt = recipe.doubt;
    for (size_t i = 0; i < recipe.count; i++) {
        const char **fields = items.items[i].record.fields;
        for (size_t field = 0; field < ITEM_METRIC_FIELDS; field++)
            fields[field] = "";
        fields[ITEM_NAME] = recipe.nodes[i].name;
        fields[ITEM_GROUPS] = recipe.nodes[i].groups;
        fields[ITEM_SCALE] = "100%";
        fields[ITEM_FORMULA] =
            arena_printf(arena, "(%s) / (%s)", recipe.nodes[i].part, recipe.whole);
        items.items[i].kind = kind;
    }
    return items;
}
