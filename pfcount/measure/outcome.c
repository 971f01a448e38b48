#include "pfcount/measure/outcome.h"

bool outcome_ends_runs(const struct outcome *outcome)
{
    return outcome->exit_status != 0 || outcome->interrupted_by;
}
