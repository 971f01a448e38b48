#include "pfcount/lookup/search.h"

#include <regex.h>
#include <string.h>

#include "libevents/breakpoint.h"
#include "libevents/catalog.h"
#include "libevents/libpfm.h"
#include "libevents/numeric.h"
#include "libevents/raw.h"
#include "libevents/sysfs.h"
#include "libevents/tabled.h"
#include "libevents/tracefs.h"
#include "libevents/vendor/provider.h"
#include "pfcount/metric/catalogue.h"
#include "pfcount/metric/vendor_metric.h"

/* Picks entries by their code, or by a regex and the attributes that follow it. */
struct filter {
    bool by_code;
    uint64_t code;
    regex_t regex;
    struct event_choice choice;
};

struct search search_make(struct arena *arena, const struct job *job, struct event_spec pattern,
                          struct error *error)
{
    struct event_spec *spec = ARENA_NEW(arena, struct event_spec, 1);
    struct notes *unshown = ARENA_NEW(arena, struct notes, 1);
    *spec = pattern;
    unshown->arena = arena;
    return (struct search){
        .metric_files = job->selection.metric_files,
        .setting = job_metric_setting(job, unshown),
        .query = query_make(arena, spec, job->model, ARENA_NEW(arena, struct events, 1), error),
    };
}

static bool has_found(const struct search *search)
{
    return search->matches.count > 0 || search->metrics.count > 0;
}

static void add_match(struct search *search, struct match match)
{
    *ARENA_PUSH(search->query.arena, search->matches.items, search->matches.count) = match;
}

static enum resolution resolve_pattern(const struct query *query)
{
    return event_resolve(query->arena, query->spec, query->model, query->events, query->error);
}

/* pfmon's patterns are basic ones. Most people write extended ones, and the two seldom differ. */
static bool compile(const char *pattern, regex_t *regex, struct error *error)
{
    bool is_basic = strstr(pattern, "\\|") || strstr(pattern, "\\(");
    int status = regcomp(regex, pattern, REG_ICASE | REG_NOSUB | (is_basic ? 0 : REG_EXTENDED));
    if (status == 0)
        return true;
    char reason[128];
    regerror(status, regex, reason, sizeof reason);
    error_set(error, "%s: bad regular expression: %s", pattern, reason);
    return error_remedy(error, "any part of a name matches, and .* stands for anything");
}

/* NULL if there is none, or if it may belong to a class such as [[:digit:]]. */
static const char *find_colon(const char *pattern)
{
    return strstr(pattern, "[:") ? NULL : strchr(pattern, ':');
}

static bool passes(const regex_t *regex, const char *name)
{
    return name && regexec(regex, name, 0, NULL, 0) == 0;
}

static bool has_code(struct arena *arena, struct entry entry, uint64_t code)
{
    entry.info.notes = (struct notes){.arena = arena};
    if (entry.table)
        table_describe(arena, &entry, false);
    return entry.info.has_code && entry.info.code == code;
}

static bool has_attributes(struct arena *arena, const struct match *match, struct error *error)
{
    struct encoded unused;
    return match->choice.attribute_count == 0 ||
           (match->entry.table && (match_encode(arena, match, LEVEL_USER, &unused, error) ||
                                   match_check(arena, match, error)));
}

static void add_passing(struct search *search, const struct shelf *shelf,
                        const struct filter *filter)
{
    struct entries entries = catalog_list(search->query.arena, shelf);
    struct error unused;
    for (size_t i = 0; i < entries.count; i++) {
        const struct entry *entry = &entries.items[i];
        struct match match = {*entry, filter->choice};
        match.choice.name = entry->info.name;
        bool passed = filter->by_code ? has_code(search->query.arena, *entry, filter->code)
                                      : passes(&filter->regex, entry->info.name);
        if (passed && has_attributes(search->query.arena, &match, &unused))
            add_match(search, match);
    }
}

static void add_passing_anywhere(struct search *search, const struct shelf *shelf,
                                 const struct filter *filter)
{
    add_passing(search, shelf, filter);
    if (has_found(search) || shelf->pmu)
        return;
    struct shelf everywhere = {.pmu = "any CPU", .tables = tables_all(search->query.arena)};
    add_passing(search, &everywhere, filter);
    search->elsewhere = true;
}

