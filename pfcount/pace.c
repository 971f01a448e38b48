#include "pfcount/pace.h"

#include <math.h>

#include "base/clock.h"
#include "pfcount/result/stopping.h"

/* With limits, only what they judge matters. */
static bool needs_more(const struct job *job, const struct result *preview, const struct row *row)
{
    const struct measure *measure = row->measure;
    const struct increase_limit *limit = gate_limit_for(job->limits, measure);
    bool matters = job->limits.count > 0
                       ? limit != NULL
                       : !measure_is_metric(measure) && measure_is_worth_showing(measure);
    const struct case_result *each =
        preview->case_count > 0 ? &preview->cases[row_case(row)] : NULL;
    bool has_stopped = each && (each->error || (each->exit_status != 0 && each->failed_runs == 0));
    bool is_reference = limit && !job->baseline && !job->suite && row_case(row) == 0;
    if (!matters || has_stopped || is_reference || !row_is_whole(row) || isnan(row->value))
        return false;
    return !stopping_has_enough(
        row, (struct stopping_aim){limit ? (long double)limit->percent / 100 : NAN,
                                   row->comparison ? row->comparison->reference : NULL,
                                   preview->against_baseline});
}

static bool has_enough(const struct measurement *measurement, const struct referee *referee)
{
    const struct job *job = measurement->source.job;
    struct arena scratch = {0};
    struct error unused;
    struct result preview = *measurement->result;
    preview.arena = &scratch;
    preview.notes = &(struct notes){.arena = &scratch};
    tally_preview(measurement->tally, &preview);
    if (job->limits.count > 0)
        referee_judge(referee, &preview, job, &unused);
    size_t row = 0;
    while (row < preview.rows.count && !needs_more(job, &preview, &preview.rows.items[row]))
        row++;
    arena_release(&scratch);
    return row == preview.rows.count;
}

bool pace_goes_on(struct pace *pace, const struct measurement *measurement,
                  const struct referee *referee, size_t rounds)
{
    uint64_t budget = measurement->source.job->schedule.budget;
    if (rounds == 0)
        *pace = (struct pace){clock_now(), stopping_next_look(0)};
    /* One run has no interval. */
    if (budget == 0 || rounds < 2)
        return true;
    uint64_t spent = (clock_now() - pace->started) / result_cases(measurement->result);
    bool is_out_of_time = spent + spent / rounds > budget;
    if (!is_out_of_time && rounds < pace->next_look)
        return true;
    pace->next_look = stopping_next_look(rounds);
    if (has_enough(measurement, referee))
        return false;
    if (is_out_of_time)
        notes_add(
            measurement->source.notes,
            "-r auto used up its %g s before the interval was tight; --time-budget gives it more",
            (double)budget / NS_PER_SECOND);
    return !is_out_of_time;
}
