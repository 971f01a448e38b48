#include "pfcount/source/follow/window.h"

static struct landmarks *landmarks_of(const struct window *window)
{
    return window->escort->rules->landmarks;
}

static const struct triggers *triggers_of(const struct window *window)
{
    return &window->escort->rules->source->job->scope.triggers;
}

static bool is_of_function(const struct window *window)
{
    return window->landmark >= landmarks_of(window)->first_function;
}

static bool is_in_call(const struct window *window)
{
    return window->phase == PHASE_COUNTING && is_of_function(window) && !window->is_adopted;
}

static const char *name_of(const struct window *window)
{
    return landmarks_of(window)->items[window->landmark].query.typed;
}

/* The one whose trap would change the phase, outside a call. */
static size_t next_landmark(const struct window *window)
{
    return window->phase == PHASE_WAITING ? window->landmark : LANDMARK_STOP;
}

static bool is_data(const struct window *window, size_t landmark)
{
    return landmarks_of(window)->items[landmark].query.kind == SYMBOL_DATA;
}

static size_t wanted_spots(const struct window *window, struct spot *spots)
{
    if (window->phase == PHASE_DONE || window->is_adopted)
        return 0;
    if (is_in_call(window))
        return machine_return_spots(&window->frame, spots);
    size_t landmark = next_landmark(window);
    const struct location *location = &window->escort->image->locations[landmark];
    for (size_t i = 0; i < location->count; i++)
        spots[i] =
            (struct spot){location->entries[i].address,
                          is_data(window, landmark) ? watched_length(&location->entries[i]) : 0};
    return location->count;
}

void window_place_traps(struct window *window)
{
    struct error error;
    struct spot spots[MAX_ENTRIES];
    size_t count = wanted_spots(window, spots);
    for (size_t i = 0; i < MAX_ENTRIES; i++) {
        if (i >= count)
            trap_disarm(&window->traps[i]);
        else if (!trap_arm(&window->traps[i], window->escort->task, spots[i], &error))
            escort_fail(window->escort, window->account, &error);
    }
}

/* A data trap fires wherever the access is. */
static const struct symbol *entry_at(const struct window *window, size_t landmark, uint64_t address)
{
    const struct location *location = &window->escort->image->locations[landmark];
    for (size_t i = 0; i < location->count; i++)
        if (location->entries[i].address == address || is_data(window, landmark))
            return &location->entries[i];
    return NULL;
}

/* While a coroutine is parked in a call, the thread does other work and makes other calls. */
static void check_stack(struct window *window, uint64_t sp)
{
    struct escort *escort = window->escort;
    struct landmark *landmark = &landmarks_of(window)->items[window->landmark];
    if (landmark->flaw || !(landmark->is_go || landmark->makes_contexts ||
                            !own_stack_has(&escort->stack, escort->process, escort->task, sp)))
        return;
    landmark->flaw = "its calls may be those of coroutines";
    notes_add(
        landmarks_of(window)->notes,
        "'%s' may run on a coroutine's stack, and then the counts include other work and miss "
        "calls; -e mem:%s:x counts every call",
        name_of(window), name_of(window));
}

static void hit_start(struct window *window, const struct hit *hit)
{
    const struct symbol *entry = entry_at(window, window->landmark, hit->pc);
    if (!entry)
        return;
    landmarks_of(window)->items[window->landmark].reached = true;
    window->frame = (struct frame){entry->address, entry->size, hit->sp,
                                   machine_return_address(window->escort->task, hit)};
    window->frame_inherited = false;
    window->phase = PHASE_COUNTING;
    window->has_begun_call = true;
    if (is_of_function(window))
        check_stack(window, hit->sp);
}

static void hit_stop(struct window *window, const struct hit *hit)
{
    if (!entry_at(window, LANDMARK_STOP, hit->pc))
        return;
    landmarks_of(window)->items[LANDMARK_STOP].reached = true;
    window->phase = triggers_of(window)->repeat ? PHASE_WAITING : PHASE_DONE;
}

static void lose_call(struct window *window)
{
    window->account->flaw = "a call did not return";
    notes_add(landmarks_of(window)->notes,
              "a call of '%s' did not return; if longjmp or an exception left it, the counts may "
              "include later work and miss later calls",
              name_of(window));
}

static void hit_return(struct window *window, const struct hit *hit)
{
    enum call_fate fate = machine_call_fate(window->escort->task, &window->frame, hit);
    if (fate == CALL_ABANDONED)
        lose_call(window);
    if (fate != CALL_GOES_ON)
        window->phase = PHASE_WAITING;
}

void window_take_hits(struct window *window, uint64_t pc)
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
        (is_of_function(window) ? hit_return : hit_stop)(window, &hit);
    if (count > 1)
        landmarks_of(window)->items[window->landmark].flaw = "a trap was missed";
    window->was_late = hit.pc != pc;
    window_place_traps(window);
}

void window_begin(struct window *window, const struct window *creator)
{
    window->phase = triggers_entry(triggers_of(window)) ? PHASE_WAITING : PHASE_DONE;
    if (!creator || creator->phase != PHASE_COUNTING)
        return;
    window->frame = creator->frame;
    window->frame_inherited = true;
    window->is_adopted = triggers_of(window)->counts_children;
    if (is_of_function(window) && !window->is_adopted &&
        window->escort->process == creator->escort->process)
        note_escaped_tasks(landmarks_of(window)->notes, name_of(window));
    else
        window->phase = PHASE_COUNTING;
}

static void close_traps(struct window *window)
{
    for (size_t i = 0; i < MAX_ENTRIES; i++)
        trap_close(&window->traps[i]);
}

void window_exec(struct window *window)
{
    close_traps(window);
    if (!is_in_call(window))
        return;
    if (window->frame_inherited)
        note_escaped_tasks(landmarks_of(window)->notes, name_of(window));
    else
        lose_call(window);
    window->phase = PHASE_WAITING;
}

void window_end(struct window *window, bool may_be_in_call)
{
    close_traps(window);
    if (!is_in_call(window) || window->frame_inherited || may_be_in_call)
        return;
    lose_call(window);
    notes_add(landmarks_of(window)->notes,
              "to count from '%s' to the end of the program, use --trigger-code-start-address",
              name_of(window));
}
