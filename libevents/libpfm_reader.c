/* Finds, describes and encodes the events of libpfm4's tables. */
#include "libevents/libpfm.h"

/* libpfm4's copy of this header gives way to the kernel's only if that comes first. */
#include <linux/perf_event.h>

#include <perfmon/pfmlib_perf_event.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "libevents/modifiers.h"

static bool entry_at(struct arena *arena, const struct table *table, int index, struct entry *entry)
{
    pfm_event_info_t event = {.size = sizeof event};
    if (pfm_get_event_info(index, PFM_OS_NONE, &event) != PFM_SUCCESS)
        return false;
    struct event_info info = {
        .name = event.name,
        .pmu = table->name,
        .description = event.desc,
        .has_code = true,
        .code = event.code,
        .notes = {.arena = arena},
    };
    *entry = (struct entry){info, table, index};
    return true;
}

static int first_event(const struct table *table)
{
    pfm_pmu_info_t info = {.size = sizeof info};
    pfm_err_t status = pfm_get_pmu_info((pfm_pmu_t)table->pmus->id, &info);
    return status == PFM_SUCCESS && info.nevents > 0 ? info.first_event : -1;
}

static bool libpfm_find(struct arena *arena, const struct table *table, const char *name,
                        struct entry *entry)
{
    int index = pfm_find_event(arena_printf(arena, "%s::%s", table->pmus->name, name));
    if (index == PFM_ERR_NOTFOUND)
        return false;
    if (index >= 0 && entry_at(arena, table, index, entry) && text_same(entry->info.name, name))
        return true;
    /* For an alias, libpfm4 finds the event that it stands for, but without its unit masks. */
    for (index = first_event(table); index >= 0; index = pfm_get_event_next(index))
        if (entry_at(arena, table, index, entry) && text_same(entry->info.name, name))
            return true;
    return false;
}

static void libpfm_list(struct arena *arena, const struct table *table, struct entries *entries)
{
    struct entry entry;
    for (int index = first_event(table); index >= 0; index = pfm_get_event_next(index))
        if (entry_at(arena, table, index, &entry))
            *ARENA_PUSH(arena, entries->items, entries->count) = entry;
}

/* perf_event sets these from the exclude bits, so pfcount's own modifiers take their place. */
static bool is_level_attribute(const char *attribute)
{
    static const char *const names[] = {"u", "k", "h", "hv", "g", "mg", "mh"};
    size_t length = strcspn(attribute, "=");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strlen(names[i]) == length && text_begins(attribute, names[i]))
            return true;
    return false;
}

static void libpfm_load_masks(struct arena *arena, struct entry *entry)
{
    struct event_info *info = &entry->info;
    pfm_event_attr_info_t attribute = {.size = sizeof attribute};
    for (int i = 0; pfm_get_event_attr_info(entry->index, i, PFM_OS_NONE, &attribute) == 0; i++) {
        struct unit_mask mask = {attribute.name, attribute.code, attribute.desc};
        if (attribute.type == PFM_ATTR_UMASK)
            *ARENA_PUSH(arena, info->masks, info->mask_count) = mask;
        else if (!is_level_attribute(attribute.name))
            *ARENA_PUSH(arena, info->modifiers, info->modifier_count) = mask;
    }
}

static pfm_err_t encode_core(const char *text, unsigned levels, struct encoding *encoding,
                             char **spelling)
{
    int privilege = (levels & LEVEL_USER ? PFM_PLM3 : 0) | (levels & LEVEL_KERNEL ? PFM_PLM0 : 0) |
                    (levels & LEVEL_HYPERVISOR ? PFM_PLMH : 0);
    struct perf_event_attr attr = {.size = sizeof attr};
    pfm_perf_encode_arg_t argument = {.attr = &attr, .fstr = spelling, .size = sizeof argument};
    pfm_err_t status = pfm_get_os_event_encoding(text, privilege, PFM_OS_PERF_EVENT, &argument);
    *encoding = (struct encoding){
        .type = attr.type, .config = attr.config, .config1 = attr.config1, .config2 = attr.config2};
    return status;
}

