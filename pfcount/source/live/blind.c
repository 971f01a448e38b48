#include "pfcount/source/live/blind.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "pfcount/source/follow/mappings.h"
#include "pfcount/symbols/elf_file.h"

/*
 * Resource usage also covers what counters never see: the time before exec, the switching of tasks,
 * and the release of their memory at exit. These are generous bounds on that, in nanoseconds.
 */
enum {
    UNSEEN_AT_START = 10000000,
    UNSEEN_PER_FAULT = 10000,
    UNSEEN_PER_SWITCH = 50000,
    UNSEEN_PER_MIB = 500000,
    UNSEEN_FRACTION = 50,
};

/* The kernel takes the counters off a task whose exec makes it undumpable. */
static const char *why_exec_stops_counters(const char *program)
{
    struct stat status;
    struct statvfs mount;
    if (stat(program, &status) != 0 || statvfs(program, &mount) != 0)
        return NULL;
    if (access(program, R_OK) != 0)
        return "not readable";
    if (mount.f_flag & ST_NOSUID || prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 1)
        return NULL;
    if (status.st_mode & S_ISUID && status.st_uid != getuid())
        return "setuid";
    if (status.st_mode & S_ISGID && status.st_gid != getgid())
        return "setgid";
    bool gains_capabilities =
        getuid() != 0 && getxattr(program, "security.capability", NULL, 0) > 0;
    return gains_capabilities ? "given capabilities" : NULL;
}

/* Tasks and memory take no longer to release than to set up, which the counters do see. */
static uint64_t unseen_time_allowed(const struct outcome *outcome, uint64_t followed_time)
{
    uint64_t to_release = UNSEEN_PER_FAULT * (outcome->minor_faults + outcome->major_faults) +
                          UNSEEN_PER_MIB * (outcome->max_rss >> 20);
    return UNSEEN_AT_START + MIN(to_release, followed_time) +
           UNSEEN_PER_SWITCH * outcome->context_switches +
           (outcome->user_time + outcome->system_time) / UNSEEN_FRACTION;
}

const char *blind_after_exec(const struct source *source, const char *program,
                             const struct outcome *outcome, uint64_t followed_time)
{
    uint64_t used_time = outcome->user_time + outcome->system_time;
    const char *property = followed_time < used_time / 2 ? why_exec_stops_counters(program) : NULL;
    if (property) {
        notes_add(source->notes,
                  "%s is %s, so the kernel stopped the counters at its exec; run pfcount with the "
                  "same privileges",
                  program, property);
        return PRIVILEGED_EXEC_REASON;
    }
    if (source->job->scope.first_task_only || outcome->survivors > 0 ||
        used_time < followed_time + unseen_time_allowed(outcome, followed_time))
        return NULL;
    notes_add(source->notes,
              "the command used CPU time that its counters did not see: the kernel stops them when "
              "a task execs a setuid program; run pfcount with the same privileges");
    return "CPU time went uncounted, as after a setuid exec";
}

static bool is_at_user_address(const struct roster *roster, size_t index)
{
    const struct event *event = &roster->events.items[index];
    return roster->entries[index].method == METHOD_COUNTER && event->kind == EVENT_BREAKPOINT &&
           !event->symbol && event->encodings->config1 >> 63 == 0;
}

static bool was_silent(const struct batch *batch, size_t measure)
{
    bool has_run = false;
    for (const struct reading *reading = batch->readings; reading < batch->readings + batch->count;
         reading++) {
        if (reading->measure == measure && reading->count.raw > 0)
            return false;
        has_run |= reading->measure == measure && reading->count.running > 0;
    }
    return has_run;
}

static void explain_silence(struct notes *notes, const struct event *event, const char *program)
{
    struct elf_file file;
    GElf_Ehdr header;
    if (!elf_file_open(&file, program))
        return;
    if (gelf_getehdr(file.elf, &header) && header.e_type == ET_DYN)
        notes_add(notes,
                  "%s was never hit, and %s is position-independent, so an address from nm "
                  "means nothing in it; use mem:SYMBOL",
                  event->name, program);
    else if (!elf_file_maps(&file, event->encodings->config1, 0))
        notes_add(notes, "%s was never hit, and %s has nothing at that address; use mem:SYMBOL",
                  event->name, program);
    elf_file_close(&file);
}

void blind_in_program(const struct source *source, const struct roster *roster, const char *program,
                      const struct batch *batch)
{
    for (size_t i = 0; i < roster->events.count; i++)
        if (is_at_user_address(roster, i) && was_silent(batch, i))
            explain_silence(source->notes, &roster->events.items[i], program);
}

/* A process whose first thread has ended shows no mappings, and then nothing is known. */
static bool may_map(pid_t pid, uint64_t address)
{
    struct arena scratch = {0};
    struct mappings mappings = mappings_read(&scratch, pid);
    bool may = mappings.count == 0 || mappings_find(mappings, address);
    arena_release(&scratch);
    return may;
}

void blind_in_processes(const struct source *source, const struct roster *roster)
{
    struct pids pids = source->job->pids;
    for (size_t i = 0; i < roster->events.count; i++) {
        const struct event *event = &roster->events.items[i];
        for (size_t j = 0; is_at_user_address(roster, i) && j < pids.count; j++)
            if (!may_map(pids.items[j], event->encodings->config1))
                notes_add(source->notes,
                          "process %d has nothing mapped at the address of %s; in a "
                          "position-independent program, use mem:SYMBOL",
                          pids.items[j], event->name);
    }
}
