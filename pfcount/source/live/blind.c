#include "pfcount/source/live/blind.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/file.h"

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

static uint64_t unseen_time_allowed(const struct outcome *outcome)
{
    return UNSEEN_AT_START + UNSEEN_PER_FAULT * (outcome->minor_faults + outcome->major_faults) +
           UNSEEN_PER_SWITCH * outcome->context_switches +
           UNSEEN_PER_MIB * (outcome->max_rss >> 20) +
           (outcome->user_time + outcome->system_time) / UNSEEN_FRACTION;
}

const char *gap_in_counts(const struct source *source, const char *program,
                          const struct outcome *outcome, uint64_t followed_time)
{
    uint64_t used_time = outcome->user_time + outcome->system_time;
    const char *property = followed_time < used_time / 2 ? why_exec_stops_counters(program) : NULL;
    if (property) {
        notes_add(source->notes,
                  "%s is %s, so the kernel stopped the counters at its exec; run pfcount with the "
                  "same privileges",
                  program, property);
        return "a setuid or other privileged exec stopped the counters";
    }
    if (source->request->no_inherit)
        return NULL;
    if (outcome->survivors > 0)
        return SURVIVOR_REASON;
    if (used_time < followed_time + unseen_time_allowed(outcome))
        return NULL;
    notes_add(source->notes,
              "the command used CPU time that its counters did not see: the kernel stops them when "
              "a task execs a setuid program; run pfcount with the same privileges");
    return "CPU time went uncounted, as after a setuid exec";
}

static bool is_position_independent(const char *program)
{
    Elf32_Ehdr header;
    int fd = open(program, O_RDONLY | O_CLOEXEC);
    bool is_read = fd >= 0 && read(fd, &header, sizeof header) == sizeof header;
    file_close(&fd);
    return is_read && memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_type == ET_DYN;
}

void gap_in_breakpoints(const struct source *source, const struct roster *roster,
                        const char *program, const struct batch *batch, size_t first_reading)
{
    bool *is_silent = ARENA_NEW(batch->arena, bool, source->quantities.count);
    const struct reading *end = batch->readings + batch->reading_count;
    for (const struct reading *reading = batch->readings + first_reading; reading < end; reading++)
        is_silent[reading->quantity] |= reading->count.running > 0;
    for (const struct reading *reading = batch->readings + first_reading; reading < end; reading++)
        is_silent[reading->quantity] &= reading->count.raw == 0;
    for (size_t i = 0; i < roster->events.count; i++)
        if (is_silent[i] && roster->events.items[i].kind == EVENT_BREAKPOINT &&
            is_position_independent(program))
            notes_add(source->notes,
                      "%s was never hit, and %s is position-independent, so an address from nm "
                      "means nothing in it; use mem:SYMBOL",
                      roster->events.items[i].name, program);
}
