#include "pfcount/metric/vendor_metric.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/host_file.h"
#include "base/limits.h"
#include "base/numbering.h"
#include "base/text.h"
#include "libevents/devices.h"
#include "libevents/event_list.h"
#include "pfcount/metric/vendor_formula.h"

/* The value of one of the vendor's names, before any scaling. */
struct named_value {
    struct metric metric;
    struct reservations reservations;
    bool is_being_made;
};

struct metric_maker {
    struct formula_site site;
    struct numbering names; /* With their sites. */
    struct named_value **values;
    unsigned depth;
};

struct metric_maker *metric_maker_new(struct arena *arena, const struct metric_setting *setting)
{
    struct metric_maker *maker = ARENA_NEW(arena, struct metric_maker, 1);
    maker->site = (struct formula_site){arena, setting, .chip = chip_of(setting->model)};
    maker->names.arena = arena;
    return maker->site.chip ? maker : NULL;
}

static struct named_value *value_named(struct metric_maker *maker, const char *name,
                                       bool is_metric);

static void give_up(struct arena *arena, struct named_value *value, const char *cause)
{
    struct error unused;
    value->reservations.lack = arena_strdup(arena, cause);
    value->metric = (struct metric){0};
    metric_define(arena, NULL, "0", &value->metric, &unused);
}

static bool find_metric(const struct formula_site *site, const char *name, struct vendor_item *item)
{
    struct vendor_items found = site->wants_scales ? (struct vendor_items){0}
                                                   : vendor_metrics(site->arena, site->chip, name);
    size_t best = found.count;
    for (size_t i = 0; i < found.count; i++)
        if (found.items[i].kind == site->kind ||
            (best == found.count && (!found.items[i].kind || site->chip->kind_count == 1)))
            best = i;
    if (best < found.count)
        *item = found.items[best];
    return best < found.count;
}

/* A metric may bear the name of an event that it uses. */
static const struct named_value *value_in_formula(struct metric_maker *maker, const char *name)
{
    struct vendor_item item;
    const struct named_value *value =
        find_metric(&maker->site, name, &item) ? value_named(maker, name, true) : NULL;
    return value && !value->is_being_made ? value : value_named(maker, name, false);
}

static void make_of_formula(struct metric_maker *maker, const char *text, struct named_value *value)
{
    struct arena *arena = maker->site.arena;
    struct metric *metric = &value->metric;
    struct error why;
    const struct formula *vendors = formula_parse_vendors(arena, text, &why);
    metric->formula =
        vendors ? vendor_formula_settle(&maker->site, vendors, &value->reservations) : NULL;
    metric->parsed = metric->formula ? formula_parse(arena, metric->formula, &why) : NULL;
    if (!metric->parsed || maker->depth == MAX_FORMULA_DEPTH) {
        give_up(arena, value, metric->parsed ? "its metrics nest too deeply" : why.cause);
        return;
    }
    metric->uses = ARENA_NEW(arena, const struct metric *, metric->parsed->name_count);
    maker->depth++;
    for (size_t i = 0; i < metric->parsed->name_count; i++) {
        const struct named_value *used = value_in_formula(maker, metric->parsed->names[i].text);
        metric->uses[i] = &used->metric;
        reservations_add(&value->reservations, used->reservations);
    }
    maker->depth--;
    metric_complete(arena, metric);
    if (!metric_check_size(metric, &why))
        give_up(arena, value, why.cause);
}

static struct named_value *value_named(struct metric_maker *maker, const char *name, bool is_metric)
{
    const struct formula_site *site = &maker->site;
    struct arena *arena = site->arena;
    size_t known = maker->names.count;
    const char *key =
        arena_printf(arena, "%d %d %u %s %s", is_metric, site->wants_scales, site->instance,
                     site->kind ? site->kind->device : "", text_lower(arena, name));
    size_t number = numbering_add(&maker->names, key_of_text(key));
    if (number < known)
        return maker->values[number];
    struct named_value *value = ARENA_NEW(arena, struct named_value, 1);
    *ARENA_PUSH(arena, maker->values, known) = value;
    struct vendor_item item;
    struct error why;
    value->is_being_made = true;
    if (is_metric && find_metric(site, name, &item))
        make_of_formula(maker, item.record.fields[ITEM_FORMULA], value);
    else if (!metric_define(arena, NULL, vendor_event_formula(site, name, &value->reservations),
                            &value->metric, &why))
        give_up(arena, value, why.cause);
    value->is_being_made = false;
    return value;
}

static const char *doubt_of(const struct metric_setting *setting, struct reservations reservations)
{
    bool is_mixed = reservations.has_uncore && reservations.has_own;
    if (reservations.doubt || setting->is_replayed)
        return reservations.doubt;
    if (is_mixed && !setting->counts_cpus)
        return "it mixes the machine's counts with the command's; use -a";
    if ((is_mixed || reservations.counts_domains) && setting->cpus.count > 0)
        return "its formula is for the whole machine; use -a";
    bool has_both_levels = setting->levels == (LEVEL_USER | LEVEL_KERNEL);
    return reservations.has_kernel_level && !has_both_levels ? "its formula is for -u -k" : NULL;
}

static const struct metric *threshold_of(struct metric_maker *maker, const char *text)
{
    if (!*text)
        return NULL;
    struct named_value *value = ARENA_NEW(maker->site.arena, struct named_value, 1);
    make_of_formula(maker, text, value);
    value->metric.vendor_formula = text;
    return value->reservations.lack ? NULL : &value->metric;
}

