#include "pfcount/source/valgrind/stock/stock.h"

#include <string.h>

#include "pfcount/source/valgrind/conditions.h"
#include "pfcount/source/valgrind/stock/harvest.h"

enum {
    DATA_COSTS = COST(DR) | COST(D1MR) | COST(DLMR) | COST(DW) | COST(D1MW) | COST(DLMW)
};

static uint64_t catch_up(void *harvest, uint64_t elapsed)
{
    (void)elapsed;
    harvest_catch_up(harvest);
    return WAKE_NEVER;
}

static bool run_valgrind(const struct source *source, const struct command *command,
                         struct harvest *harvest, struct outcome *outcome, struct error *error)
{
    struct pollfd watch = {.fd = harvest->watch, .events = POLLIN};
    struct wait_hooks hooks = {.context = harvest, .fds = &watch, .fd_count = 1, .wake = catch_up};
    struct child child = {0};
    const char *const *argv =
        setup_command_line(harvest->setup, harvest->arena, harvest->folder, command->argv);
    bool ok =
        conditions_start(source, argv, ((const struct simulation *)source->state)->environment,
                         &child, error) &&
        child_wait(&child, harvest->watch >= 0 ? &hooks : NULL, outcome, error);
    harvest_close(harvest, child.pid, outcome->survivors > 0);
    return ok;
}

static bool check_function(const struct source *source, const struct harvest *harvest,
                           const struct outcome *outcome, struct error *error)
{
    const char *function = triggers_entry(&source->job->scope.triggers);
    if (function && (harvest->processes > 1 || harvest->log.saw_threads))
        notes_add(source->notes, "the work of any thread or program that '%s' started is left out",
                  function);
    if (!function || harvest->costs[COST_IR] > 0 || harvest->flaw || harvest->processes == 0)
        return true;
    if (harvest->setup->function_is_unsure && outcome->exit_status == 0) {
        error_set(error, "no function named %s ran: there is none, or it was not called", function);
        return error_remedy(error, "check the name with nm, or run the program without a shell");
    }
    notes_add(source->notes, "%s was never called", function);
    return true;
}

static void make_bill(const struct harvest *harvest, struct bill *bill)
{
    const struct setup *setup = harvest->setup;
    memcpy(ARENA_PUSH(bill->arena, bill->items, bill->count)->costs, harvest->costs,
           sizeof harvest->costs);
    bill->processes = harvest->processes;
    bill->lacks_counts = harvest->profiles == 0;
    bill->flaw = harvest->log.failure ? harvest->log.failure : harvest->flaw;
    bill->doubt = setup->doubt;
    if (harvest->has_requests)
        bill->doubt = "a program's requests to callgrind may have cut the count";
    if (harvest->log.saw_fault)
        bill->doubt = "Valgrind loses a few instructions at each fault";
    if (setup->by_callgrind && setup->functions.count == 0)
        bill->caveat = "a few instructions off in each process";
    bill->saw_threads = harvest->log.saw_threads;
}

bool stock_run(struct source *source, const struct command *command, struct bill *bill,
               struct outcome *outcome, struct error *error)
{
    const struct simulation *simulation = source->state;
    struct setup setup = {.valgrind = simulation->program, .costs = simulation->costs};
    struct harvest harvest;
    const char *program = program_find(bill->arena, command->argv[0], outcome, error);
    if (!program ||
        !setup_for_program(&setup, bill->arena, program,
                           triggers_entry(&source->job->scope.triggers), error) ||
        !harvest_start(&harvest, bill->arena, &setup, source->notes, error) ||
        !run_valgrind(source, command, &harvest, outcome, error) ||
        !check_function(source, &harvest, outcome, error))
        return false;
    log_explain(&harvest.log, source->notes);
    if (setup.by_callgrind && (setup.costs & DATA_COSTS))
        notes_add(source->notes,
                  "callgrind counts a change of memory in place as a store; cachegrind, "
                  "which runs programs that cannot fork, counts it as a load");
    make_bill(&harvest, bill);
    return true;
}
