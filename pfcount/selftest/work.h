/* Work of a known size, which --self-test has a second pfcount do as its command. */
#pragma once

#include <stdbool.h>

/* It is no option: main() looks for it as the first of three words. */
#define WORK_WORD "--do-known-work"

#define WATCHED_ADDRESS 0x70000000

/* Whether this architecture has the loop, in which a pass is two instructions and one branch. */
bool work_has_loop(void);

/* `kind` is loop, pages or writes. Gives the exit status. */
int work_do(const char *kind, const char *amount);
