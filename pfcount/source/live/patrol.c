#include "pfcount/source/live/patrol.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/host_file.h"
#include "base/text.h"
#include "base/topology.h"
#include "pfcount/perf/perf.h"
#include "pfcount/source/live/live.h"

/* How far a counter's time may lag before it is worth asking whether it still runs. */
#define USUAL_LAG NS_PER_MS

struct post {
    int cpu;
    /* With cgroups, this has only the uncore events and a clock. */
    struct meter whole;
    struct meter *of_cgroups;
    const struct counter *clock; /* One that runs for as long as the CPU does; or NULL. */
    uint64_t clock_start;
};

static const struct counter *clock_of(const struct meter *meter)
{
    for (size_t i = 0;
         !(meter->target.uncore_only && !meter->target.needs_clock) && i < meter->count; i++)
        if (meter->counters[i].event->kind != EVENT_UNCORE)
            return &meter->counters[i];
    return NULL;
}

static bool open_post(struct patrol *patrol, struct post *post, struct target target,
                      struct error *error)
{
    const struct source *source = patrol->source;
    const struct strings *paths = &live_state(source)->cgroups.paths;
    struct ledger *ledger = patrol->ledger;
    size_t cgroup_count = target.uncore_only ? 0 : paths->count;
    struct target whole = target;
    struct point point = {0};
    if (source->job->scope.target == TARGET_CPUS)
        point.at[AXIS_CPU] = coordinate_of((size_t)target.cpu);
    whole.needs_clock = cgroup_count > 0;
    whole.uncore_only |= cgroup_count > 0;
    post->cpu = target.cpu;
    struct account *account = ledger_add_cpu(ledger, point);
    post->of_cgroups =
        cgroup_count > 0 ? ARENA_NEW(ledger->arena, struct meter, cgroup_count) : NULL;
    for (size_t i = 0; i < cgroup_count; i++) {
        point.at[AXIS_CGROUP] = atlas_add(source->atlas, paths->items[i]);
        target.cgroup_fd = &patrol->cgroup_fds[i];
        if (!meter_open(&post->of_cgroups[i], ledger, target, ledger_add_cpu(ledger, point), error))
            return error_context(error, "cgroup %s", paths->items[i]);
    }
    /* Last, or the kernel would keep no time for the running cgroup until the CPU leaves it. */
    post->clock_start = clock_now();
    if (!meter_open(&post->whole, ledger, whole, account, error))
        return false;
    post->clock = clock_of(&post->whole);
    return true;
}

bool patrol_open(struct patrol *patrol, struct error *error)
{
    const struct live *live = live_state(patrol->source);
    const struct scope *scope = &patrol->source->job->scope;
    struct arena *arena = patrol->ledger->arena;
    if (live->cpus.count == 0)
        return true;
    if (scope->target == TARGET_CPUS && scope->cpus.count == 0)
        patrol->online = cpu_list_text(arena, &live->counted_cpus);
    patrol->cgroup_fds = ARENA_NEW(arena, int, live->cgroups.paths.count);
    for (size_t i = 0; i < live->cgroups.paths.count; i++)
        if ((patrol->cgroup_fds[patrol->cgroup_count++] = cgroup_open(&live->cgroups, i, error)) <
            0)
            return false;
    patrol->posts = ARENA_NEW(arena, struct post, live->cpus.count);
    for (size_t i = 0; i < live->cpus.count; i++)
        if (!open_post(patrol, &patrol->posts[patrol->post_count++], live->cpus.items[i], error))
            return false;
    return true;
}

/* The kernel ends a CPU's counters when it goes offline, and never starts them again. */
static bool has_stopped(struct post *post, uint64_t now)
{
    struct count first;
    struct count second;
    if (!post->clock || post->clock_start + post->clock->last_read.enabled + USUAL_LAG >= now ||
        !perf_read(post->clock->fd, &first) || !perf_read(post->clock->fd, &second))
        return false;
    post->clock_start = clock_now() - second.enabled;
    return second.enabled == first.enabled;
}

