/* Which function an instruction is in, and whether it is marked. pfcount reads the symbols. */
#pragma once

#include "simulator/link.h"

struct code_facts {
    UInt function;
    const struct code_mark *marks;
    UInt mark_count;
    Bool is_in_program;
};

/* `entry` is an address in the program itself, whose symbols come before its libraries'. */
void code_map_open(Addr entry);
struct code_facts code_map_find(Addr address);
Bool code_map_holds(const struct code_facts *facts, const struct code_mark *mark);
/* A file that is mapped anew may have been rewritten. */
void code_map_forget(Addr address);
