/* Finds the file to run as a shell would, and says why there is none. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pfcount/source/launch/state.h"

enum {
    STATUS_CANNOT_RUN = 126,
    STATUS_NOT_FOUND = 127
};

bool program_cannot_run(const char *name, int error_number, struct outcome *outcome,
                        struct error *error)
{
    bool missing = error_number == ENOENT || error_number == ENOTDIR;
    outcome->not_started = true;
    outcome->exit_status = missing ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
    if (missing && strchr(name, '/') && access(name, F_OK) == 0)
        return error_set(error, "cannot run %s: its interpreter was not found", name);
    error_set(error, "cannot run %s: %s", name,
              missing ? "command not found" : strerror(error_number));
    if (missing && strchr(name, ' '))
        error_remedy(error, "to run a shell line, use -c");
    return false;
}

/* 0, or the errno that an exec would give. */
static int obstacle_to_running(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return errno;
    if (S_ISDIR(status.st_mode))
        return EISDIR;
    return access(path, X_OK) == 0 ? 0 : errno;
}

static const char *search_path(struct arena *arena, const char *name, int *obstacle)
{
    const char *folders = getenv("PATH");
    *obstacle = ENOENT;
    for (char *rest = arena_strdup(arena, folders ? folders : "/bin:/usr/bin"); rest;) {
        const char *folder = strsep(&rest, ":");
        const char *path = arena_printf(arena, "%s/%s", folder[0] ? folder : ".", name);
        int found = obstacle_to_running(path);
        if (found == 0)
            return path;
        /* A folder of PATH that is closed to this user does not make the command exist. */
        if (found == EACCES && access(path, F_OK) == 0)
            *obstacle = found;
    }
    return NULL;
}

const char *program_locate(struct arena *arena, const char *name, int *obstacle)
{
    if (!strchr(name, '/'))
        return search_path(arena, name, obstacle);
    *obstacle = obstacle_to_running(name);
    return *obstacle == 0 ? name : NULL;
}

const char *program_find(struct arena *arena, const char *name, struct outcome *outcome,
                         struct error *error)
{
    int obstacle = 0;
    const char *program = program_locate(arena, name, &obstacle);
    if (!program)
        program_cannot_run(name, obstacle, outcome, error);
    return program;
}
