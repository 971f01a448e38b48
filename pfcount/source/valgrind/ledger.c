#include "pfcount/source/valgrind/ledger.h"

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

enum {
    MAX_MESSAGE = 200,
    REMOVAL_ATTEMPTS = 100,
};

static const char unseen_fork[] = "Valgrind missed a fork, so work may be doubled or lost";
static const char unseen_exec[] = "Valgrind missed an exec, so the work before it is lost";
static const char no_profile[] = "a process left no counts, as after SIGKILL or a direct exec";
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

static void mark(struct ledger *ledger, const char *flaw)
{
    ledger->flaw = ledger->flaw ? ledger->flaw : flaw;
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

bool ledger_start(struct ledger *ledger, struct arena *arena, const struct setup *setup,
                  struct error *error)
{
    *ledger = (struct ledger){.arena = arena, .setup = setup, .watch = -1};
    ledger->folder = make_folder(arena, error);
    if (!ledger->folder || !setup->by_callgrind)
        return ledger->folder != NULL;
    ledger->watch = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    if (ledger->watch >= 0 &&
        inotify_add_watch(ledger->watch, ledger->folder, IN_CREATE | IN_OPEN | IN_CLOSE_WRITE) >= 0)
        return true;
    error_set(error, "cannot watch Valgrind's folder: %s", strerror(errno));
    file_close(&ledger->watch);
    rmdir(ledger->folder);
    return error_remedy(error, "raise the limit on open files, or fs.inotify.max_user_instances");
}

static bool add_profile(struct ledger *ledger, const char *path, enum trigger *trigger)
{
    const struct setup *setup = ledger->setup;
    struct profile profile = {.by_callgrind = setup->by_callgrind, .functions = setup->functions};
    if (!profile_read(&profile, path) || (setup->costs & ~profile.present))
        return false;
    for (size_t i = 0; i < COST_COUNT; i++)
        ledger->costs[i] += profile.costs[i];
    if (profile.clones_nest)
        mark(ledger, "one clone of the function called another; name just one");
    ledger->profiles++;
    *trigger = profile.trigger;
    return true;
}

/* Returns whether the process was expected to start. */
static bool set_starting(struct ledger *ledger, pid_t pid, bool starting)
{
    size_t i = 0;
    while (i < ledger->starting_count && ledger->starting[i] != pid)
        i++;
    bool was_starting = i < ledger->starting_count;
    if (was_starting && !starting)
        ledger->starting[i] = ledger->starting[--ledger->starting_count];
    if (!was_starting && starting)
        *ARENA_PUSH(ledger->arena, ledger->starting, ledger->starting_count) = pid;
    return was_starting;
}

static void take_early_profile(struct ledger *ledger, const char *name, pid_t pid)
{
    struct arena scratch = {0};
    const char *path = arena_printf(&scratch, "%s/%s", ledger->folder, name);
    enum trigger trigger = TRIGGER_NONE;
    if (!add_profile(ledger, path, &trigger))
        mark(ledger, damaged);
    unlink(path);
    arena_release(&scratch);
    ledger->triggered[trigger]++;
    set_starting(ledger, pid, trigger == TRIGGER_EXEC);
}

/* A process creates its log when it is born, and opens it anew after each exec. */
static void take_event(struct ledger *ledger, const struct inotify_event *event)
{
    pid_t pid = 0;
    enum file_kind kind = event->len > 0 ? classify(event->name, &pid) : FILE_OTHER;
    if (event->mask & IN_Q_OVERFLOW)
        mark(ledger, damaged);
    else if (kind == FILE_EARLY_PROFILE && (event->mask & IN_CLOSE_WRITE))
        take_early_profile(ledger, event->name, pid);
    else if (kind == FILE_LOG && (event->mask & IN_CREATE))
        set_starting(ledger, pid, true);
    else if (kind == FILE_LOG && (event->mask & IN_OPEN) && !set_starting(ledger, pid, false))
        mark(ledger, unseen_exec);
}

void ledger_catch_up(struct ledger *ledger)
{
    alignas(struct inotify_event) char events[4096];
    for (ssize_t size; (size = read(ledger->watch, events, sizeof events)) > 0;) {
        for (const char *at = events; at < events + size;) {
            const struct inotify_event *event = (const void *)at;
            take_event(ledger, event);
            at += sizeof *event + event->len;
        }
    }
}

/* Lines that begin --PID-- are chatter, unless they shout. */
static const char *complaint_in(char *line)
{
    if (text_begins(line, "--") && !strstr(line, "WARNING"))
        return "";
    return text_trim(line + strspn(line, "=-0123456789"));
}

static void take_log(struct ledger *ledger, struct arena *scratch, const char *path)
{
    struct line_reader reader;
    struct error unused;
    size_t length = 0;
    ledger->processes++;
    if (ledger->message || !line_reader_open(&reader, scratch, path, &unused))
        return;
    for (char *line; !ledger->message && (line = line_reader_next(&reader, &length, &unused));) {
        const char *complaint = complaint_in(line);
        if (*complaint)
            ledger->message = arena_strndup(ledger->arena, complaint, MAX_MESSAGE);
    }
    line_reader_close(&reader);
}

/* Under cachegrind a forked child repeats its parent's counts, so only the command's are taken. */
static size_t take_last_files(struct ledger *ledger, DIR *folder, pid_t command)
{
    size_t ended = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct arena scratch = {0};
        const char *path = arena_printf(&scratch, "%s/%s", ledger->folder, entry->d_name);
        pid_t pid = 0;
        enum trigger trigger = TRIGGER_NONE;
        enum file_kind kind = classify(entry->d_name, &pid);
        if (kind == FILE_LOG)
            take_log(ledger, &scratch, path);
        else if (kind == FILE_LAST_PROFILE && (ledger->setup->by_callgrind || pid == command))
            ended += add_profile(ledger, path, &trigger);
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

void ledger_close(struct ledger *ledger, pid_t command)
{
    if (ledger->watch >= 0)
        ledger_catch_up(ledger);
    file_close(&ledger->watch);
    DIR *folder = opendir(ledger->folder);
    size_t ended = folder ? take_last_files(ledger, folder, command) : 0;
    const size_t *triggered = ledger->triggered;
    size_t forks_seen =
        MAX(triggered[TRIGGER_FORK], triggered[TRIGGER_INNER_FORK]) + triggered[TRIGGER_CLONE];
    if (ledger->processes > forks_seen + 1)
        mark(ledger, unseen_fork);
    if (!folder || ended < ledger->processes)
        mark(ledger, no_profile);
    remove_folder(ledger->folder, folder);
    if (folder)
        closedir(folder);
}
