#include "pfcount/source/follow/window.h"

#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <stdio.h>
#include <unistd.h>

#include "base/host_file.h"

static const struct triggers *triggers_of(const struct window *window)
{
    return &window->rules->source->job->scope.triggers;
}

static const char *function_name(const struct window *window)
{
    return triggers_of(window)->function;
}

static bool has_start(const struct window *window)
{
    return triggers_entry(triggers_of(window)) != NULL;
}

static bool stat_program(const struct window *window, struct stat *program)
{
    char path[sizeof "/proc/2147483647/exe"];
    snprintf(path, sizeof path, "/proc/%d/exe", window->task);
    return stat(path, program) == 0;
}

static void fail(struct window *window, const struct error *error)
{
    /* A task that is dying refuses everything, and has nothing left to count. */
    struct stat program;
    if (!stat_program(window, &program) && errno == ENOENT)
        return;
    /* One that has missed a trigger may have no row to mark. */
    struct ledger *ledger = window->rules->ledger;
    bool spoils_all = triggers_any(triggers_of(window)) || !window->account;
    ledger_fail(ledger, spoils_all ? ledger->total : window->account, error);
}

static void name_account(const struct window *window)
{
    const struct source *source = window->rules->source;
    if (!source->job->by_task)
        return;
    struct arena scratch = {0};
    const char *name = process_read(&scratch, "/proc/%d/comm", window->task);
    uint32_t *task = &window->account->point.at[AXIS_TASK];
    if (name || !*task)
        *task = source_task(source, name, window->process, window->task);
    arena_release(&scratch);
}

static struct account *account_of(struct window *window)
{
    struct ledger *ledger = window->rules->ledger;
    if (!window->account) {
        window->account = window->rules->source->job->by_task
                              ? ledger_add_task(ledger, (struct point){0})
                              : ledger->total;
        name_account(window);
    }
    return window->account;
}

static size_t wanted_spots(const struct window *window, struct spot *spots)
{
    if (window->phase == PHASE_DONE)
        return 0;
    if (window->phase == PHASE_COUNTING && function_name(window))
        return machine_return_spots(&window->frame, spots);
    const struct location *location =
        &window->image->locations[window->phase == PHASE_WAITING ? LANDMARK_START : LANDMARK_STOP];
    for (size_t i = 0; i < location->count; i++)
        spots[i] = (struct spot){.address = location->entries[i].address};
    return location->count;
}

static void place_loader_trap(struct window *window)
{
    struct error error;
    struct spot hook = {.address = window->image->loader_hook};
    if (!hook.address)
        trap_close(&window->loader_trap);
    else if (!trap_arm(&window->loader_trap, window->task, hook, &error))
        fail(window, &error);
}

static void place_traps(struct window *window)
{
    struct error error;
    place_loader_trap(window);
    struct spot spots[MAX_ENTRIES];
    size_t count = wanted_spots(window, spots);
    for (size_t i = 0; i < MAX_ENTRIES; i++) {
        if (i >= count)
            trap_disarm(&window->traps[i]);
        else if (!trap_arm(&window->traps[i], window->task, spots[i], &error))
            fail(window, &error);
    }
}

/* The whole variable, or as much of its start as one debug register can watch. */
static uint64_t watched_length(const struct symbol *variable)
{
    uint64_t length = HW_BREAKPOINT_LEN_8;
    while (variable->address % length != 0 || (variable->size > 0 && length > variable->size))
        length /= 2;
    return length;
}

static bool locate_symbol(const void *context, const struct event *event, struct encoding *encoding)
{
    const struct window *window = context;
    const struct location *location =
        &window->image->locations[landmarks_index_of(window->rules->landmarks, event)];
    encoding->config1 = location->entries->address;
    if (encoding->breakpoint_type != HW_BREAKPOINT_X && event->has_symbols_length)
        encoding->config2 = watched_length(location->entries);
    return location->count > 0;
}

static void open_meter(struct window *window)
{
    struct target target = {.task = window->task,
                            .cpu = -1,
                            .part = window->rules->part,
                            .locate = locate_symbol,
                            .context = window};
    struct error error;
    /* First, since breakpoints that take turns use every slot that they find. */
    place_loader_trap(window);
    if (!meter_open(&window->meter, window->rules->ledger, target, NULL, &error))
        fail(window, &error);
}

