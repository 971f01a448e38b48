/* Every event and unit mask of every PMU in libpfm4, against libpfm4's own encoder. */
#include <linux/perf_event.h>

#include <fcntl.h>
#include <fnmatch.h>
#include <perfmon/pfmlib_perf_event.h>
#include <stdlib.h>

#include "base/text.h"
#include "pfcount/lookup/lookup.h"
#include "test/unit/events_support.h"

static char device_asked_for[64];

/* libpfm4 encodes an uncore event only if it can read the box's type, so give it one. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
FILE *fopen(const char *path, const char *mode)
{
    static char type[] = "42";
    if (sscanf(path, "/sys/bus/event_source/devices/%63[^/]", device_asked_for) == 1)
        return fmemopen(type, strlen(type), "r");
    int fd = open(path, *mode == 'r' ? O_RDONLY : O_WRONLY | O_CREAT, 0644);
    return fd < 0 ? NULL : fdopen(fd, mode);
}

struct walk {
    size_t events, zero_codes, encodings;
};

typedef void visitor(struct arena *scratch, const char *name, const pfm_event_info_t *event,
                     struct walk *walk);

static struct walk walk_events(visitor *visit)
{
    /* This starts libpfm4, with none of its PMUs taken for the host's. */
    refused("no_such_event", RESOLVE_INVALID);
    struct walk walk = {0};
    for (int id = 0; id < PFM_PMU_MAX; id++) {
        pfm_pmu_info_t pmu = {.size = sizeof pmu};
        if (pfm_get_pmu_info(id, &pmu) != PFM_SUCCESS)
            continue;
        for (int index = pmu.first_event; index >= 0; index = pfm_get_event_next(index)) {
            pfm_event_info_t event = {.size = sizeof event};
            struct arena scratch = {0};
            pfm_get_event_info(index, PFM_OS_NONE, &event);
            walk.events++;
            walk.zero_codes += event.code == 0;
            visit(&scratch, arena_printf(&scratch, "%s::%s", pmu.name, event.name), &event, &walk);
            arena_release(&scratch);
        }
    }
    return walk;
}

static void look_up(struct arena *scratch, const char *name, const pfm_event_info_t *event,
                    struct walk *walk)
{
    (void)walk;
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    struct job job = {.mode = MODE_EVENT_INFO, .pattern = name};
    int status = cmd_lookup(scratch, &job, out, &error);
    fclose(out);
    /* A few names are in a table twice, and libpfm4 takes the first. */
    pfm_event_info_t first = *event;
    if (!event->equiv)
        pfm_get_event_info(pfm_find_event(name), PFM_OS_NONE, &first);
    unsigned long long code = text_begins(name, "netburst") ? first.code & 0xff : first.code;
    bool is_shown = strstr(text, arena_printf(scratch, "Name     : %s\n", event->name)) &&
                    strstr(text, arena_printf(scratch, "Code     : 0x%llx\n", code));
    if (status != 0 || (!is_shown && !text_begins(name, "perf_raw")))
        ck_abort_msg("%s: %s", name, status != 0 ? error.cause : text);
    free(text);
}

UNIT_TEST(every_event_can_be_looked_up)
{
    struct walk walk = walk_events(look_up);
    ck_assert_uint_gt(walk.zero_codes, 0);
#ifdef __x86_64__
    /* The figures of libpfm4 4.13. */
    ck_assert(walk.events >= 18393 && walk.zero_codes >= 324);
#endif
}

static bool is_same_device(const char *ours, const char *theirs)
{
    /* Later versions ask only for a PMU's first event. */
    if (!*theirs)
        return true;
    /* The kernel's Knights Landing driver has imc_uclk where libpfm4 has mc_uclk. */
    return strcmp(ours, theirs) == 0 ||
           (text_begins(ours, "uncore_imc_uclk") && text_begins(theirs, "uncore_mc_uclk"));
}

