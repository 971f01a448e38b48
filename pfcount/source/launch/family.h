/*
 * pfcount adopts the command's orphans, and so learns of descendants that outlive it. Children that
 * it had before the command started are strangers, and say nothing of this run.
 */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "base/arena.h"

struct relative {
    pid_t pid;
    pid_t process_group;
    const char *name;
};

struct relatives {
    struct relative *items;
    size_t count;
};

bool relatives_have(const struct relatives *relatives, pid_t pid);

struct family {
    struct arena arena;
    struct relatives strangers;
};

/* Call before each command starts. */
void family_meet_strangers(struct family *family);

/* pfcount's running children, less the strangers. Call only while it has a child. */
struct relatives family_survivors(const struct family *family, struct arena *arena);
