#include "pfcount/source/follow/escort.h"

#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/host_file.h"
#include "pfcount/source/follow/window.h"

#define EACH_WINDOW(window, escort)                                                                \
    for (struct window * (window) = (escort)->windows;                                             \
         (window) && (window) < (escort)->windows + (escort)->rules->window_count; (window)++)

static const struct scope *scope_of(const struct escort *escort)
{
    return &escort->rules->source->job->scope;
}

static bool stat_program(const struct escort *escort, struct stat *program)
{
    char path[sizeof "/proc/2147483647/exe"];
    snprintf(path, sizeof path, "/proc/%d/exe", escort->task);
    return stat(path, program) == 0;
}

void escort_fail(const struct escort *escort, struct account *account, const struct error *error)
{
    /* A task that is dying refuses everything, and has nothing left to count. */
    struct stat program;
    if (!stat_program(escort, &program) && errno == ENOENT)
        return;
    /* One that has missed a trigger may have no row to mark. */
    struct ledger *ledger = escort->rules->ledger;
    bool spoils_all = triggers_any(&scope_of(escort)->triggers) || !account;
    ledger_fail(ledger, spoils_all ? ledger->total : account, error);
}

static bool is_counted(const struct escort *escort, const struct window *window)
{
    return window->phase == PHASE_COUNTING && !escort->image->is_left_out;
}

static void name_account(const struct escort *escort, struct account *account)
{
    const struct source *source = escort->rules->source;
    if (!source->job->by_task)
        return;
    struct arena scratch = {0};
    const char *name = process_read(&scratch, "/proc/%d/comm", escort->task);
    uint32_t *task = &account->point.at[AXIS_TASK];
    if (name || !*task)
        *task = source_task(source, name, escort->process, escort->task);
    arena_release(&scratch);
}

static void place_loader_trap(struct escort *escort)
{
    struct error error;
    struct spot hook = {.address = escort->image->loader_hook};
    if (!hook.address)
        trap_close(&escort->loader_trap);
    else if (!trap_arm(&escort->loader_trap, escort->task, hook, &error))
        escort_fail(escort, escort->windows->account, &error);
}

static void place_traps(struct escort *escort)
{
    place_loader_trap(escort);
    EACH_WINDOW (window, escort)
        window_place_traps(window);
}

static bool locate_symbol(const void *context, const struct event *event, struct encoding *encoding)
{
    const struct escort *escort = context;
    return image_aim(escort->image, escort->rules->landmarks, event, encoding);
}

static void open_meter(struct escort *escort)
{
    struct target target = {.task = escort->task,
                            .cpu = -1,
                            .part = escort->rules->part,
                            .locate = locate_symbol,
                            .context = escort};
    struct error error;
    /* First, since breakpoints that take turns use every slot that they find. */
    place_loader_trap(escort);
    if (!meter_open(&escort->meter, escort->rules->ledger, target, NULL, &error))
        escort_fail(escort, escort->accounts[0], &error);
}

static void read_meter(struct escort *escort)
{
    struct error error;
    if (!meter_read(&escort->meter, &error))
        escort_fail(escort, escort->windows->account, &error);
}

/* What has been counted so far goes to the accounts that the meter was at. */
static void move_meter(struct escort *escort)
{
    size_t count = 0;
    read_meter(escort);
    EACH_WINDOW (window, escort) {
        if (!is_counted(escort, window))
            continue;
        if (!window->account) {
            window->account = rules_account(escort->rules, window->landmark);
            name_account(escort, window->account);
        }
        escort->accounts[count++] = window->account;
    }
    if (count > 0 && !escort->meter.ledger)
        open_meter(escort);
    escort->meter.accounts = (struct accounts){escort->accounts, count};
}

static void close_meter(struct escort *escort)
{
    if (escort->meter.accounts.count > 0)
        read_meter(escort);
    meter_close(&escort->meter);
}

/* The trap takes the first execution of the start address before the counters are read. */
static void count_call(const struct meter *meter, struct account *account, uint64_t address)
{
    account->calls.count.raw++;
    for (size_t i = 0; i < meter->count; i++) {
        const struct counter *counter = &meter->counters[i];
        if (counter->event->kind == EVENT_BREAKPOINT &&
            counter->encoding.breakpoint_type == HW_BREAKPOINT_X &&
            counter->encoding.config1 == address)
            account->slots[counter->slot].count.raw++;
    }
}

