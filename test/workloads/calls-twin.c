/* A second file for `calls`, with a static function whose name is taken. */
#include "calls.h"

KEEP static void twin(void (*step)(void))
{
    for (int i = 0; i < 9; i++)
        step();
}

void call_twin(void (*step)(void))
{
    twin(step);
}
