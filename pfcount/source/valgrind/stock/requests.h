#pragma once

#include <stdbool.h>

/* Whether an x86-64 program has callgrind's client requests, which can stop or zero its counts. */
bool instructs_callgrind(const char *program);