/*
 * For perf_event, libpfm4 encodes a box's events only if it finds the box in /sys. Later versions
 * ask the same of an Arm core, and miss some of its names there. So these start from registers.
 */
static pfm_err_t encode_registers(const char *text, struct encoding *encoding, char **spelling)
{
    uint64_t codes[8] = {0};
    pfm_pmu_encode_arg_t argument = {
        .codes = codes, .count = COUNT_OF(codes), .fstr = spelling, .size = sizeof argument};
    pfm_err_t status = pfm_get_os_event_encoding(text, 0, PFM_OS_NONE, &argument);
    *encoding = (struct encoding){.config = codes[0], .config1 = codes[1], .config2 = codes[2]};
    return status;
}

static pfm_err_t encode_arm_core(const char *text, struct encoding *encoding, char **spelling)
{
    const uint64_t level_bits = UINT64_C(1) << 31 | UINT64_C(1) << 30 | UINT64_C(1) << 27;
    pfm_err_t status = encode_registers(text, encoding, spelling);
    encoding->type = PERF_TYPE_RAW;
    encoding->config &= ~level_bits;
    return status;
}

static pfm_err_t encode_uncore(const char *pmu, const char *text, struct encoding *encoding,
                               char **spelling)
{
    pfm_err_t status = encode_registers(text, encoding, spelling);
    if (strstr(pmu, "_unc_cbo") || strstr(pmu, "_unc_cha")) {
        /* Linux takes both filter registers from config1; libpfm4 may put one in config2. */
        encoding->config1 |= encoding->config2 << 32;
        encoding->config2 = 0;
    }
    /* Where the registers are laid out as a core's, the kernel sets enable and interrupt. */
    bool is_core_like = text_begins(pmu, "amd64_") || text_begins(pmu, "nhm_") ||
                        text_begins(pmu, "wsm_") || text_begins(pmu, "snb_") ||
                        text_begins(pmu, "ivb_") || text_same(pmu, "rapl");
    if (is_core_like)
        encoding->config &= ~(UINT64_C(1) << 22 | UINT64_C(1) << 20);
    return status;
}

/* From "pmu::EVENT:MASK:e=0:c=1:u=1", keeps "EVENT:MASK:c=1". */
static const char *standard_spelling(struct arena *arena, char *full)
{
    char *rest = strstr(full, "::") + 2;
    char *kept = arena_alloc(arena, strlen(rest) + 1, 1);
    char *end = stpcpy(kept, strsep(&rest, ":"));
    while (rest) {
        const char *attribute = strsep(&rest, ":");
        const char *value = strchr(attribute, '=');
        if (!value || !(text_same(value, "=0") || is_level_attribute(attribute)))
            end = stpcpy(stpcpy(end, ":"), attribute);
    }
    return kept;
}

static const char *libpfm_encode(struct arena *arena, const struct entry *entry,
                                 const struct event_choice *choice, unsigned levels,
                                 struct encoding *encoding, struct error *error)
{
    const char *pmu = entry->table->pmus->name;
    const char *text = arena_printf(arena, "%s::%s", pmu, choice->name);
    for (size_t i = 0; i < choice->attribute_count; i++) {
        if (is_level_attribute(choice->attributes[i])) {
            modifiers_refuse(choice->attributes[i], error);
            return NULL;
        }
        text = arena_printf(arena, "%s:%s", text, choice->attributes[i]);
    }
    char *full = NULL;
    pfm_err_t status;
    if (entry->table->kind == TABLE_UNCORE)
        status = encode_uncore(pmu, text, encoding, &full);
    else if (text_begins(pmu, "arm_") || text_same(pmu, "qcom_krait"))
        status = encode_arm_core(text, encoding, &full);
    else
        status = encode_core(text, levels, encoding, &full);
    if (status != PFM_SUCCESS) {
        error_set(error, "libpfm4 cannot encode it: %s", pfm_strerror(status));
        return NULL;
    }
    /* Later versions succeed for some top-down events without giving their spelling. */
    const char *spelling = standard_spelling(arena, full ? full : arena_strdup(arena, text));
    free(full);
    return spelling;
}

const struct table_reader libpfm_reader = {libpfm_find, libpfm_list, libpfm_load_masks,
                                           libpfm_encode};