static bool agrees(const char *name, const struct event *event, const struct perf_event_attr *attr)
{
    const struct encoding *ours = event->encodings;
    /* The netburst models add the tagging that libpfm4 drops, and the mask that it needs. */
    uint64_t corrected = strstr(name, "::replay_event:") ? UINT64_C(1) << 41 | 0xf : 0;
    /* libpfm4 puts some second filters in config2, which Linux ignores on these boxes. */
    bool is_folded = strstr(name, "_unc_cbo") || strstr(name, "_unc_cha");
    uint64_t config1 = attr->config1 | (is_folded ? attr->config2 << 32 : 0);
    bool same_pmu = event->kind == EVENT_UNCORE ? is_same_device(ours->device, device_asked_for)
                                                : ours->type == attr->type || attr->type == 42;
    return same_pmu && ((ours->config ^ attr->config) & ~corrected) == 0 &&
           ours->config1 == config1 && ours->config2 == (is_folded ? 0 : attr->config2);
}

/* test/cli/tables.sh has their right codes. */
static bool is_corrected(const char *name)
{
    static const char *const wrong[] = {
        "spr::TOPDOWN:*_SLOTS",
        "spr::ARITH:@(IDIV|INT_DIVIDER)_ACTIVE",
        "spr::MEM_TRANS_RETIRED:STORE_SAMPLE",
        "spr::INT_MISC:UNKNOWN_BRANCH_CYCLES",
        "spr::UOPS_RETIRED:MS",
        "spr::CPU_CLK_UNHALTED:THREAD",
        "spr::INST_RETIRED?(:ANY)",
        "ic[lx]::TOPDOWN:BACKEND_BOUND_SLOTS",
        "ic[lx]::MEM_LOAD_MISC_RETIRED?(:UC)",
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        if (fnmatch(wrong[i], name, FNM_EXTMATCH) == 0)
            return true;
    return false;
}

static void compare(struct arena *scratch, const char *name, struct walk *walk)
{
    struct perf_event_attr attr = {.size = sizeof attr};
    pfm_perf_encode_arg_t argument = {.attr = &attr, .size = sizeof argument};
    device_asked_for[0] = '\0';
    if (pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_PERF_EVENT, &argument) != PFM_SUCCESS)
        return;
    struct event_spec spec = {.name = name};
    struct events events = {0};
    if (event_resolve(scratch, &spec, NULL, &events, &error) != RESOLVED)
        ck_abort_msg("%s", error.cause);
    if (!agrees(name, events.items, &attr) && !is_corrected(name))
        ck_abort_msg("%s: libpfm4 has 0x%llx, 0x%llx and 0x%llx on %s", name, attr.config,
                     attr.config1, attr.config2, device_asked_for);
    walk->encodings++;
}

/* A mask that needs a companion is given the node filter too. */
static void compare_all_masks(struct arena *scratch, const char *name,
                              const pfm_event_info_t *event, struct walk *walk)
{
    compare(scratch, name, walk);
    for (int i = 0; i < event->nattrs; i++) {
        pfm_event_attr_info_t mask = {.size = sizeof mask};
        pfm_get_event_attr_info(event->idx, i, PFM_OS_NONE, &mask);
        size_t before = walk->encodings;
        if (mask.type != PFM_ATTR_UMASK)
            continue;
        compare(scratch, arena_printf(scratch, "%s:%s", name, mask.name), walk);
        if (walk->encodings == before)
            compare(scratch, arena_printf(scratch, "%s:%s:nf=1", name, mask.name), walk);
    }
}

UNIT_TEST(every_encoding_agrees_with_libpfm4)
{
    struct walk walk = walk_events(compare_all_masks);
    ck_assert_uint_gt(walk.encodings, walk.events / 2);
#ifdef __x86_64__
    ck_assert_uint_ge(walk.encodings, 95787 - 6080);
#endif
}
