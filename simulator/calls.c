#include "simulator/calls.h"

/* How far a return raises the stack pointer from where it was at the function's entry. */
#ifdef VGA_amd64
#define RETURN_STEP 8
#else
#define RETURN_STEP 0
#endif

static struct board_call **record_place(struct call_stack *stack, UInt window)
{
    if (window >= stack->room) {
        UInt room = 2 * window + 1;
        stack->calls = VG_(realloc)("calls", stack->calls, room * sizeof *stack->calls);
        stack->records = VG_(realloc)("calls", stack->records, room * sizeof(struct board_call *));
        while (stack->room < room)
            stack->records[stack->room++] = NULL;
    }
    return &stack->records[window];
}

static struct board_call *record_for(struct call_stack *stack, UInt window)
{
    struct board_call **record = record_place(stack, window);
    if (*record)
        return *record;
    SizeT size = sizeof **record + sizeof(uint64_t) * 2 * column_count;
    UInt place = board_reserve(commons, size);
    commons->is_full |= place == 0;
    *record = place ? (void *)(commons->library + place) : VG_(calloc)("call", 1, size);
    (*record)->task = (UInt)(stack->task - commons->tasks);
    (*record)->window = window;
    (*record)->earlier = stack->task->last_call;
    if (place)
        __atomic_store_n(&stack->task->last_call, place, __ATOMIC_RELEASE);
    return *record;
}

static void open_call(struct call_stack *stack, struct open_call call)
{
    uint64_t *sums = call.record->columns;
    for (UInt i = 0; i < column_count; i++)
        sums[column_count + i] = task_count(stack->task, i) - sums[i];
    __atomic_store_n(&call.record->is_open, 1, __ATOMIC_RELEASE);
    stack->calls[stack->depth++] = call;
}

static void close_record(const struct board_task *task, struct board_call *record)
{
    for (UInt i = 0; i < column_count; i++)
        record->columns[i] = task_count(task, i) - record->columns[column_count + i];
    __atomic_store_n(&record->is_open, 0, __ATOMIC_RELEASE);
}

void calls_resume(struct call_stack *stack)
{
    for (UInt place = stack->task->last_call; place;) {
        struct board_call *record = (void *)(commons->library + place);
        *record_place(stack, record->window) = record;
        if (record->is_adopted) {
            stack->calls[stack->depth++] = (struct open_call){record, NOWHERE, 0};
        } else if (record->is_open) {
            record->has_escapes = 1;
            close_record(stack->task, record);
        }
        place = record->earlier;
    }
}

void calls_inherit(struct call_stack *stack, const struct call_stack *parent,
                   struct board_task *task)
{
    struct call_stack fresh = {.task = task};
    for (UInt i = 0; i < parent->depth; i++) {
        struct open_call call = parent->calls[i];
        if (task->is_thread && !commons->counts_children) {
            call.record->has_escapes = 1;
            continue;
        }
        call.record = record_for(&fresh, call.record->window);
        call.record->is_adopted = commons->counts_children;
        call.return_sp = commons->counts_children ? NOWHERE : call.return_sp;
        open_call(&fresh, call);
    }
    if (stack->room > 0) {
        VG_(free)(stack->calls);
        VG_(free)(stack->records);
    }
    *stack = fresh;
}

void calls_enter(struct call_stack *stack, UInt window, Addr sp, Addr link_register)
{
    struct board_call *record = record_for(stack, window);
    if (record->is_open)
        return;
    record->calls++;
    open_call(stack, (struct open_call){record, sp + RETURN_STEP,
                                        RETURN_STEP > 0 ? *(const Addr *)sp : link_register});
}

static Bool is_on_signal_stack(ThreadId thread, Addr sp)
{
    return sp - VG_(thread_get_altstack_min)(thread) < VG_(thread_get_altstack_size)(thread);
}

static Bool is_on_own_stack(ThreadId thread, Addr sp)
{
    return VG_(thread_get_stack_max)(thread) - sp < VG_(thread_get_stack_size)(thread);
}

/*
 * Where a return leaves the stack pointer as it was, a jump at that level may be a tail call or a
 * longjmp. A call at that level, or a return from the caller, shows too late that it was the
 * second.
 */
void calls_jump(struct call_stack *stack, ThreadId thread, Addr sp, Addr target, Bool is_call)
{
    while (sp >= calls_leaving_sp(stack)) {
        const struct open_call *call = &stack->calls[stack->depth - 1];
        Bool is_level = sp == call->return_sp;
        Bool returns = is_level && target == call->return_address && !is_call;
        if ((RETURN_STEP == 0 && is_level && !returns && !is_call) ||
            (is_on_signal_stack(thread, sp) && !is_on_signal_stack(thread, call->return_sp)))
            return;
        if (!returns)
            stack->task->mishaps |= RETURN_STEP > 0 && is_on_own_stack(thread, sp) &&
                                            is_on_own_stack(thread, call->return_sp)
                                        ? MISHAP_UNWOUND
                                        : MISHAP_LOST_RETURN;
        close_record(stack->task, call->record);
        stack->depth--;
    }
}

Addr calls_leaving_sp(const struct call_stack *stack)
{
    return stack->depth > 0 ? stack->calls[stack->depth - 1].return_sp : NOWHERE;
}
