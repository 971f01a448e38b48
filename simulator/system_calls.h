/* The program's system calls that matter to the counting. */
#pragma once

#include "simulator/core.h"

void system_calls_after(ThreadId thread, UInt number, UWord *arguments, UInt count, SysRes result);
