#include "pfcount/result/stopping.h"

#include <math.h>

#include "pfcount/result/runs.h"

enum {
    FIRST_LOOK = 3,
    FEWEST_VARYING_RUNS = 10,
};

static const long double tight = 0.01L;
static const double early_tails = 0.001;

size_t stopping_next_look(size_t runs)
{
    if (runs < FEWEST_VARYING_RUNS)
        return runs < FIRST_LOOK ? FIRST_LOOK : FEWEST_VARYING_RUNS;
    return runs + runs / 2;
}

/* Half the width of an interval that is tight. */
static long double tolerance_of(const struct row *row, long double limit)
{
    long double share = fminl(tight, fabsl(limit) / 4);
    bool is_count = !row->measure->unit && !measure_is_metric(row->measure);
    return fmaxl(share * fabsl(row->value), is_count ? 0.5L : 0);
}

bool stopping_has_enough(const struct row *row, struct stopping_aim aim)
{
    struct sample ours = runs_sample(row);
    long double tolerance = tolerance_of(row, aim.limit);
    if (ours.count < FEWEST_VARYING_RUNS)
        return ours.count >= FIRST_LOOK && row->measure->steadiness != STEADY_NOT &&
               row->max - row->min <= tolerance / 4;
    bool is_tight = sample_margin(ours) <= tolerance;
    if (!aim.reference || isnan(aim.limit))
        return is_tight;
    struct sample theirs = runs_sample(aim.reference);
    long double excess =
        row->value - aim.reference->value - aim.limit * fabsl(aim.reference->value);
    if (fabsl(excess) > welch_margin(ours, theirs, early_tails))
        return true;
    /* More runs of ours cannot make up for those that the baseline lacks. */
    if (aim.is_fixed)
        return is_tight || theirs.count < 2 || sample_error(ours) < sample_error(theirs) / 3;
    return is_tight && sample_error(theirs) <= tolerance / 2;
}
