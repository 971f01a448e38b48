#include "pfcount/source/follow/machine.h"

#if defined(__x86_64__) || defined(__aarch64__)

#include <asm/perf_regs.h>
#include <elf.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>

static struct user_regs_struct read_registers(pid_t task)
{
    struct user_regs_struct registers = {0};
    struct iovec buffer = {&registers, sizeof registers};
    ptrace(PTRACE_GETREGSET, task, (void *)NT_PRSTATUS, &buffer);
    return registers;
}

#endif

#if defined(__x86_64__)

/*
 * One watchpoint on the stack slot that holds the return address sees it all. Recursion never
 * touches the slot, the `ret` of a tail call reads it, and after a longjmp it is written again.
 */

uint64_t machine_sampled_registers(void)
{
    return 1U << PERF_REG_X86_SP | 1U << PERF_REG_X86_IP;
}

struct hit machine_hit(const uint64_t *registers)
{
    return (struct hit){.sp = registers[0], .pc = registers[1]};
}

static uint64_t read_word(pid_t task, uint64_t address)
{
    return (uint64_t)ptrace(PTRACE_PEEKDATA, task, (void *)address, NULL);
}

uint64_t machine_return_address(pid_t task, const struct hit *hit)
{
    return read_word(task, hit->sp);
}

size_t machine_return_spots(const struct frame *frame, struct spot *spots)
{
    spots[0] = (struct spot){frame->sp, sizeof frame->return_address};
    return 1;
}

enum call_fate machine_call_fate(pid_t task, const struct frame *frame, const struct hit *hit)
{
    if (hit->sp > frame->sp)
        return hit->pc == frame->return_address ? CALL_RETURNED : CALL_ABANDONED;
    /* An unwinder reads the slot, and a leaf function may use it for a memory fence. */
    bool in_body = hit->pc > frame->entry && hit->pc - frame->entry < frame->size;
    bool called_afresh = hit->sp == frame->sp && !in_body;
    bool intact = read_word(task, frame->sp) == frame->return_address;
    return intact && !called_afresh ? CALL_GOES_ON : CALL_ABANDONED;
}

struct stop_point machine_stop_point(pid_t task)
{
    struct user_regs_struct registers = read_registers(task);
    return (struct stop_point){registers.rip, registers.rsp, false};
}

uint64_t machine_thread_pointer(pid_t task)
{
    return read_registers(task).fs_base;
}

#elif defined(__aarch64__)

/*
 * One trap waits at the return address, and another at the call before it: if that runs again at
 * the same depth, the earlier call never came back.
 */

enum {
    INSTRUCTION_BYTES = 4,
    PSTATE_SOFTWARE_STEP = 1 << 21,
};

uint64_t machine_sampled_registers(void)
{
    return UINT64_C(1) << PERF_REG_ARM64_LR | UINT64_C(1) << PERF_REG_ARM64_SP |
           UINT64_C(1) << PERF_REG_ARM64_PC;
}

struct hit machine_hit(const uint64_t *registers)
{
    return (struct hit){.link = registers[0], .sp = registers[1], .pc = registers[2]};
}

uint64_t machine_return_address(pid_t task, const struct hit *hit)
{
    (void)task;
    return hit->link;
}

size_t machine_return_spots(const struct frame *frame, struct spot *spots)
{
    if (frame->return_address == 0)
        return 0;
    spots[0] = (struct spot){.address = frame->return_address};
    spots[1] = (struct spot){.address = frame->return_address - INSTRUCTION_BYTES};
    return 2;
}

enum call_fate machine_call_fate(pid_t task, const struct frame *frame, const struct hit *hit)
{
    (void)task;
    if (hit->sp < frame->sp)
        return CALL_GOES_ON;
    /* retaa leaves a signature in the link register's high bits. */
    bool returned = hit->sp == frame->sp && hit->pc == frame->return_address &&
                    (uint32_t)hit->link == (uint32_t)hit->pc;
    return returned ? CALL_RETURNED : CALL_ABANDONED;
}

struct stop_point machine_stop_point(pid_t task)
{
    struct user_regs_struct registers = read_registers(task);
    return (struct stop_point){registers.pc, registers.sp, registers.pstate & PSTATE_SOFTWARE_STEP};
}

uint64_t machine_thread_pointer(pid_t task)
{
    uint64_t pointer = 0;
    ptrace(PTRACE_GETREGSET, task, (void *)NT_ARM_TLS, &(struct iovec){&pointer, sizeof pointer});
    return pointer;
}

#else

/* There are no traps here, but tasks can still be followed. */

uint64_t machine_sampled_registers(void)
{
    return 0;
}

struct hit machine_hit(const uint64_t *registers)
{
    (void)registers;
    return (struct hit){0};
}

uint64_t machine_return_address(pid_t task, const struct hit *hit)
{
    (void)task, (void)hit;
    return 0;
}

size_t machine_return_spots(const struct frame *frame, struct spot *spots)
{
    (void)frame, (void)spots;
    return 0;
}

enum call_fate machine_call_fate(pid_t task, const struct frame *frame, const struct hit *hit)
{
    (void)task, (void)frame, (void)hit;
    return CALL_ABANDONED;
}

struct stop_point machine_stop_point(pid_t task)
{
    (void)task;
    return (struct stop_point){0};
}

uint64_t machine_thread_pointer(pid_t task)
{
    (void)task;
    return 0;
}

#endif
