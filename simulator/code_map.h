/* Which function an instruction is in, and whether it is marked. pfcount reads the symbols. */
#pragma once

#include "simulator/link.h"

struct code_facts {
    UInt function;
    UInt marks; /* A bit for each. */
};

/* `entry` is an address in the program itself, whose symbols come before its libraries'. */
void code_map_open(Addr entry);
struct code_facts code_map_find(Addr address);
/* A file that is mapped anew may have been rewritten. */
void code_map_forget(Addr address);
