#include "pfcount/measure/step.h"

struct step counter_step(uint64_t previous, uint64_t current, unsigned bits,
                         unsigned rollback_window)
{
    uint64_t mask = UINT64_MAX >> (64 - bits);
    uint64_t forward = (current - previous) & mask;
    uint64_t backward = (previous - current) & mask;
    if (backward > 0 && backward <= rollback_window)
        return (struct step){STEP_ROLLBACK, backward};
    if (current >= previous)
        return (struct step){STEP_FORWARD, forward};
    return (struct step){forward > backward ? STEP_AMBIGUOUS : STEP_WRAP, forward};
}