static void scale(struct arena *arena, const struct named_value *value, double factor,
                  struct metric *metric)
{
    struct error unused;
    if (factor == 1) {
        *metric = value->metric;
        return;
    }
    metric->formula = arena_printf(arena, "%.17g * value", factor);
    metric->parsed = formula_parse(arena, metric->formula, &unused);
    metric->uses = ARENA_NEW(arena, const struct metric *, 1);
    metric->uses[0] = &value->metric;
    metric_complete(arena, metric);
}

static bool add_instance(struct metric_maker *maker, const struct vendor_item *item,
                         const char *name, struct metrics *metrics, struct error *why)
{
    struct arena *arena = maker->site.arena;
    const char *const *fields = item->record.fields;
    struct named_value *value = item->table ? value_named(maker, fields[ITEM_NAME], true)
                                            : ARENA_NEW(arena, struct named_value, 1);
    if (!item->table)
        make_of_formula(maker, fields[ITEM_FORMULA], value);
    if (value->reservations.lack)
        return error_set(why, "%s", value->reservations.lack);
    struct metric metric = {0};
    const char *unit = NULL;
    scale(arena, value, vendor_scale(&item->record, &unit), &metric);
    bool is_hybrid = item->kind && maker->site.chip->kind_count > 1;
    metric.name = is_hybrid ? arena_printf(arena, "%s/%s/", item->kind->device, name) : name;
    metric.unit = unit;
    metric.description = fields[ITEM_DESCRIPTION];
    metric.model = item->table ? item->table->name : NULL;
    metric.group = *fields[ITEM_GROUPS] ? fields[ITEM_GROUPS] : NULL;
    metric.vendor_formula = fields[ITEM_FORMULA];
    metric.threshold = threshold_of(maker, fields[ITEM_THRESHOLD]);
    metric.doubt = doubt_of(maker->site.setting, value->reservations);
    metric.is_percentage = vendor_metric_level(&item->record) > 0 && unit &&
                           (*unit == '%' || text_begins(unit, "percent"));
    metric.is_of_machine = value->reservations.counts_domains ||
                           (value->reservations.has_uncore && value->reservations.has_own);
    *ARENA_PUSH(arena, metrics->items, metrics->count) = metric;
    return metric_check_size(&metric, why);
}

/* POWER's hypervisor counts for each chip or core, which a formula leaves open. */
static unsigned instances_of(struct arena *arena, const char *formula)
{
    const char *count = host_read(arena, "/sys/devices/hv_24x7/interface/%s",
                                  strstr(formula, "core\\=?") ? "coresperchip" : "sockets");
    unsigned long instances = count ? strtoul(count, NULL, 10) : 1;
    return instances >= 1 && instances <= MAX_METRICS ? (unsigned)instances : 1;
}

bool vendor_metric_add(struct metric_maker *maker, const struct vendor_item *item,
                       struct metrics *metrics, struct error *why)
{
    struct formula_site *site = &maker->site;
    const char *name = item->record.fields[ITEM_NAME];
    const char *formula = item->record.fields[ITEM_FORMULA];
    site->kind = item->kind;
    site->wants_scales = !item->table;
    site->instance = 0;
    if (!strchr(formula, '?'))
        return add_instance(maker, item, name, metrics, why);
    for (unsigned count = instances_of(site->arena, formula); site->instance < count;
         site->instance++)
        if (!add_instance(maker, item, arena_printf(site->arena, "%s_%u", name, site->instance),
                          metrics, why))
            return false;
    return true;
}

struct strings vendor_metric_groups(struct arena *arena, const struct record *metric)
{
    return strings_split(arena, metric->fields[ITEM_GROUPS], ";");
}

unsigned vendor_metric_level(const struct record *metric)
{
    static const char *const numbered[] = {"TopdownL", "PipelineL"};
    const char *groups = metric->fields[ITEM_GROUPS];
    for (const char *group = groups; *group; group += strspn(group, "; ")) {
        size_t length = strcspn(group, "; ");
        for (size_t i = 0; i < COUNT_OF(numbered); i++)
            if (text_begins(group, numbered[i]) && length == strlen(numbered[i]) + 1 &&
                isdigit((unsigned char)group[length - 1]))
                return (unsigned)(group[length - 1] - '0');
        group += length;
    }
    return strstr(groups, "Topdown_") ? TREE_BY_NAME : 0;
}

/* The name of one chip's or core's value, such as NAME_0, stands for the metric of them all. */
static struct vendor_items metrics_of_instance(struct arena *arena, const struct chip *chip,
                                               const char *name)
{
    struct vendor_items found = vendor_metrics(arena, chip, device_family(arena, name));
    bool is_open = found.count > 0 && strchr(found.items->record.fields[ITEM_FORMULA], '?');
    return is_open ? found : (struct vendor_items){0};
}

struct vendor_items vendor_metrics_named(struct arena *arena, const struct metric_setting *setting,
                                         const char *name)
{
    const struct chip *chip = chip_of(setting->model);
    struct strings parts = strings_split(arena, name, "/");
    struct vendor_items chosen = {0};
    if (!chip || parts.count == 0 || parts.count > 2)
        return chosen;
    name = parts.items[parts.count - 1];
    struct vendor_items found = vendor_metrics(arena, chip, name);
    found = found.count > 0 ? found : metrics_of_instance(arena, chip, name);
    bool is_group = found.count == 0;
    found = is_group ? vendor_metrics(arena, chip, NULL) : found;
    for (size_t i = 0; i < found.count; i++) {
        const struct vendor_item *item = &found.items[i];
        if ((!is_group || strings_find(vendor_metric_groups(arena, &item->record), name)) &&
            (parts.count == 1 ? !setting_excludes(setting, item->kind)
                              : item->kind && text_same(item->kind->device, parts.items[0])))
            *ARENA_PUSH(arena, chosen.items, chosen.count) = *item;
    }
    return chosen;
}
