/* Builds the program's first stack anew, without what Valgrind has put there. */
#pragma once

#include "simulator/core.h"

/* Before its first instruction. Gives the address of the program's own entry. */
Addr startup_rebuild_stack(ThreadId thread);
