/* For --reproducible: takes the chance out of what the kernel and the CPU tell a program. */
#pragma once

#include "simulator/core.h"

/* The state goes on through an exec, and each child of a fork gets another. */
extern ULong chance_state;

void chance_fill(void *bytes, SizeT size);
void chance_fork(Bool is_child);

/* After a system call that succeeded. */
void chance_fix_result(UInt number, const UWord *arguments, UWord result);
/* For any call of a helper in a translation. */
void chance_fix_cpu(IRDirty *call);
/* For an entry of the auxiliary vector. False if the program is not to see it. */
Bool chance_fix_auxiliary(UWord type, UWord *value);
