#include "pfcount/source/valgrind/stock/harvest.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "pfcount/source/launch/launcher.h"
#include "pfcount/source/valgrind/stock/requests.h"

enum {
    REMOVAL_ATTEMPTS = 100,
};

static const char unseen_fork[] = "Valgrind missed a fork, so work may be doubled or lost";
static const char unseen_exec[] = "Valgrind missed an exec, so the work before it is lost";
static const char no_profile[] =
    "a process left no counts, as after SIGKILL, a direct exec or a drop of privileges";
static const char damaged[] = "some of Valgrind's counts were lost or damaged";

enum file_kind {
    FILE_OTHER,
    FILE_LOG,
    FILE_EARLY_PROFILE, /* Written before a fork or an exec. */
    FILE_LAST_PROFILE,
};

static enum file_kind classify(const char *name, pid_t *pid)
{
    const char *dot = strchr(name, '.');
    char *end = NULL;
    *pid = (pid_t)strtol(dot ? dot + 1 : "", &end, 10);
    if (text_begins(name, PROFILE_PREFIX))
        return *end ? FILE_EARLY_PROFILE : FILE_LAST_PROFILE;
    return text_begins(name, LOG_PREFIX) && !*end ? FILE_LOG : FILE_OTHER;
}

static void mark(struct harvest *harvest, const char *flaw)
{
    harvest->flaw = harvest->flaw ? harvest->flaw : flaw;
}

/* The command may change its folder, so the path must be absolute. */
static const char *make_folder(struct arena *arena, struct error *error)
{
    const char *parent = file_temporary_folder();
    char absolute[PATH_MAX];
    char *folder = NULL;
    if (realpath(parent, absolute))
        folder = mkdtemp(arena_printf(arena, "%s/pfcount-XXXXXX", absolute));
    if (!folder) {
        error_set(error, "cannot make a folder for Valgrind in %s: %s", parent, strerror(errno));
        error_remedy(error, "set TMPDIR to a folder that you can write to");
    }
    return folder;
}

bool harvest_start(struct harvest *harvest, struct arena *arena, const struct setup *setup,
                   struct notes *notes, struct error *error)
{
    *harvest = (struct harvest){.arena = arena,
                                .setup = setup,
                                .notes = notes,
                                .watch = -1,
                                .log.arena = arena,
                                .programs.arena = arena};
    harvest->folder = make_folder(arena, error);
    if (!harvest->folder || !setup->by_callgrind)
        return harvest->folder != NULL;
    harvest->watch = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    if (harvest->watch >= 0 && inotify_add_watch(harvest->watch, harvest->folder,
                                                 IN_CREATE | IN_OPEN | IN_CLOSE_WRITE) >= 0)
        return true;
    error_set(error, "cannot watch Valgrind's folder: %s", strerror(errno));
    file_close(&harvest->watch);
    rmdir(harvest->folder);
    return error_remedy(error, "raise the limit on open files, or fs.inotify.max_user_instances");
}

static void look_for_requests(struct harvest *harvest, const char *name)
{
    struct outcome outcome;
    struct error error;
    size_t known = harvest->programs.count;
    if (numbering_add(&harvest->programs, key_of_text(name)) < known)
        return;
    const char *program = program_find(harvest->arena, name, &outcome, &error);
    harvest->has_requests |= program && instructs_callgrind(program);
}

static bool add_profile(struct harvest *harvest, const char *path, enum dump_cause *trigger)
{
    const struct setup *setup = harvest->setup;
    struct profile profile = {.by_callgrind = setup->by_callgrind, .functions = setup->functions};
    if (!profile_read(&profile, path, harvest->notes) || (setup->costs & ~profile.present))
        return false;
    for (size_t i = 0; i < COST_COUNT; i++)
        harvest->costs[i] += profile.costs[i];
    if (profile.clones_nest)
        mark(harvest, "one clone of the function called another; name just one");
    if (setup->by_callgrind)
        look_for_requests(harvest, profile.program);
    harvest->profiles++;
    *trigger = profile.trigger;
    return true;
}

