#include "pfcount/source/live/cgroups.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/host_file.h"
#include "base/limits.h"
#include "base/text.h"
#include "pfcount/measure/point.h"

#define USUAL_ROOT "/sys/fs/cgroup"

struct cgroup_search {
    struct arena *arena;
    struct cgroups *cgroups;
    struct numbering seen;
    bool is_version_1;
};

/* perf_event serves version 2 only while no hierarchy of version 1 has taken it. */
static bool find_mount(struct cgroup_search *search, struct error *error)
{
    FILE *table = setmntent(host_path(search->arena, "/proc/mounts"), "re");
    if (!table)
        return error_set(error, "cannot read /proc/mounts: %s", strerror(errno));
    for (const struct mntent *entry; !search->is_version_1 && (entry = getmntent(table));) {
        search->is_version_1 =
            text_equal(entry->mnt_type, "cgroup") && hasmntopt(entry, "perf_event");
        if (search->is_version_1 ||
            (!search->cgroups->mount && text_equal(entry->mnt_type, "cgroup2")))
            search->cgroups->mount = arena_strdup(search->arena, entry->mnt_dir);
    }
    endmntent(table);
    if (search->cgroups->mount)
        return true;
    error_set(error, "no cgroup file system with perf_event is mounted");
    return error_remedy(error, "as root: mount -t cgroup2 none " USUAL_ROOT);
}

static const char *after_folder(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && strchr("/", path[length]) ? path + length : NULL;
}

/* False if the folder is no cgroup of this hierarchy. */
static bool add_folder(struct cgroup_search *search, const char *folder)
{
    char real[PATH_MAX];
    const char *path = realpath(folder, real) ? after_folder(real, search->cgroups->mount) : NULL;
    if (!path || access(arena_printf(search->arena, "%s/cgroup.procs", real), F_OK) != 0)
        return false;
    size_t known = search->seen.count;
    if (numbering_add(&search->seen, key_of_text(path[0] ? path : "/")) == known)
        strings_add(search->arena, &search->cgroups->paths, search->seen.keys[known].bytes);
    return true;
}

static bool add_matches(struct cgroup_search *search, const char *typed, struct error *error)
{
    struct cgroups *cgroups = search->cgroups;
    const char *path = after_folder(typed, cgroups->mount);
    path = path ? path : after_folder(typed, USUAL_ROOT);
    const char *pattern = arena_printf(search->arena, "%s/%s", cgroups->mount, path ? path : typed);
    bool has_match = add_folder(search, pattern);
    glob_t found = {0};
    /* systemd's names have backslashes in them. */
    if (!has_match && glob(pattern, GLOB_NOESCAPE | GLOB_ONLYDIR, NULL, &found) == 0)
        cgroups->has_patterns = true;
    for (size_t i = 0; i < found.gl_pathc && cgroups->paths.count <= MAX_CGROUPS; i++)
        has_match |= add_folder(search, found.gl_pathv[i]);
    globfree(&found);
    if (cgroups->paths.count > MAX_CGROUPS)
        return error_set(error, "there are more cgroups than the limit of %d", MAX_CGROUPS);
    if (has_match)
        return true;
    error_set(error, "no cgroup in %s matches '%s'", cgroups->mount, typed);
    return error_remedy(error, "/proc/PID/cgroup shows that of a process");
}

/* Each line of /proc/PID/cgroup is NUMBER:CONTROLLERS:PATH, for one hierarchy. */
static bool add_from_proc(struct cgroup_search *search, const char *text, struct error *error)
{
    struct strings lines = strings_split(search->arena, text, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *path = strstr(lines.items[i], ":/");
        const char *head =
            path ? arena_strndup(search->arena, lines.items[i], (size_t)(path - lines.items[i]))
                 : "";
        if (search->is_version_1 ? strstr(head, "perf_event") != NULL : text_equal(head, "0:"))
            return add_matches(search, path + 1, error);
    }
    error_set(error, "'%s' is not of the hierarchy that has perf_event", text);
    return error_remedy(error, "give all the lines of /proc/PID/cgroup");
}

static bool add_typed(struct cgroup_search *search, const char *text, struct error *error)
{
    size_t digits = strspn(text, "0123456789");
    if (digits > 0 && text[digits] == ':' && strstr(text, ":/"))
        return add_from_proc(search, text, error);
    struct strings paths = strings_split(search->arena, text, ",");
    for (size_t i = 0; i < paths.count; i++)
        if (!add_matches(search, paths.items[i], error))
            return false;
    return paths.count > 0 || error_set(error, "'%s' names no cgroup", text);
}

bool cgroups_find(struct arena *arena, struct strings typed, struct cgroups *cgroups,
                  struct error *error)
{
    struct cgroup_search search = {arena, cgroups, .seen.arena = arena};
    bool is_found = find_mount(&search, error);
    for (size_t i = 0; is_found && i < typed.count; i++)
        is_found = add_typed(&search, typed.items[i], error);
    return is_found || error_context(error, "--cgroup");
}

void cgroups_keep_outermost(struct cgroups *cgroups)
{
    struct arena scratch = {0};
    struct numbering all = {.arena = &scratch};
    struct strings *paths = &cgroups->paths;
    for (size_t i = 0; i < paths->count; i++)
        numbering_add(&all, key_of_text(paths->items[i]));
    paths->count = 0;
    for (size_t i = 0; i < all.count; i++)
        if (!cgroup_is_inside(paths->items[i], &all))
            paths->items[paths->count++] = paths->items[i];
    arena_release(&scratch);
}

int cgroup_open(const struct cgroups *cgroups, size_t index, struct error *error)
{
    struct arena scratch = {0};
    const char *path = cgroups->paths.items[index];
    int fd = open(arena_printf(&scratch, "%s%s", cgroups->mount, path),
                  O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        error_set(error, "cannot open the cgroup %s: %s", path, strerror(errno));
    arena_release(&scratch);
    return fd;
}

bool cgroup_is_removed(int fd)
{
    return faccessat(fd, "cgroup.procs", F_OK, 0) != 0 && errno == ENOENT;
}
