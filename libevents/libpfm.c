#include "libevents/libpfm.h"

#include <ctype.h>
#include <perfmon/pfmlib.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static struct arena lasting;

/* libpfm4 is configured only through the environment, which the command must get unchanged. */
static void initialize(const char *forced, const char *disabled)
{
    static const char *const passed_on[] = {"LIBPFM_VERBOSE", "LIBPFM_DEBUG"};
    char **variables = ARENA_NEW(&lasting, char *, COUNT_OF(passed_on) + 4);
    char **next = variables;
    *next++ = arena_strdup(&lasting, "LIBPFM_ENCODE_INACTIVE=1");
    if (forced)
        *next++ = arena_printf(&lasting, "LIBPFM_FORCE_PMU=%s", forced);
    if (disabled)
        *next++ = arena_printf(&lasting, "LIBPFM_DISABLED_PMUS=%s", disabled);
    for (size_t i = 0; i < COUNT_OF(passed_on); i++) {
        const char *value = secure_getenv(passed_on[i]);
        if (value)
            *next++ = arena_printf(&lasting, "%s=%s", passed_on[i], value);
    }
    char **real = environ;
    environ = variables;
    pfm_terminate();
    pfm_initialize();
    environ = real;
}

/*
 * The first start forces a PMU that does not exist: every table becomes readable, and the CPU is
 * not probed. This second one probes it. "perf" stays off, since it would read all of debugfs.
 */
static void detect(void)
{
    static bool done;
    if (done)
        return;
    done = true;
    const char *disabled = secure_getenv("LIBPFM_DISABLED_PMUS");
    const char *forced = secure_getenv("LIBPFM_FORCE_PMU");
    initialize(forced && *forced ? forced : NULL,
               arena_printf(&lasting, "perf,%s", disabled ? disabled : ""));
}

static const struct cpu_model *model_of(const char *pmu)
{
    for (const struct cpu_model *const *each = cpu_models; *each; each++) {
        const struct cpu_model *model = *each;
        if ((model->libpfm_core && text_same(pmu, model->libpfm_core)) ||
            (model->libpfm_uncore && text_begins(pmu, model->libpfm_uncore)))
            return model;
    }
    return &generic_model;
}

/* The length of the name without its box number. */
static size_t family_length(const char *pmu)
{
    size_t length = strlen(pmu);
    if (strstr(pmu, "_unc_") || text_begins(pmu, "tx2_"))
        while (isdigit((unsigned char)pmu[length - 1]))
            length--;
    return length;
}

static enum table_kind kind_of(const pfm_pmu_info_t *info)
{
    if (info->type == PFM_PMU_TYPE_OS_GENERIC)
        return TABLE_KERNEL;
    return info->type == PFM_PMU_TYPE_UNCORE ? TABLE_UNCORE : TABLE_CORE;
}

static struct table *table_for(struct tables *tables, const pfm_pmu_info_t *info)
{
    size_t length = family_length(info->name);
    for (size_t i = tables->count; info->name[length] && i-- > 0;)
        if (strncmp(tables->items[i].name, info->name, length) == 0 &&
            !tables->items[i].name[length])
            return &tables->items[i];
    struct table *table = ARENA_PUSH(&lasting, tables->items, tables->count);
    *table = (struct table){
        .name = info->name[length] ? arena_strndup(&lasting, info->name, length) : info->name,
        .description = info->desc,
        .kind = kind_of(info),
        .reader = &libpfm_reader,
        .model = model_of(info->name),
        .counters = (unsigned)info->num_cntrs,
        .fixed_counters = (unsigned)info->num_fixed_cntrs,
    };
    return table;
}

const struct tables *libpfm_tables(void)
{
    static struct tables tables;
    if (tables.count > 0)
        return &tables;
    initialize("-", NULL);
    /* A shared libpfm4 may be newer than its header, and have more PMUs. */
    for (int id = 0; id < 2 * PFM_PMU_MAX; id++) {
        pfm_pmu_info_t info = {.size = sizeof info};
        int status = pfm_get_pmu_info((pfm_pmu_t)id, &info);
        if (status == PFM_ERR_INVAL)
            break;
        if (status != PFM_SUCCESS)
            continue;
        struct table *table = table_for(&tables, &info);
        *ARENA_PUSH(&lasting, table->pmus, table->pmu_count) = (struct libpfm_pmu){info.name, id};
    }
    return &tables;
}

struct table libpfm_one_box(const struct table *table, size_t index)
{
    struct table box = *table;
    box.pmus = &table->pmus[index];
    box.pmu_count = 1;
    box.name = box.pmus->name;
    box.is_one_box = true;
    return box;
}

bool libpfm_is_present(const struct table *table)
{
    detect();
    pfm_pmu_info_t info = {.size = sizeof info};
    return pfm_get_pmu_info((pfm_pmu_t)table->pmus->id, &info) == PFM_SUCCESS && info.is_present;
}

bool libpfm_is_fallback(const struct table *table)
{
    return table->kind == TABLE_KERNEL || text_same(table->name, "ix86arch") ||
           text_same(table->name, "amd64_fam17h");
}

const char *libpfm_uncore_prefix(struct arena *arena, const char *core)
{
    static const char *const irregular[][2] = {
        {"snb_ep", "snbep"}, {"ivb_ep", "ivbep"}, {"hsw_ep", "hswep"},
        {"bdw_ep", "bdx"},   {"clx", "skx"},      {"wsm_dp", "wsm"},
    };
    for (size_t i = 0; i < COUNT_OF(irregular); i++)
        if (text_same(core, irregular[i][0]))
            return arena_printf(arena, "%s_unc", irregular[i][1]);
    return arena_printf(arena, "%s_unc", core);
}

/* libpfm4 knows these names too, but does not tell. */
const char *libpfm_device(struct arena *arena, const char *pmu)
{
    static const char *const by_ending[][2] = {
        {"_unc_cbo", "uncore_cbox"},
        {"_unc_sbo", "uncore_sbox"},
        {"_unc_ubo", "uncore_ubox"},
        {"_unc", "uncore"},
        {"rapl", "power"},
        {"_nb", "amd_nb"},
        {"_l3", "amd_l3"},
        {"tx2_dmc", "uncore_dmc"},
        {"tx2_llc", "uncore_l3c"},
        {"tx2_ccpi", "uncore_ccpi2"},
        {"_mcs_read", "Nest_MCS_Read_BW"},
        {"_mcs_write", "Nest_MCS_Write_BW"},
    };
    size_t length = family_length(pmu);
    const char *device = arena_strndup(arena, pmu, length);
    const char *unit = strstr(device, "_unc_");
    if (unit)
        device = arena_printf(arena, "uncore_%s", unit + strlen("_unc_"));
    for (size_t i = 0; i < COUNT_OF(by_ending); i++) {
        size_t ending = strlen(by_ending[i][0]);
        if (ending <= length && text_begins(pmu + length - ending, by_ending[i][0]))
            device = by_ending[i][1];
    }
    return pmu[length] ? arena_printf(arena, "%s_%s", device, pmu + length) : device;
}
