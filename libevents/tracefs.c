#include "libevents/tracefs.h"

#include <errno.h>
#include <fnmatch.h>
#include <linux/perf_event.h>
#include <string.h>
#include <unistd.h>

#include "base/host_file.h"
#include "base/limits.h"
#include "base/text.h"

#define TRACEFS "/sys/kernel/tracing"

bool tracefs_claims(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon && colon > name && colon[1] && !strchr(colon + 1, ':') && !strpbrk(name, "./=");
}

static enum resolution deny(const char *mount, struct error *error)
{
    error_set(error, "this user may not read the tracepoints in %s", mount);
    error_remedy(error, "run as root, or have root run: "
                        "mount -o remount,mode=750,gid=GROUP " TRACEFS);
    return RESOLVE_DENIED;
}

static enum resolution find_mount(struct arena *arena, const char **mount, struct error *error)
{
    *mount = TRACEFS;
    if (access(host_path(arena, "%s/events", *mount), X_OK) == 0)
        return RESOLVED;
    bool denied = errno == EACCES;
    *mount = "/sys/kernel/debug/tracing";
    if (access(host_path(arena, "%s/events", *mount), X_OK) == 0)
        return RESOLVED;
    if (denied)
        return deny(TRACEFS, error);
    error_set(error, "tracepoints need tracefs, which is not mounted");
    error_remedy(error, "as root: mount -t tracefs none " TRACEFS);
    return RESOLVE_UNSUPPORTED;
}

bool tracefs_usable(struct arena *arena, struct error *why)
{
    const char *mount = NULL;
    return find_mount(arena, &mount, why) == RESOLVED;
}

static bool matches(const char *glob, const char *name)
{
    bool is_control_file = text_same(name, "enable") || text_same(name, "filter");
    return !is_control_file && fnmatch(glob, name, FNM_CASEFOLD) == 0;
}

static struct strings matching(struct arena *arena, const char *mount, const char *system_glob,
                               const char *event_glob)
{
    struct strings found = {0};
    struct strings systems;
    host_list(arena, &systems, "%s/events", mount);
    for (size_t i = 0; i < systems.count; i++) {
        struct strings events = {0};
        if (matches(system_glob, systems.items[i]))
            host_list(arena, &events, "%s/events/%s", mount, systems.items[i]);
        for (size_t j = 0; j < events.count; j++)
            if (matches(event_glob, events.items[j]))
                strings_printf(arena, &found, "%s:%s", systems.items[i], events.items[j]);
    }
    return found;
}

static char *read_file_of(struct arena *arena, const char *mount, const char *name,
                          const char *file)
{
    int system_length = (int)strcspn(name, ":");
    return host_read(arena, "%s/events/%.*s/%s/%s", mount, system_length, name,
                     name + system_length + 1, file);
}

/* Gives false with errno set. */
static bool add_tracepoint(const struct query *query, const char *mount, const char *name,
                           const char *shown)
{
    const char *id = read_file_of(query->arena, mount, name, "id");
    struct encoding encoding = {.type = PERF_TYPE_TRACEPOINT};
    if (!id || !text_to_u64(id, &encoding.config))
        return false;
    struct event *event = query_add(query, EVENT_TRACEPOINT, name, encoding);
    event->name = query->label && shown == query->spec->name ? query->label : shown;
    event->is_labelled = event->name == query->label;
    /* A system call's tracepoint sees the caller's registers, so it counts at user level too. */
    if (!event->levels_asked || !text_begins(name, "syscalls:"))
        event_set_kernel_only(event);
    else
        event->ignores_levels = event->levels & LEVEL_USER;
    return true;
}

static enum resolution add_matches(const struct query *query, const char *mount, bool is_glob)
{
    char *event_glob = arena_strdup(query->arena, query->name);
    const char *system_glob = strsep(&event_glob, ":");
    struct strings names = matching(query->arena, mount, system_glob, event_glob);
    if (query->events->count + names.count > MAX_EVENTS)
        return query_fail(query, RESOLVE_INVALID, "more than %d events", MAX_EVENTS);
    const char *modifiers = query->spec->name + strlen(query->name);
    if (is_glob && query->label)
        return query_fail(query, RESOLVE_INVALID,
                          "one label cannot name all that a pattern matches");
    size_t before = query->events->count;
    for (size_t i = 0; i < names.count; i++) {
        const char *shown = is_glob ? arena_printf(query->arena, "%s%s", names.items[i], modifiers)
                                    : query->spec->name;
        if (!add_tracepoint(query, mount, names.items[i], shown) && errno == EACCES)
            return deny(mount, query->error);
    }
    if (query->events->count > before)
        return RESOLVED;
    return query_fail(query, RESOLVE_INVALID, "no tracepoint matches");
}

enum resolution tracefs_resolve(const struct query *query)
{
    const char *mount = NULL;
    enum resolution resolution = find_mount(query->arena, &mount, query->error);
    if (resolution != RESOLVED)
        return resolution;
    bool is_glob = strpbrk(query->name, "*?[");
    if (!is_glob && add_tracepoint(query, mount, query->name, query->spec->name))
        return RESOLVED;
    return add_matches(query, mount, is_glob);
}

void tracefs_describe(struct arena *arena, const char *name, struct entries *entries)
{
    entries_add(arena, entries, "tracepoint", name)->description = "A tracepoint in the kernel";
}

void tracefs_list(struct arena *arena, struct entries *entries)
{
    const char *mount = NULL;
    struct error unused;
    if (find_mount(arena, &mount, &unused) != RESOLVED)
        return;
    struct strings names = matching(arena, mount, "*", "*");
    for (size_t i = 0; i < names.count; i++)
        tracefs_describe(arena, names.items[i], entries);
}

/* The file has a line for each, as "field:const char * buf;" or "field:char comm[16];". */
static struct strings fields_of_type(struct arena *arena, const char *name, const char *type)
{
    const char *mount = NULL;
    struct error unused;
    struct strings fields = {0};
    if (find_mount(arena, &mount, &unused) != RESOLVED)
        return fields;
    char *text = read_file_of(arena, mount, name, "format");
    while (text && (text = strstr(text, "field:"))) {
        char *declaration = strsep(&text, ";");
        /* A length may have spaces, as in [sizeof(struct sockaddr_in6)]. */
        if (declaration[strlen(declaration) - 1] == ']')
            declaration[strcspn(declaration, "[")] = '\0';
        const char *field = strrchr(declaration, ' ');
        if (field && strstr(declaration, type))
            strings_add(arena, &fields, field + 1);
    }
    return fields;
}

struct strings tracefs_fields(struct arena *arena, const char *name)
{
    struct strings all = fields_of_type(arena, name, "");
    struct strings fields = {0};
    for (size_t i = 0; i < all.count; i++)
        if (!text_begins(all.items[i], "common_") || text_same(all.items[i], "common_pid"))
            strings_add(arena, &fields, all.items[i]);
    /* The kernel gives every tracepoint this one. */
    if (!strings_find(fields, "comm"))
        strings_add(arena, &fields, "comm");
    return fields;
}

struct strings tracefs_string_fields(struct arena *arena, const char *name)
{
    return fields_of_type(arena, name, "char *");
}