/* Under --pmu or "pmu::", the built-in metrics are only that model's. */
static bool is_on_shelf(const struct metric *metric, const struct shelf *shelf)
{
    return !shelf->pmu || metric->origin || (metric->model && text_same(metric->model, shelf->pmu));
}

static bool is_wanted_metric(struct arena *arena, const struct vendor_item *item,
                             const regex_t *regex)
{
    struct strings groups = vendor_metric_groups(arena, &item->record);
    bool is_wanted = passes(regex, item->record.fields[ITEM_NAME]);
    for (size_t i = 0; i < groups.count; i++)
        is_wanted |= passes(regex, groups.items[i]);
    return is_wanted;
}

/* One that can have no value here is shown all the same, with the reason. */
static void add_vendors_metrics(struct search *search, const struct shelf *shelf,
                                const regex_t *regex)
{
    struct arena *arena = search->query.arena;
    struct metric_maker *maker =
        shelf->has_vendors ? metric_maker_new(arena, &search->setting) : NULL;
    if (!maker)
        return;
    struct vendor_items items = regex ? vendor_metrics(arena, chip_of(shelf->model), NULL)
                                      : vendor_metrics_named(arena, &search->setting, shelf->name);
    for (size_t i = 0; i < items.count; i++) {
        const char *const *fields = items.items[i].record.fields;
        struct error why;
        if ((regex && !is_wanted_metric(arena, &items.items[i], regex)) ||
            vendor_metric_add(maker, &items.items[i], &search->metrics, &why))
            continue;
        *ARENA_PUSH(arena, search->metrics.items, search->metrics.count) =
            (struct metric){.name = fields[ITEM_NAME],
                            .description = fields[ITEM_DESCRIPTION],
                            .note = arena_strdup(arena, why.cause),
                            .model = items.items[i].table->name,
                            .group = *fields[ITEM_GROUPS] ? fields[ITEM_GROUPS] : NULL,
                            .vendor_formula = fields[ITEM_FORMULA]};
    }
}

/* Without a regex, takes those with the shelf's very name. */
static bool add_metrics(struct search *search, const struct shelf *shelf, const regex_t *regex)
{
    struct metrics known = {0};
    if (!metrics_known(search->query.arena, &search->setting, search->metric_files, &known,
                       search->query.error))
        return false;
    for (size_t i = 0; i < known.count; i++) {
        const struct metric *metric = &known.items[i];
        bool wanted = regex ? is_on_shelf(metric, shelf) &&
                                  (passes(regex, metric->name) || passes(regex, metric->group))
                            : text_same(metric->name, shelf->name) ||
                                  (metric->group && text_same(metric->group, shelf->name));
        if (wanted && !metric->vendor_formula)
            *ARENA_PUSH(search->query.arena, search->metrics.items, search->metrics.count) =
                *metric;
    }
    add_vendors_metrics(search, shelf, regex);
    return true;
}

static enum search_status search_regex(struct search *search, const struct shelf *shelf,
                                       const char *pattern, struct event_choice choice)
{
    struct filter filter = {.choice = choice};
    if (!compile(pattern, &filter.regex, search->query.error))
        return SEARCH_BAD_INPUT;
    bool ok = choice.attribute_count > 0 || add_metrics(search, shelf, &filter.regex);
    /* Only the kernel's names have colons, so no other CPU can have what such a pattern means. */
    if (ok)
        (find_colon(pattern) ? add_passing : add_passing_anywhere)(search, shelf, &filter);
    regfree(&filter.regex);
    if (!ok)
        return SEARCH_BAD_INPUT;
    return has_found(search) ? SEARCH_FOUND : SEARCH_NOTHING;
}

static bool open_shelf(struct search *search, const char *name, struct shelf *shelf)
{
    struct query *query = &search->query;
    if (!shelf_open(query->arena, query->model, name, shelf, query->error))
        return false;
    search->setting.model = query->model = shelf->model;
    return true;
}