bool escort_stopped(struct escort *escort, uint64_t pc)
{
    bool has_turned = false;
    EACH_WINDOW (window, escort) {
        enum phase before = window->phase;
        if (is_counted(escort, window))
            window->account->stops++;
        window_take_hits(window, pc);
        has_turned |= window->phase != before;
    }
    if (has_turned)
        move_meter(escort);
    EACH_WINDOW (window, escort) {
        if (window->has_begun_call)
            count_call(&escort->meter, window->account, window->frame.entry);
        if (window->account)
            window->account->late |= window->was_late;
        window->has_begun_call = window->was_late = false;
    }
    struct hit hit;
    return trap_take_hits(&escort->loader_trap, &hit) > 0 &&
           image_refresh(escort->image, escort->rules->landmarks, escort->task);
}

void escort_follow(struct escort *escort)
{
    place_traps(escort);
    if (!landmarks_have_events(escort->rules->landmarks))
        return;
    close_meter(escort);
    move_meter(escort);
}

void escort_begin(struct escort *escort, const struct escort *creator)
{
    size_t count = escort->rules->window_count;
    escort->windows = memory_checked(calloc(count, sizeof *escort->windows));
    escort->accounts = memory_checked(calloc(count, sizeof(struct account *)));
    if (creator && creator->process != escort->process)
        escort->stack = creator->stack;
    for (size_t i = 0; i < count; i++) {
        escort->windows[i] =
            (struct window){escort, escort->rules->first_entry + i, .phase = PHASE_DONE};
        window_begin(&escort->windows[i],
                     creator && creator->windows ? &creator->windows[i] : NULL);
    }
    move_meter(escort);
    place_traps(escort);
}

static void choose_program(struct escort *escort)
{
    if (!scope_picks_programs(scope_of(escort)))
        return;
    struct arena scratch = {0};
    escort->image->is_left_out = !programs_choose(escort->rules->source->programs,
                                                  image_program_name(&scratch, escort->task));
    arena_release(&scratch);
}

static void start_at_once(struct escort *escort)
{
    if (!triggers_entry(&scope_of(escort)->triggers))
        escort->windows->phase = PHASE_COUNTING;
}

void escort_attach(struct escort *escort)
{
    start_at_once(escort);
    move_meter(escort);
    place_traps(escort);
}

static bool was_denied_privilege(const struct escort *escort)
{
    struct stat program;
    return geteuid() != 0 && stat_program(escort, &program) &&
           ((program.st_mode & S_ISUID && program.st_uid != geteuid()) ||
            (program.st_mode & S_ISGID && program.st_gid != getegid()));
}

/* The task's own meter is opened afresh after each exec, but inherited counters are gone. */
static void check_privilege(struct escort *escort)
{
    struct ledger *ledger = escort->rules->ledger;
    if (was_denied_privilege(escort)) {
        notes_add(ledger->notes,
                  "a setuid or setgid program ran without its privilege, as it was traced; run "
                  "pfcount with the same privileges");
        EACH_WINDOW (window, escort)
            if (is_counted(escort, window))
                window->account->flaw = "a setuid program ran without its privilege";
    } else if (escort->rules->has_inherited_counters && image_is_privileged(escort->task)) {
        ledger->total->flaw = PRIVILEGED_EXEC_REASON;
    }
}

void escort_exec(struct escort *escort, bool is_first)
{
    struct landmarks *landmarks = escort->rules->landmarks;
    struct error error;
    close_meter(escort);
    EACH_WINDOW (window, escort)
        window_exec(window);
    trap_close(&escort->loader_trap);
    escort->stack = (struct own_stack){0};
    image_clear(escort->image, landmarks);
    choose_program(escort);
    if (landmarks_any(landmarks) && !escort->image->is_left_out &&
        !image_load(escort->image, landmarks, escort->task, &error))
        escort_fail(escort, escort->windows->account, &error);
    if (is_first)
        start_at_once(escort);
    move_meter(escort);
    for (size_t i = 0; i < escort->meter.accounts.count; i++)
        name_account(escort, escort->accounts[i]);
    check_privilege(escort);
    place_traps(escort);
}

void escort_end(struct escort *escort, bool goes_on)
{
    close_meter(escort);
    EACH_WINDOW (window, escort) {
        if (is_counted(escort, window))
            name_account(escort, window->account);
        if (window->account && !escort->rules->shared)
            window->account->ended = true;
        window_end(window, goes_on && scope_of(escort)->target == TARGET_PROCESSES);
    }
    trap_close(&escort->loader_trap);
    free(escort->windows);
    free(escort->accounts);
    escort->windows = NULL;
    escort->accounts = NULL;
}
