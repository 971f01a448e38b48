#include "pfcount/lookup/lookup.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "libevents/vendor/index.h"
#include "pfcount/lookup/host.h"
#include "pfcount/lookup/sampler.h"
#include "pfcount/lookup/search.h"
#include "pfcount/lookup/status.h"

static void add_blocks(struct arena *arena, const struct search *search, struct lookup *lookup)
{
    bool tried_tracepoint = false;
    for (size_t i = 0; i < search->matches.count; i++) {
        const struct match *match = &search->matches.items[i];
        bool is_tracepoint = text_same(match->entry.info.pmu, "tracepoint");
        *ARENA_PUSH(arena, lookup->events, lookup->event_count) =
            status_examine(&search->query, match, !(is_tracepoint && tried_tracepoint));
        tried_tracepoint |= is_tracepoint;
    }
}

/* Each name is listed as -e would take it. */
static void add_names(struct arena *arena, const struct search *search, struct lookup *lookup)
{
    bool needs_pmu = search->elsewhere || strstr(search->query.spec->name, "::");
    bool is_here = !needs_pmu && !model_foreign_name(arena, search->query.model);
    struct sampler sampler = {.pmus.arena = arena};
    for (size_t i = 0; i < search->matches.count; i++) {
        struct entry entry = search->matches.items[i].entry;
        if (entry.table)
            table_describe(arena, &entry, lookup->mode == MODE_LONG_LIST);
        if (needs_pmu)
            entry.info.name = arena_printf(arena, "%s::%s", entry.info.pmu, entry.info.name);
        struct lookup_event *event = ARENA_PUSH(arena, lookup->events, lookup->event_count);
        event->info = entry.info;
        if (is_here)
            event->status = sampler_status(&sampler, &search->query, &search->matches.items[i]);
    }
}

static int look_up_events(struct arena *arena, const struct job *job, FILE *out,
                          struct error *error)
{
    struct event_spec spec = {
        .name = text_trim(arena_strdup(arena, job->pattern ? job->pattern : "")),
        .levels = job->scope.levels,
    };
    struct search search = search_make(arena, job, spec, error);
    bool is_list = job->mode != MODE_EVENT_INFO;
    enum search_status status = is_list ? search_list(&search) : search_event_info(&search);
    if (!index_is_sound(error))
        return SEARCH_BAD_INPUT;
    if (status != SEARCH_FOUND)
        return (int)status;
    struct lookup lookup = {.mode = job->mode, .metrics = search.metrics};
    (is_list ? add_names : add_blocks)(arena, &search, &lookup);
    (job->output.format == FORMAT_JSON ? lookup_print_json : lookup_print_text)(out, arena,
                                                                                &lookup);
    return 0;
}

static bool check_pattern(const struct job *job, struct error *error)
{
    return !job->pattern || strlen(job->pattern) <= MAX_EVENT_NAME ||
           error_set(error, "the pattern is longer than %d bytes", MAX_EVENT_NAME);
}

int cmd_lookup(struct arena *arena, const struct job *job, FILE *out, struct error *error)
{
    if (!check_pattern(job, error))
        return SEARCH_BAD_INPUT;
    if (job->mode != MODE_HOST_INFO)
        return look_up_events(arena, job, out, error);
    struct lookup_host host = lookup_host(arena, job->model);
    if (job->output.format == FORMAT_JSON)
        lookup_print_host_json(out, &host);
    else
        lookup_print_host_text(out, arena, &host);
    return 0;
}
