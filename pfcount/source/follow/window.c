#include "pfcount/source/follow/window.h"

#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <stdio.h>
#include <unistd.h>

#include "base/host_file.h"
#include "pfcount/source/live/exits.h"

static const char *function_name(const struct region *region)
{
    return region->rules->request->trigger.function;
}

static bool has_start(const struct region *region)
{
    return function_name(region) || region->rules->request->trigger.start;
}

static bool stat_program(const struct region *region, struct stat *program)
{
    char path[sizeof "/proc/2147483647/exe"];
    snprintf(path, sizeof path, "/proc/%d/exe", region->task);
    return stat(path, program) == 0;
}

static void fail(struct region *region, const struct error *error)
{
    /* A task that is dying refuses everything, and has nothing left to count. */
    struct stat program;
    if (!stat_program(region, &program) && errno == ENOENT)
        return;
    /* One that has missed a trigger may have no row to mark. */
    struct ledger *ledger = region->rules->ledger;
    ledger_fail(ledger, ledger->triggered || !region->account ? &ledger->total : region->account,
                error);
}

static void name_account(const struct region *region)
{
    if (!region->account->place)
        return;
    struct arena scratch = {0};
    const char *name = process_read(&scratch, "/proc/%d/comm", region->task);
    if (name || !region->account->place[0])
        region->account->place = task_place(region->rules->ledger->arena, name ? name : "?",
                                            region->process, region->task);
    arena_release(&scratch);
}

static struct account *account_of(struct region *region)
{
    struct ledger *ledger = region->rules->ledger;
    if (!region->account) {
        region->account = ledger->per_task ? ledger_add_task(ledger, "") : &ledger->total;
        name_account(region);
    }
    return region->account;
}

static size_t wanted_spots(const struct region *region, struct spot *spots)
{
    if (region->phase == PHASE_DONE)
        return 0;
    if (region->phase == PHASE_COUNTING && function_name(region))
        return machine_return_spots(&region->frame, spots);
    const struct location *location =
        &region->image->locations[region->phase == PHASE_WAITING ? LANDMARK_START : LANDMARK_STOP];
    for (size_t i = 0; i < location->count; i++)
        spots[i] = (struct spot){.address = location->entries[i].address};
    return location->count;
}

static void place_traps(struct region *region)
{
    struct error error;
    struct spot hook = {.address = region->image->loader_hook};
    if (!hook.address)
        trap_close(&region->loader_trap);
    else if (!trap_arm(&region->loader_trap, region->task, hook, &error))
        fail(region, &error);
    struct spot spots[MAX_ENTRIES];
    size_t count = wanted_spots(region, spots);
    for (size_t i = 0; i < MAX_ENTRIES; i++) {
        if (i >= count)
            trap_disarm(&region->traps[i]);
        else if (!trap_arm(&region->traps[i], region->task, spots[i], &error))
            fail(region, &error);
    }
}

static void start_counting(struct region *region)
{
    const struct region_rules *rules = region->rules;
    struct meter_setup setup = {.roster = rules->ledger->roster,
                                .scope =
                                    ledger_meters_tasks(rules->ledger) ? METER_ALL : METER_SYMBOLS,
                                .landmarks = rules->landmarks,
                                .image = region->image};
    struct error error;
    region->phase = PHASE_COUNTING;
    account_of(region);
    if (region->meter.counters)
        ledger_read(rules->ledger, &region->meter, NULL);
    else if (!meter_open(&region->meter, &setup, region->task, &error))
        fail(region, &error);
}

void region_settle(struct region *region)
{
    if (region->phase == PHASE_COUNTING)
        ledger_read(region->rules->ledger, &region->meter, region->account);
}

static void stop_counting(struct region *region)
{
    region_settle(region);
    bool again = function_name(region) || region->rules->request->trigger.repeat;
    region->phase = again ? PHASE_WAITING : PHASE_DONE;
}

/* The trap takes the first execution of the start address before the counters are read. */
static void count_first_instruction(struct region *region, uint64_t address)
{
    const struct events *events = &region->rules->ledger->roster->events;
    for (size_t i = 0; i < events->count; i++) {
        const struct event *event = &events->items[i];
        if (event->kind != EVENT_BREAKPOINT || event->encodings->breakpoint_type != HW_BREAKPOINT_X)
            continue;
        size_t landmark = landmarks_index_of(region->rules->landmarks, event);
        region->account->counts[i].raw +=
            address == (landmark ? region->image->locations[landmark].entries->address
                                 : event->encodings->config1);
    }
}

static const struct symbol *entry_at(const struct region *region, size_t landmark, uint64_t address)
{
    const struct location *location = &region->image->locations[landmark];
    for (size_t i = 0; i < location->count; i++)
        if (location->entries[i].address == address)
            return &location->entries[i];
    return NULL;
}

static void hit_start(struct region *region, const struct hit *hit)
{
    const struct symbol *entry = entry_at(region, LANDMARK_START, hit->pc);
    if (!entry)
        return;
    region->rules->landmarks->items[LANDMARK_START].reached = true;
    region->frame = (struct frame){entry->address, entry->size, hit->sp,
                                   machine_return_address(region->task, hit)};
    region->frame_inherited = false;
    start_counting(region);
    ledger_add_call(region->rules->ledger, region->account);
    count_first_instruction(region, hit->pc);
}