enum search_status search_list(struct search *search)
{
    const struct query *query = &search->query;
    struct shelf shelf;
    if (!open_shelf(search, query->spec->name, &shelf))
        return SEARCH_BAD_INPUT;
    enum search_status status = search_regex(search, &shelf, shelf.name, (struct event_choice){0});
    if (status != SEARCH_NOTHING)
        return status;
    error_set(query->error, "no event or metric matches '%s'", query->spec->name);
    if (find_colon(shelf.name))
        tracefs_usable(query->arena, query->error);
    return SEARCH_NOTHING;
}

static void describe_resolved(struct arena *arena, const char *name, const struct event *event,
                              struct entries *entries)
{
    struct generic_event generic;
    if (generic_by_name(name, &generic) ||
        (!event->info && generic_by_name(event->canonical, &generic)))
        generic_describe(arena, &generic, entries);
    else if (event->info)
        ARENA_PUSH(arena, entries->items, entries->count)->info = *event->info;
    else if (event->kind == EVENT_TRACEPOINT)
        tracefs_describe(arena, event->canonical, entries);
    else if (event->kind == EVENT_BREAKPOINT)
        entries_add(arena, entries, "breakpoint", event->canonical)->description =
            "Accesses to an address, by a hardware breakpoint";
    else
        entries_add(arena, entries, event->foreign_model ? event->foreign_model : "raw",
                    event->canonical)
            ->description = "A raw code, which the core's PMU is given as it is";
}

/* Adds the events that the pattern has resolved to. */
static enum search_status add_resolved(struct search *search, const char *name)
{
    const struct query *query = &search->query;
    struct entries entries = {0};
    for (size_t i = 0; i < query->events->count; i++) {
        const struct event *event = &query->events->items[i];
        describe_resolved(query->arena, name, event, &entries);
        const char *text = event->kind == EVENT_TRACEPOINT ? event->name : query->spec->name;
        add_match(search, (struct match){entries.items[i], {.name = text}});
    }
    return SEARCH_FOUND;
}

static enum search_status add_resolving(struct search *search, const char *name)
{
    enum resolution resolution = resolve_pattern(&search->query);
    if (resolution == RESOLVED)
        return add_resolved(search, name);
    return resolution == RESOLVE_INVALID ? SEARCH_BAD_INPUT : SEARCH_NOTHING;
}

static enum search_status search_generic(struct search *search, const struct generic_event *generic)
{
    const struct query *query = &search->query;
    const struct table *foreign =
        generic->kind == EVENT_CORE ? tabled_foreign_core(query->arena, query->model) : NULL;
    if (foreign)
        search->matches = tabled_meaning(query->arena, foreign, generic->name);
    return has_found(search) ? SEARCH_FOUND : add_resolving(search, query->name);
}

/* Keeps the matches that have the unit masks named. If none has, the first one says why. */
static enum search_status add_exact(struct search *search, const struct matches *matches)
{
    const struct query *query = &search->query;
    struct error unused;
    for (size_t i = 0; i < matches->count; i++) {
        const struct match *match = &matches->items[i];
        bool is_repeat = i > 0 && !search->elsewhere && libpfm_is_fallback(match->entry.table);
        if (!is_repeat && has_attributes(query->arena, match, i == 0 ? query->error : &unused))
            add_match(search, *match);
    }
    if (has_found(search))
        return SEARCH_FOUND;
    error_context(query->error, "%s", query->spec->name);
    return SEARCH_BAD_INPUT;
}

/* `text` is what resolves to it. */
static bool add_vendors(struct search *search, const struct query *query, bool joins_masks,
                        const char *text)
{
    struct vendor_match found;
    struct entries entries = {0};
    if (!vendor_find(query, joins_masks, &found))
        return false;
    vendor_describe(query->arena, found.events.items, &entries);
    add_match(search, (struct match){*entries.items, {.name = text}});
    return true;
}

static void add_other_vendors(struct search *search, const char *name)
{
    struct query query = search->query;
    struct strings owners = vendor_owners(query.arena, name);
    for (size_t i = 0; i < owners.count; i++) {
        query.model = chip_model(query.arena, owners.items[i]);
        add_vendors(search, &query, false,
                    arena_printf(query.arena, "%s::%s", owners.items[i], name));
    }
}