static void mark_cgroup(const struct patrol *patrol, size_t index, const char *flaw)
{
    for (size_t i = 0; i < patrol->post_count; i++)
        if (patrol->posts[i].of_cgroups)
            patrol->posts[i].of_cgroups[index].only_account->flaw = flaw;
}

static void mark_post(const struct patrol *patrol, const struct post *post, const char *flaw)
{
    post->whole.only_account->flaw = flaw;
    for (size_t i = 0; post->of_cgroups && i < patrol->cgroup_count; i++)
        post->of_cgroups[i].only_account->flaw = flaw;
}

static void check_newcomers(struct patrol *patrol)
{
    const struct source *source = patrol->source;
    struct arena scratch = {0};
    struct cpu_list online = {0};
    struct error unused;
    const char *text = host_read(&scratch, CPUS_FOLDER "/online");
    if (text && !text_equal(text, patrol->online))
        cpu_list_parse(&scratch, text, &online, &unused);
    bool has_sums = source->job->rows.level || !(source->job->rows.kept & AXIS_BIT(AXIS_CPU));
    for (size_t i = 0; i < online.count; i++) {
        if (cpu_list_has(&live_state(source)->counted_cpus, online.cpus[i]))
            continue;
        notes_add(source->notes, "CPU %d came online during the count, and is not in it",
                  online.cpus[i]);
        for (size_t j = 0; has_sums && j < patrol->post_count; j++)
            mark_post(patrol, &patrol->posts[j], "a CPU came online");
    }
    arena_release(&scratch);
}

void patrol_check(struct patrol *patrol)
{
    struct notes *notes = patrol->source->notes;
    uint64_t now = clock_now();
    for (size_t i = 0; i < patrol->post_count; i++) {
        struct post *post = &patrol->posts[i];
        if (!has_stopped(post, now))
            continue;
        post->clock = NULL;
        mark_post(patrol, post, "a CPU went offline");
        notes_add(notes, "CPU %d went offline, and is not counted since, even if it is back",
                  post->cpu);
    }
    for (size_t i = 0; i < patrol->cgroup_count; i++) {
        if (patrol->cgroup_fds[i] < 0 || !cgroup_is_removed(patrol->cgroup_fds[i]))
            continue;
        file_close(&patrol->cgroup_fds[i]);
        mark_cgroup(patrol, i, "the cgroup was removed");
        notes_add(notes, "the cgroup %s was removed, and a new one of that name is not counted",
                  live_state(patrol->source)->cgroups.paths.items[i]);
    }
    if (patrol->online)
        check_newcomers(patrol);
}

void patrol_finish(struct patrol *patrol)
{
    const struct source *source = patrol->source;
    const struct cgroups *counted = &live_state(source)->cgroups;
    struct arena scratch = {0};
    struct numbering known = {.arena = &scratch};
    struct cgroups now = {0};
    struct error unused;
    if (counted->has_patterns)
        cgroups_find(&scratch, source->job->cgroups, &now, &unused);
    for (size_t i = 0; now.paths.count > 0 && i < counted->paths.count; i++)
        numbering_add(&known, key_of_text(counted->paths.items[i]));
    for (size_t i = 0; i < now.paths.count; i++) {
        const char *path = now.paths.items[i];
        if (numbering_find(&known, key_of_text(path)) != NO_NUMBER ||
            (source->job->aggregates && cgroup_is_inside(path, &known)))
            continue;
        notes_add(source->notes, "cgroups such as %s were made during the count, and are not in it",
                  path);
        for (size_t j = 0; source->job->aggregates && j < patrol->cgroup_count; j++)
            mark_cgroup(patrol, j, "without cgroups that were made later");
        break;
    }
    arena_release(&scratch);
}

void patrol_close(struct patrol *patrol)
{
    for (size_t i = 0; i < patrol->cgroup_count; i++)
        file_close(&patrol->cgroup_fds[i]);
}