static void hit_stop(struct region *region, const struct hit *hit)
{
    if (!entry_at(region, LANDMARK_STOP, hit->pc))
        return;
    region->rules->landmarks->items[LANDMARK_STOP].reached = true;
    stop_counting(region);
}

static void lose_call(struct region *region)
{
    region->account->flaw = "a call did not return";
    notes_add(region->rules->ledger->notes,
              "a call of '%s' did not return; if longjmp or an exception left it, the counts may "
              "include later work and miss later calls",
              function_name(region));
}

static void end_in_call(struct region *region)
{
    lose_call(region);
    notes_add(region->rules->ledger->notes,
              "to count from '%s' to the end of the program, use --trigger-code-start-address",
              function_name(region));
}

static void hit_return(struct region *region, const struct hit *hit)
{
    enum call_fate fate = machine_call_fate(region->task, &region->frame, hit);
    if (fate == CALL_ABANDONED)
        lose_call(region);
    if (fate != CALL_GOES_ON)
        stop_counting(region);
}

static void take_hits(struct region *region, uint64_t pc)
{
    struct hit hit;
    size_t count = 0;
    for (size_t i = 0; i < MAX_ENTRIES; i++)
        count += trap_take_hits(&region->traps[i], &hit);
    if (count == 0)
        return;
    if (region->phase == PHASE_WAITING)
        hit_start(region, &hit);
    else if (region->phase == PHASE_COUNTING)
        (function_name(region) ? hit_return : hit_stop)(region, &hit);
    if (count > 1)
        account_of(region)->flaw = "a trap was missed";
    else if (hit.pc != pc)
        account_of(region)->late = true;
    place_traps(region);
}

bool region_stopped(struct region *region, uint64_t pc)
{
    if (region->phase == PHASE_COUNTING)
        region->account->stops++;
    take_hits(region, pc);
    struct hit hit;
    return trap_take_hits(&region->loader_trap, &hit) > 0 &&
           image_refresh(region->image, region->rules->landmarks, region->task);
}

static void renew_meter(struct region *region)
{
    region_settle(region);
    meter_close(&region->meter);
    if (region->phase == PHASE_COUNTING)
        start_counting(region);
}

void region_follow(struct region *region)
{
    place_traps(region);
    if (region->rules->landmarks->count > FIRST_EVENT_LANDMARK)
        renew_meter(region);
}

static void note_escape(const struct region *region)
{
    notes_add(region->rules->ledger->notes,
              "'%s' started a thread or a program, which counts only while it is in '%s' itself",
              function_name(region), function_name(region));
}

void region_begin(struct region *region, const struct region *creator)
{
    region->phase = has_start(region) ? PHASE_WAITING : PHASE_DONE;
    if (creator && creator->phase == PHASE_COUNTING) {
        region->frame = creator->frame;
        region->frame_inherited = true;
        if (function_name(region) && region->process == creator->process)
            note_escape(region);
        else
            start_counting(region);
    }
    place_traps(region);
}

static void close_traps(struct region *region)
{
    for (size_t i = 0; i < MAX_ENTRIES; i++)
        trap_close(&region->traps[i]);
    trap_close(&region->loader_trap);
}

static bool is_in_call(const struct region *region)
{
    return region->phase == PHASE_COUNTING && function_name(region);
}

static void check_privilege(struct region *region)
{
    struct stat program;
    if (geteuid() == 0 || !stat_program(region, &program))
        return;
    if ((program.st_mode & S_ISUID && program.st_uid != geteuid()) ||
        (program.st_mode & S_ISGID && program.st_gid != getegid())) {
        notes_add(region->rules->ledger->notes,
                  "a setuid or setgid program ran without its privilege, as it was traced; run "
                  "pfcount with the same privileges");
        if (region->phase == PHASE_COUNTING)
            region->account->flaw = "a setuid program ran without its privilege";
    }
}

void region_exec(struct region *region, bool is_first)
{
    if (is_in_call(region)) {
        if (region->frame_inherited)
            note_escape(region);
        else
            lose_call(region);
        stop_counting(region);
    }
    close_traps(region);
    struct error error;
    if (landmarks_any(region->rules->landmarks) &&
        !image_load(region->image, region->rules->landmarks, region->task, &error))
        fail(region, &error);
    renew_meter(region);
    if (is_first && !has_start(region))
        start_counting(region);
    if (region->phase == PHASE_COUNTING)
        name_account(region);
    check_privilege(region);
    place_traps(region);
}

void region_end(struct region *region)
{
    if (is_in_call(region) && !region->frame_inherited)
        end_in_call(region);
    region_settle(region);
    if (region->phase == PHASE_COUNTING)
        name_account(region);
    if (region->account)
        region->account->ended = true;
    region->phase = PHASE_DONE;
    close_traps(region);
    meter_close(&region->meter);
}
