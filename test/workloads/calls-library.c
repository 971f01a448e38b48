/* A library for `calls`: it links to one build, and loads the other, in which WORK differs. */
#include "calls.h"

#ifndef WORK
#define WORK library_work
#endif

KEEP void WORK(void (*step)(void))
{
    step();
    step();
}

static void chosen(void (*step)(void))
{
    for (int i = 0; i < 4; i++)
        step();
}

__attribute__((used)) static void (*choose(void))(void (*)(void))
{
    return chosen;
}

/* An IFUNC that the library itself calls, as the C library does with its string functions. */
void picked(void (*step)(void)) __attribute__((ifunc("choose"), visibility("hidden")));

void library_indirect(void (*step)(void))
{
    picked(step);
}