static enum search_status search_exact(struct search *search, const struct shelf *shelf)
{
    const struct query *query = &search->query;
    struct matches matches = matches_find(query->arena, &shelf->tables, shelf->name);
    enum search_status status = matches.count > 0 ? add_exact(search, &matches) : SEARCH_NOTHING;
    struct query bare = *query;
    bare.name = shelf->name;
    if (status == SEARCH_FOUND ||
        (shelf->has_vendors && add_vendors(search, &bare, true, shelf->name)))
        return SEARCH_FOUND;
    if (matches.count > 0)
        return status;
    if (!add_metrics(search, shelf, NULL))
        return SEARCH_BAD_INPUT;
    if (has_found(search))
        return SEARCH_FOUND;
    if (sysfs_owners(query, query->name).count > 0)
        return add_resolving(search, query->name);
    if (shelf->pmu)
        return SEARCH_NOTHING;
    add_other_vendors(search, shelf->name);
    struct tables all = tables_all(query->arena);
    matches = matches_find(query->arena, &all, shelf->name);
    search->elsewhere = matches.count > 0;
    if (search->elsewhere)
        return add_exact(search, &matches);
    return has_found(search) ? SEARCH_FOUND : SEARCH_NOTHING;
}

static enum search_status search_code(struct search *search, const struct shelf *shelf,
                                      uint64_t code)
{
    add_passing_anywhere(search, shelf, &(struct filter){.by_code = true, .code = code});
    if (has_found(search))
        return SEARCH_FOUND;
    error_set(search->query.error, "no event has the code %s", shelf->name);
    return SEARCH_NOTHING;
}

/* A tracepoint's name has a colon; failing that, as in pfmon, a colon ends the regex. */
static enum search_status search_inexact(struct search *search, const struct shelf *shelf)
{
    const struct query *query = &search->query;
    enum search_status status = search_regex(search, shelf, shelf->name, (struct event_choice){0});
    const char *colon = find_colon(shelf->name);
    if (status == SEARCH_NOTHING && colon) {
        const char *head = arena_strndup(query->arena, shelf->name, (size_t)(colon - shelf->name));
        status = generic_event_name(head)
                     ? add_resolving(search, head)
                     : search_regex(search, shelf, head, choice_parse(query->arena, colon));
    }
    /* Counting it would fail too, with the nearest name or the models that have it. */
    if (status == SEARCH_NOTHING && resolve_pattern(query) == RESOLVED)
        return add_resolved(search, query->name);
    return status;
}

static bool is_spelt_out(const char *name)
{
    return raw_is_certain(name) || breakpoint_claims(name) || numeric_claims(name) ||
           (strchr(name, '/') != strrchr(name, '/') && !strpbrk(name, "*^$["));
}

/* A hybrid's metrics are spelt like its events. */
static enum search_status search_spelt_out(struct search *search)
{
    const struct query *query = &search->query;
    enum search_status status = add_resolving(search, query->name);
    if (status != SEARCH_FOUND && sysfs_claims(query->name))
        add_vendors_metrics(
            search, &(struct shelf){query->name, .model = query->model, .has_vendors = true}, NULL);
    return has_found(search) ? SEARCH_FOUND : status;
}

enum search_status search_event_info(struct search *search)
{
    const struct query *query = &search->query;
    struct generic_event generic;
    if (generic_by_name(query->name, &generic))
        return search_generic(search, &generic);
    if (is_spelt_out(query->name))
        return search_spelt_out(search);
    if (tracefs_claims(query->name) && tracefs_resolve(query) == RESOLVED)
        return add_resolved(search, query->name);
    if (add_vendors(search, query, false, query->name))
        return SEARCH_FOUND;
    struct shelf shelf;
    if (!open_shelf(search, query->name, &shelf))
        return SEARCH_BAD_INPUT;
    uint64_t code = 0;
    if (text_to_u64(shelf.name, &code))
        return search_code(search, &shelf, code);
    enum search_status status = search_exact(search, &shelf);
    return status == SEARCH_NOTHING ? search_inexact(search, &shelf) : status;
}
