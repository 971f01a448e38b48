/* The child's side of a launch: it waits at the gate, takes on the command's state, and execs. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct birth {
    const struct launcher *launcher;
    const char *program;
    const char *const *argv;
    char **environment;
    int gate;
    int far_end;  /* The parent's end of the gate, or -1. */
    int input_fd; /* Or -1. */
    /*
     * A fork copies pfcount's page tables only for the exec to drop them. A child that borrows the
     * memory instead does nothing before its release, and from then until its exec pfcount must
     * do nothing: they have one errno. So it cannot be traced.
     */
    bool borrows_memory;
};

bool birth_can_borrow(const char *const *argv);
/* As fork, for the parent. `birth` must last until the exec. */
pid_t birth_begin(struct birth *birth);
/* Tells the parent, through the gate, the errno of a failed exec, or minus that of a set-up. */
_Noreturn void birth_proceed(const struct birth *birth);