/* What has been counted so far goes to the account that the meter was at. */
static void move_meter(struct window *window, struct account *account)
{
    struct error error;
    if (!meter_read(&window->meter, &error))
        ledger_fail(window->rules->ledger, window->account, &error);
    window->meter.account = account;
}

static void start_counting(struct window *window)
{
    struct account *account = account_of(window);
    window->phase = PHASE_COUNTING;
    if (window->meter.ledger) {
        move_meter(window, account);
    } else {
        open_meter(window);
        window->meter.account = account;
    }
}

static void stop_counting(struct window *window)
{
    move_meter(window, NULL);
    bool again = function_name(window) || triggers_of(window)->repeat;
    window->phase = again ? PHASE_WAITING : PHASE_DONE;
}

static void close_meter(struct window *window)
{
    if (window->meter.account)
        move_meter(window, NULL);
    meter_close(&window->meter);
}

/* The trap takes the first execution of the start address before the counters are read. */
static void count_first_instruction(struct window *window, uint64_t address)
{
    const struct meter *meter = &window->meter;
    for (const struct counter *counter = meter->counters; counter < meter->counters + meter->count;
         counter++)
        if (counter->event->kind == EVENT_BREAKPOINT &&
            counter->encoding.breakpoint_type == HW_BREAKPOINT_X &&
            counter->encoding.config1 == address)
            window->account->slots[counter->slot].count.raw++;
}

static const struct symbol *entry_at(const struct window *window, size_t landmark, uint64_t address)
{
    const struct location *location = &window->image->locations[landmark];
    for (size_t i = 0; i < location->count; i++)
        if (location->entries[i].address == address)
            return &location->entries[i];
    return NULL;
}

static void hit_start(struct window *window, const struct hit *hit)
{
    const struct symbol *entry = entry_at(window, LANDMARK_START, hit->pc);
    if (!entry)
        return;
    window->rules->landmarks->items[LANDMARK_START].reached = true;
    window->frame = (struct frame){entry->address, entry->size, hit->sp,
                                   machine_return_address(window->task, hit)};
    window->frame_inherited = false;
    start_counting(window);
    window->account->calls.count.raw++;
    count_first_instruction(window, hit->pc);
}

static void hit_stop(struct window *window, const struct hit *hit)
{
    if (!entry_at(window, LANDMARK_STOP, hit->pc))
        return;
    window->rules->landmarks->items[LANDMARK_STOP].reached = true;
    stop_counting(window);
}

static void lose_call(struct window *window)
{
    window->account->flaw = "a call did not return";
    notes_add(window->rules->ledger->notes,
              "a call of '%s' did not return; if longjmp or an exception left it, the counts may "
              "include later work and miss later calls",
              function_name(window));
}

static void end_in_call(struct window *window)
{
    lose_call(window);
    notes_add(window->rules->ledger->notes,
              "to count from '%s' to the end of the program, use --trigger-code-start-address",
              function_name(window));
}

static void hit_return(struct window *window, const struct hit *hit)
{
    enum call_fate fate = machine_call_fate(window->task, &window->frame, hit);
    if (fate == CALL_ABANDONED)
        lose_call(window);
    if (fate != CALL_GOES_ON)
        stop_counting(window);
}

static void take_hits(struct window *window, uint64_t pc)
{
    struct hit hit;
    size_t count = 0;
    for (size_t i = 0; i < MAX_ENTRIES; i++)
        count += trap_take_hits(&window->traps[i], &hit);
    if (count == 0)
        return;
    if (window->phase == PHASE_WAITING)
        hit_start(window, &hit);
    else if (window->phase == PHASE_COUNTING)
        (function_name(window) ? hit_return : hit_stop)(window, &hit);
    if (count > 1)
        account_of(window)->flaw = "a trap was missed";
    else if (hit.pc != pc)
        account_of(window)->late = true;
    place_traps(window);
}

bool window_stopped(struct window *window, uint64_t pc)
{
    if (window->phase == PHASE_COUNTING)
        window->account->stops++;
    take_hits(window, pc);
    struct hit hit;
    return trap_take_hits(&window->loader_trap, &hit) > 0 &&
           image_refresh(window->image, window->rules->landmarks, window->task);
}

static void renew_meter(struct window *window)
{
    close_meter(window);
    if (window->phase == PHASE_COUNTING)
        start_counting(window);
}

