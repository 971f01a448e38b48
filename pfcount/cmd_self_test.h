/* --self-test. */
#pragma once

#include "pfcount/selftest/checks.h"

/* Returns the exit status: 1 if this machine counts something wrongly. */
int cmd_self_test(struct arena *arena, const struct job *job, job_settler *settle);
