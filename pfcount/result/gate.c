#include "pfcount/result/gate.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "base/text.h"
#include "pfcount/result/compare.h"
#include "pfcount/result/pairing.h"

/* A limit such as 0.3% is not a binary fraction, and a rise of exactly that much must pass. */
static const long double rounding = 1e-12L;

enum {
    MOST_NAMED = 8
};

/* A limit without a name is for the events asked for. More of a metric may well be better. */
static const struct increase_limit *limit_for(const struct request *request, const struct row *row)
{
    const struct increase_limit *limit = compare_limit_named(request, row->event);
    for (size_t i = request->limit_count; !limit && !row->is_metric && !row->hidden && i-- > 0;)
        if (!request->limits[i].event)
            limit = &request->limits[i];
    return row_is_interval(row) ? NULL : limit;
}

static bool check_same(const char *what, const char *theirs, const char *ours, struct error *error)
{
    if (!theirs || !ours || text_same(theirs, ours))
        return true;
    error_set(error, "the baseline is from another %s: '%s', not '%s'", what, theirs, ours);
    return error_remedy(error, "save a new baseline in the same way, or compare without "
                               "--max-increase");
}

/* Valgrind simulates the same CPU and caches on every host of an architecture. */
static bool check_origin(const struct result *baseline, const struct result *result,
                         struct error *error)
{
    if (!check_same("source", baseline->source, result->source, error))
        return false;
    if (result_has_source(result, "simulate"))
        return check_same("architecture", baseline->host.architecture, result->host.architecture,
                          error);
    if (result_has_source(result, "live"))
        return check_same("CPU model", baseline->host.cpu, result->host.cpu, error);
    return check_same("CPU model", baseline->model ? baseline->model : "none",
                      result->model ? result->model : "none", error);
}

static bool check_named(const struct increase_limit *limit, const struct rows *measured,
                        struct error *error)
{
    struct nearest nearest = {.typed = limit->event};
    for (size_t i = 0; i < measured->count; i++)
        if (metric_input_matches(limit->event, measured->items[i].event))
            return true;
    for (size_t i = 0; i < measured->count; i++)
        nearest_offer(&nearest, measured->items[i].event);
    error_set(error, "--max-increase names %s, which is not measured", limit->event);
    return nearest.best[0] ? error_remedy(error, "did you mean %s?", nearest.best)
                           : error_remedy(error, "add it with -e or -m");
}

static bool check_limits(const struct request *request, const struct rows *measured,
                         struct error *error)
{
    for (size_t i = 0; i < request->limit_count; i++)
        if (request->limits[i].event && !check_named(&request->limits[i], measured, error))
            return false;
    for (size_t i = 0; i < measured->count; i++)
        if (limit_for(request, &measured->items[i]))
            return true;
    error_set(error, "--max-increase has no event to judge");
    return error_remedy(error, "add one with -e, or name a metric: --max-increase NAME=PERCENT");
}

/* The first row of `rows` that is under a limit, but whose event `others` lacks; or NULL. */
static const struct row *first_lacking(const struct request *request, const struct rows *rows,
                                       const struct rows *others)
{
    struct arena scratch = {0};
    struct names names = {.arena = &scratch};
    const struct row *found = NULL;
    for (size_t i = 0; i < others->count; i++)
        if (quality_has_value(others->items[i].quality))
            names_add(&names, pairing_name(&scratch, others->items[i].event));
    for (const struct row *row = rows->items; !found && row < rows->items + rows->count; row++)
        if (limit_for(request, row) &&
            names_find(&names, pairing_name(&scratch, row->event)) == NO_NAME)
            found = row;
    arena_release(&scratch);
    return found;
}

static bool check_events(const struct request *request, const struct result *baseline,
                         const struct rows *measured, struct error *error)
{
    const struct row *lacking = first_lacking(request, measured, &baseline->rows);
    if (lacking) {
        error_set(error, "the baseline has no value for %s", lacking->event);
        return error_remedy(error, "save a new baseline that counts it, or name the events to "
                                   "judge: --max-increase EVENT=PERCENT");
    }
    /* The default events differ from host to host, and must not drop out of a gate unseen. */
    bool chosen = request->events.count > 0 || request->metrics.count > 0;
    lacking = chosen ? NULL : first_lacking(request, &baseline->rows, measured);
    if (!lacking)
        return true;
    error_set(error, "the baseline has %s, for which there is no value here", lacking->event);
    return error_remedy(error, "name the events to judge, with -e or --max-increase EVENT=PERCENT");
}

bool gate_check(const struct request *request, const struct result *baseline,
                const struct result *result, const struct rows *measured, struct error *error)
{
    if (!baseline && result->command_count < 2) {
        error_set(error, "--max-increase has nothing to compare with");
        return error_remedy(error, "give --baseline RESULT, or several -c");
    }
    if (baseline && !check_origin(baseline, result, error))
        return false;
    return check_limits(request, measured, error) &&
           (!baseline || check_events(request, baseline, measured, error));
}