void window_follow(struct window *window)
{
    place_traps(window);
    if (window->rules->landmarks->count > FIRST_EVENT_LANDMARK)
        renew_meter(window);
}

static void note_escape(const struct window *window)
{
    notes_add(window->rules->ledger->notes,
              "'%s' started a thread or a program, which counts only while it is in '%s' itself",
              function_name(window), function_name(window));
}

void window_begin(struct window *window, const struct window *creator)
{
    window->phase = has_start(window) ? PHASE_WAITING : PHASE_DONE;
    if (creator && creator->phase == PHASE_COUNTING) {
        window->frame = creator->frame;
        window->frame_inherited = true;
        if (function_name(window) && window->process == creator->process)
            note_escape(window);
        else
            start_counting(window);
    }
    place_traps(window);
}

static void close_traps(struct window *window)
{
    for (size_t i = 0; i < MAX_ENTRIES; i++)
        trap_close(&window->traps[i]);
    trap_close(&window->loader_trap);
}

static bool is_in_call(const struct window *window)
{
    return window->phase == PHASE_COUNTING && function_name(window);
}

static bool was_denied_privilege(const struct window *window)
{
    struct stat program;
    return geteuid() != 0 && stat_program(window, &program) &&
           ((program.st_mode & S_ISUID && program.st_uid != geteuid()) ||
            (program.st_mode & S_ISGID && program.st_gid != getegid()));
}

/* The task's own meter is opened afresh after each exec, but inherited counters are gone. */
static void check_privilege(struct window *window)
{
    struct ledger *ledger = window->rules->ledger;
    if (was_denied_privilege(window)) {
        notes_add(ledger->notes,
                  "a setuid or setgid program ran without its privilege, as it was traced; run "
                  "pfcount with the same privileges");
        if (window->phase == PHASE_COUNTING)
            window->account->flaw = "a setuid program ran without its privilege";
    } else if (window->rules->has_inherited_counters && image_is_privileged(window->task)) {
        ledger->total->flaw = PRIVILEGED_EXEC_REASON;
    }
}

void window_exec(struct window *window, bool is_first)
{
    if (is_in_call(window)) {
        if (window->frame_inherited)
            note_escape(window);
        else
            lose_call(window);
        stop_counting(window);
    }
    close_traps(window);
    struct error error;
    if (landmarks_any(window->rules->landmarks) &&
        !image_load(window->image, window->rules->landmarks, window->task, &error))
        fail(window, &error);
    renew_meter(window);
    if (is_first && !has_start(window))
        start_counting(window);
    if (window->phase == PHASE_COUNTING)
        name_account(window);
    check_privilege(window);
    place_traps(window);
}

void window_end(struct window *window)
{
    if (is_in_call(window) && !window->frame_inherited)
        end_in_call(window);
    close_meter(window);
    if (window->phase == PHASE_COUNTING)
        name_account(window);
    if (window->account)
        window->account->ended = true;
    window->phase = PHASE_DONE;
    close_traps(window);
}

static void note_unreached(const struct source *source, const struct landmark *landmark)
{
    if (source->job->scope.triggers.function)
        notes_add(source->notes, "'%s' was never called; a call that was inlined cannot be seen",
                  landmark->query.typed);
    else
        notes_add(source->notes, "the trigger at '%s' never fired", landmark->query.typed);
}

/* A command that failed has its own status to give, and may not have got as far as the symbol. */
bool window_check_landmarks(const struct window_rules *rules, const struct outcome *outcome,
                            struct error *error)
{
    struct ledger *ledger = rules->ledger;
    for (size_t i = 0; i < rules->landmarks->count && !ledger->total->failed; i++) {
        const struct landmark *landmark = &rules->landmarks->items[i];
        if (landmark->found && !landmark->reached && !landmark->event)
            note_unreached(rules->source, landmark);
        if (landmark->found && landmark->problem) {
            ledger->total->flaw = "a file was passed over";
            notes_add(ledger->notes, "a file was passed over: %s", landmark->problem);
        }
        if (landmark->found || !landmark->is_watched)
            continue;
        landmark_explain_miss(landmark, error);
        if (!landmark->event && outcome->exit_status == 0)
            return false;
        notes_add(ledger->notes, "%s", error_text(ledger->arena, error));
    }
    return true;
}