/* Returns whether the process was expected to start. */
static bool set_starting(struct harvest *harvest, pid_t pid, bool starting)
{
    size_t i = 0;
    while (i < harvest->starting_count && harvest->starting[i] != pid)
        i++;
    bool was_starting = i < harvest->starting_count;
    if (was_starting && !starting)
        harvest->starting[i] = harvest->starting[--harvest->starting_count];
    if (!was_starting && starting)
        *ARENA_PUSH(harvest->arena, harvest->starting, harvest->starting_count) = pid;
    return was_starting;
}

static void take_early_profile(struct harvest *harvest, const char *name, pid_t pid)
{
    struct arena scratch = {0};
    const char *path = arena_printf(&scratch, "%s/%s", harvest->folder, name);
    enum dump_cause trigger = TRIGGER_NONE;
    if (!add_profile(harvest, path, &trigger))
        mark(harvest, damaged);
    unlink(path);
    arena_release(&scratch);
    harvest->triggered[trigger]++;
    set_starting(harvest, pid, trigger == TRIGGER_EXEC);
}

/* A process creates its log when it is born, and opens it anew after each exec. */
static void take_event(struct harvest *harvest, const struct inotify_event *event)
{
    pid_t pid = 0;
    enum file_kind kind = event->len > 0 ? classify(event->name, &pid) : FILE_OTHER;
    if (event->mask & IN_Q_OVERFLOW)
        mark(harvest, damaged);
    else if (kind == FILE_EARLY_PROFILE && (event->mask & IN_CLOSE_WRITE))
        take_early_profile(harvest, event->name, pid);
    else if (kind == FILE_LOG && (event->mask & IN_CREATE))
        set_starting(harvest, pid, true);
    else if (kind == FILE_LOG && (event->mask & IN_OPEN) && !set_starting(harvest, pid, false))
        mark(harvest, unseen_exec);
}

void harvest_catch_up(struct harvest *harvest)
{
    alignas(struct inotify_event) char events[4096];
    for (ssize_t size; (size = read(harvest->watch, events, sizeof events)) > 0;) {
        for (const char *at = events; at < events + size;) {
            const struct inotify_event *event = (const void *)at;
            take_event(harvest, event);
            at += sizeof *event + event->len;
        }
    }
}

/* Under cachegrind a forked child repeats its parent's counts, so only the command's are taken. */
static size_t take_last_files(struct harvest *harvest, DIR *folder, pid_t command)
{
    size_t ended = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct arena scratch = {0};
        const char *path = arena_printf(&scratch, "%s/%s", harvest->folder, entry->d_name);
        pid_t pid = 0;
        enum dump_cause trigger = TRIGGER_NONE;
        enum file_kind kind = classify(entry->d_name, &pid);
        harvest->processes += kind == FILE_LOG;
        if (kind == FILE_LOG)
            log_read(&harvest->log, path);
        else if (kind == FILE_LAST_PROFILE && (harvest->setup->by_callgrind || pid == command))
            ended += add_profile(harvest, path, &trigger);
        arena_release(&scratch);
    }
    return ended;
}

/* A descendant that is still running may add files meanwhile. */
static void remove_folder(const char *path, DIR *folder)
{
    for (int i = 0; i < REMOVAL_ATTEMPTS && rmdir(path) != 0 && folder; i++) {
        rewinddir(folder);
        for (const struct dirent *entry; (entry = readdir(folder));)
            unlinkat(dirfd(folder), entry->d_name, 0);
    }
}

void harvest_close(struct harvest *harvest, pid_t command, bool has_survivors)
{
    if (harvest->watch >= 0)
        harvest_catch_up(harvest);
    file_close(&harvest->watch);
    DIR *folder = opendir(harvest->folder);
    size_t ended = folder ? take_last_files(harvest, folder, command) : 0;
    const size_t *triggered = harvest->triggered;
    size_t forks_seen = MAX(triggered[TRIGGER_FORK], triggered[TRIGGER_INNER_FORK]) +
                        triggered[TRIGGER_VFORK] + triggered[TRIGGER_CLONE];
    if (harvest->processes > forks_seen + 1)
        mark(harvest, unseen_fork);
    if (!folder || ended < harvest->processes)
        mark(harvest, no_profile);
    if (has_survivors)
        notes_add(harvest->notes, "%s is left behind, since the survivors would die without it",
                  harvest->folder);
    else
        remove_folder(harvest->folder, folder);
    if (folder)
        closedir(folder);
}
