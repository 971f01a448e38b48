#include "pfcount/source/launch/family.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/host_file.h"

/* Fields of /proc/PID/stat, numbered as in proc(5). */
enum {
    FIELD_NAME = 2,
    FIELD_PARENT = 4,
    FIELD_GROUP = 5,
    FIELD_EXIT_SIGNAL = 38
};

static long stat_field(const char *after_name, int field)
{
    for (int at = FIELD_NAME; at < field && after_name; at++)
        after_name = strchr(after_name + 1, ' ');
    return after_name ? strtol(after_name, NULL, 10) : -1;
}

/* A child that ends without SIGCHLD is a helper of pfcount's own. */
static bool read_child(char *stat, pid_t parent, struct relative *child)
{
    char *name = strchr(stat, '(');
    char *name_end = strrchr(stat, ')');
    if (!name || !name_end || stat_field(name_end, FIELD_PARENT) != parent ||
        stat_field(name_end, FIELD_EXIT_SIGNAL) == 0)
        return false;
    *child = (struct relative){(pid_t)strtol(stat, NULL, 10),
                               (pid_t)stat_field(name_end, FIELD_GROUP), name + 1};
    *name_end = '\0';
    return true;
}

static struct relatives list_children(const struct family *family, struct arena *arena)
{
    struct relatives children = {0};
    struct arena scratch = {0};
    struct strings entries;
    pid_t self = getpid();
    folder_list(&scratch, "/proc", &entries);
    for (size_t i = 0; i < entries.count; i++) {
        if (!isdigit((unsigned char)entries.items[i][0]))
            continue;
        char *stat = process_read(&scratch, "/proc/%s/stat", entries.items[i]);
        struct relative child;
        if (stat && read_child(stat, self, &child) &&
            !relatives_have(&family->strangers, child.pid)) {
            child.name = arena_strdup(arena, child.name);
            *ARENA_PUSH(arena, children.items, children.count) = child;
        }
    }
    arena_release(&scratch);
    return children;
}

void family_meet_strangers(struct family *family)
{
    arena_release(&family->arena);
    family->strangers = (struct relatives){0};
    siginfo_t unused;
    if (waitid(P_ALL, 0, &unused, WEXITED | WNOHANG | WNOWAIT) == 0)
        family->strangers = list_children(family, &family->arena);
}

bool relatives_have(const struct relatives *relatives, pid_t pid)
{
    for (size_t i = 0; i < relatives->count; i++)
        if (relatives->items[i].pid == pid)
            return true;
    return false;
}

struct relatives family_survivors(const struct family *family, struct arena *arena)
{
    struct relatives survivors = list_children(family, arena);
    /* /proc may be missing, or hide a setuid process. */
    if (survivors.count == 0 && family->strangers.count == 0)
        *ARENA_PUSH(arena, survivors.items, survivors.count) =
            (struct relative){.name = "a hidden process"};
    return survivors;
}