struct keeper {
    struct result *result;
    struct strings exceeded;
    size_t exceeded_count;
    size_t *judged; /* For each command. */
    struct error refusal;
    bool refused;
};

static const char *label_of(const struct result *result, const struct row *row)
{
    const char *label = row->event;
    if (row->place)
        label = arena_printf(result->arena, "%s on %s", label, row->place);
    if (result->command_count > 1)
        label = arena_printf(result->arena, "%s of command %zu", label, row->command);
    return label;
}

static void refuse(struct keeper *keeper, const struct row *row, const char *why,
                   const char *remedy)
{
    if (keeper->refused)
        return;
    keeper->refused = true;
    error_set(&keeper->refusal, "--max-increase cannot judge %s: %s", label_of(keeper->result, row),
              why);
    error_remedy(&keeper->refusal, "%s", remedy);
}

static void add_exceeded(struct keeper *keeper, const struct row *row, double percent)
{
    if (keeper->exceeded_count++ >= MOST_NAMED)
        return;
    struct arena *arena = keeper->result->arena;
    const struct comparison *comparison = row->comparison;
    const char *rise = isinf(comparison->change)
                           ? "rose from 0"
                           : arena_printf(arena, "changed by %+.4Lg%%", 100 * comparison->change);
    *ARENA_PUSH(arena, keeper->exceeded.items, keeper->exceeded.count) = arena_printf(
        arena, "%s %s, past the limit of %g%%", label_of(keeper->result, row), rise, percent);
}

static void judge_interval(struct keeper *keeper, const struct row *row, double percent)
{
    struct comparison *comparison = row->comparison;
    long double limit = comparison->limit + fabsl(comparison->limit) * rounding;
    keeper->judged[row->command]++;
    if (comparison->low > limit) {
        comparison->gate = GATE_FAILED;
        add_exceeded(keeper, row, percent);
    } else if (comparison->high <= limit) {
        comparison->gate = GATE_PASSED;
    } else {
        notes_add(keeper->result->notes,
                  "the interval of %s straddles the limit of %g%%: more runs are needed (-r N)",
                  label_of(keeper->result, row), percent);
    }
}

static void judge_row(struct keeper *keeper, const struct row *row,
                      const struct increase_limit *limit)
{
    struct comparison *comparison = row->comparison;
    if (!comparison) {
        refuse(keeper, row,
               isnan(row->value) ? "it has no value" : "it has nothing to be held against",
               row->place && !isnan(row->value) ? "use --aggregate-results" : "");
        return;
    }
    comparison->limit = (long double)limit->percent / 100;
    comparison->gate = GATE_UNDECIDED;
    if (comparison->quality == QUALITY_PARTIAL)
        refuse(keeper, row,
               row->quality == QUALITY_PARTIAL ? "its count is partial"
                                               : "the count that it is held against is partial",
               "");
    else if (!isnan(comparison->low))
        judge_interval(keeper, row, limit->percent);
    else if (limit->event)
        refuse(keeper, row, "it varies from run to run", "more runs are needed (-r N)");
    else
        notes_add(keeper->result->notes,
                  "%s varies from run to run, so --max-increase passes it over: more runs are "
                  "needed (-r N)",
                  row->event);
}

static enum gate_outcome conclude(const struct keeper *keeper, struct error *error)
{
    const struct result *result = keeper->result;
    if (keeper->exceeded_count > 0) {
        error_set(error, "%s%s",
                  text_join(result->arena, keeper->exceeded.items, keeper->exceeded.count, "; "),
                  keeper->exceeded_count > MOST_NAMED ? "; and others" : "");
        return GATE_EXCEEDED;
    }
    if (keeper->refused) {
        *error = keeper->refusal;
        return GATE_REFUSED;
    }
    for (size_t i = result->against_baseline ? 0 : 1; i < MAX(result->command_count, 1); i++) {
        if (keeper->judged[i] == 0) {
            error_set(error, "--max-increase could judge no event");
            error_remedy(error, "more runs are needed (-r N)");
            return GATE_REFUSED;
        }
    }
    return GATE_OPEN;
}

enum gate_outcome gate_apply(const struct request *request, struct result *result,
                             struct error *error)
{
    struct keeper keeper = {.result = result};
    keeper.judged = ARENA_NEW(result->arena, size_t, MAX(result->command_count, 1));
    for (size_t i = 0; i < result->rows.count; i++) {
        const struct row *row = &result->rows.items[i];
        const struct increase_limit *limit = limit_for(request, row);
        if (limit && (result->against_baseline || row->command > 0))
            judge_row(&keeper, row, limit);
    }
    return conclude(&keeper, error);
}
