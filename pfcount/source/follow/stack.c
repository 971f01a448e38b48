#include "pfcount/source/follow/stack.h"

#include <string.h>

#include "pfcount/source/follow/machine.h"
#include "pfcount/source/follow/mappings.h"

/* Reading the mappings for each of many threads would take quadratic time. */
#define SHALLOW (UINT64_C(64) * 1024)

bool own_stack_has(struct own_stack *stack, pid_t process, pid_t task, uint64_t sp)
{
    if (sp >= stack->low && sp < stack->high)
        return true;
    /* The C library keeps a thread's own data at the top of its stack. */
    if (!stack->top && task != process)
        stack->top = machine_thread_pointer(task);
    if (stack->top - sp < SHALLOW)
        return true;
    struct arena scratch = {0};
    struct mappings mappings = mappings_read(&scratch, task);
    const struct mapping *mapping = mappings_find(mappings, sp);
    bool is_own = mapping && (strcmp(mapping->name, "[stack]") == 0 ||
                              (sp < stack->top && stack->top <= mapping->end));
    if (is_own) {
        stack->low = mapping->start;
        stack->high = mapping->name[0] ? mapping->end : stack->top;
    }
    arena_release(&scratch);
    return is_own || mappings.count == 0;
}
