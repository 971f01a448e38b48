#include "pfcount/source/live/cpus.h"

#include "base/host_file.h"
#include "base/limits.h"
#include "base/numbering.h"
#include "base/topology.h"

bool cpus_counted(struct arena *arena, const struct scope *scope, struct cpu_list *cpus,
                  struct error *error)
{
    if (!online_cpus(arena, cpus, error))
        return false;
    for (size_t i = 0; i < scope->cpus.count; i++) {
        if (!cpu_list_has(cpus, scope->cpus.cpus[i])) {
            error_set(error, "--cpu-list: CPU %d is not online", scope->cpus.cpus[i]);
            return error_remedy(error, "choose among %s", host_read(arena, CPUS_FOLDER "/online"));
        }
    }
    if (scope->cpus.count > 0)
        *cpus = scope->cpus;
    return true;
}

/* A cpumask has one CPU for each socket, cache or core: the widest domain that parts them all. */
static enum domain domain_of(const struct cpu_list *mask)
{
    enum domain domain = DOMAIN_SOCKET;
    while (domain < DOMAIN_CPU && domain_count(domain, mask) < mask->count)
        domain++;
    return domain;
}

enum extent cpus_extent(const struct event *event)
{
    static const enum extent extents[] = {
        [DOMAIN_SOCKET] = EXTENT_SOCKET,    [DOMAIN_DIE] = EXTENT_DIE,
        [DOMAIN_LAST_CACHE] = EXTENT_CACHE, [DOMAIN_CLUSTER] = EXTENT_CACHE,
        [DOMAIN_CORE] = EXTENT_CORE,        [DOMAIN_CPU] = EXTENT_CPU};
    return event->kind == EVENT_UNCORE ? extents[domain_of(&event->encodings->cpus)] : EXTENT_CPU;
}

static struct cpu_list standing_for(struct arena *arena, const struct cpu_list *mask,
                                    const struct cpu_list *listed)
{
    struct arena scratch = {0};
    enum domain domain = domain_of(mask);
    struct numbering wanted = {.arena = &scratch};
    struct cpu_list kept = {0};
    for (size_t i = 0; i < listed->count; i++)
        numbering_add(&wanted, key_of_text(domain_key(&scratch, domain, listed->cpus[i])));
    for (size_t i = 0; i < mask->count; i++)
        if (numbering_find(&wanted, key_of_text(domain_key(&scratch, domain, mask->cpus[i]))) !=
            NO_NUMBER)
            *ARENA_PUSH(arena, kept.cpus, kept.count) = mask->cpus[i];
    arena_release(&scratch);
    return kept;
}

bool cpus_confine(struct arena *arena, const struct cpu_list *listed, struct event *event,
                  struct error *why)
{
    if (listed->count == 0 || event->encodings->cpus.count == 0)
        return true;
    struct encoding *kept = ARENA_NEW(arena, struct encoding, event->encoding_count);
    size_t count = 0;
    for (size_t i = 0; i < event->encoding_count; i++) {
        kept[count] = event->encodings[i];
        if (event->kind == EVENT_UNCORE)
            kept[count].cpus = standing_for(arena, &kept[count].cpus, listed);
        count += event->kind == EVENT_UNCORE ? kept[count].cpus.count > 0
                                             : cpu_lists_meet(&kept[count].cpus, listed);
    }
    if (count == 0) {
        error_set(why, "%s counts only for CPUs %s, and --cpu-list has none of them",
                  event->encodings->device, cpu_list_text(arena, &event->encodings->cpus));
        return error_remedy(why, "list one of those, or leave the event out");
    }
    if (event->kind == EVENT_UNCORE) {
        event->encodings = kept;
        event->encoding_count = count;
    }
    return true;
}

static bool *mark_uncore_cpus(struct arena *arena, const struct plan *plan)
{
    bool *marked = NULL;
    for (size_t i = 0; i < plan->group_count; i++) {
        const struct event *event = plan->groups[i].members.items[0];
        for (size_t box = 0; event->kind == EVENT_UNCORE && box < event->encoding_count; box++) {
            const struct cpu_list *mask = &event->encodings[box].cpus;
            marked = marked ? marked : ARENA_NEW(arena, bool, MAX_CPUS);
            for (size_t j = 0; j < mask->count; j++)
                marked[mask->cpus[j]] = true;
        }
    }
    return marked;
}

struct targets targets_of_cpus(struct arena *arena, const struct cpu_list *counted,
                               const struct plan *plan)
{
    struct targets targets = {0};
    const bool *for_uncore = mark_uncore_cpus(arena, plan);
    for (int cpu = 0; (for_uncore || counted->count > 0) && cpu < MAX_CPUS; cpu++) {
        bool is_counted = cpu_list_has(counted, cpu);
        if (is_counted || (for_uncore && for_uncore[cpu]))
            *ARENA_PUSH(arena, targets.items, targets.count) =
                (struct target){.task = -1, .cpu = cpu, .uncore_only = !is_counted};
    }
    return targets;
}
