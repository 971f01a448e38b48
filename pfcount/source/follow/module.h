/* One file in a process's memory, and the landmarks in it. */
#pragma once

#include <limits.h>

#include "pfcount/source/follow/image.h"

struct module {
    pid_t task;
    char path[PATH_MAX + sizeof "/proc/2147483647/root/"];
    uint64_t bias;
    uint64_t id;
    bool is_relocated; /* The loader has chosen the code of its indirect functions. */
};

bool task_read_memory(pid_t task, uint64_t address, void *buffer, size_t size);

/* Each sets the path at which pfcount can read it. */
void module_name_library(struct module *module, const char *name);
void module_name_program(struct module *module);

/* Empty if the module lacks it. */
struct location module_locate(const struct module *module, struct landmarks *landmarks,
                              struct landmark *landmark);
