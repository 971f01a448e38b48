/*
 * Programs whose instructions are counted by hand, alike on x86-64 and arm64.
 * `make test/workloads/exact-NAME` picks one; test/fixtures/exact-counts has the totals.
 * Each macro is one instruction, unless its comment gives another number.
 */
#include <asm/unistd.h>

#if defined(__x86_64__)
#define A0 %rdi
#define A1 %rsi
#define A2 %rdx
#define A3 %r10
#define A4 %r8
#define RESULT %rax
#define ROUNDS %rbx
#define KEPT %rbp
#define SAVED_A1 112 /* In a ucontext. */
    .macro put to, value; mov $\value, \to; .endm
    .macro copy to, from; mov \from, \to; .endm
    .macro point to, label; lea \label(%rip), \to; .endm
    .macro plus to, value; add $\value, \to; .endm
    .macro minus to, value; sub $\value, \to; .endm
    .macro from_stack to, offset; mov \offset(%rsp), \to; .endm
    .macro store value, base, offset; mov \value, \offset(\base); .endm
    .macro kernel number; mov $\number, %eax; syscall; .endm /* 2 */
    .macro again label; dec ROUNDS; jnz \label; .endm /* 2 */
    .macro if_equal value, to, label; cmp $\to, \value; je \label; .endm /* 2 */
    .macro if_bit bit, label; test $\bit, ROUNDS; jnz \label; .endm /* 2 */
#elif defined(__aarch64__)
#define A0 x0
#define A1 x1
#define A2 x2
#define A3 x3
#define A4 x4
#define RESULT x0
#define ROUNDS x19
#define KEPT x20
#define SAVED_A1 192
    .macro put to, value; ldr \to, =\value; .endm
    .macro copy to, from; mov \to, \from; .endm
    .macro point to, label; adr \to, \label; .endm
    .macro plus to, value; add \to, \to, \value; .endm
    .macro minus to, value; sub \to, \to, \value; .endm
    .macro from_stack to, offset; ldr \to, [sp, \offset]; .endm
    .macro store value, base, offset; str \value, [\base, \offset]; .endm
    .macro kernel number; mov x8, \number; svc 0; .endm
    .macro again label; subs ROUNDS, ROUNDS, 1; b.ne \label; .endm
    .macro if_equal value, to, label; cmp \value, \to; b.eq \label; .endm
    .macro if_bit bit, label; tst ROUNDS, \bit; b.ne \label; .endm
#endif

    .text
    .globl _start
_start:
#ifdef ROUNDS
    .macro work; put ROUNDS, 1000; 9: again 9b; .endm /* 2,001 */
    .macro quit; put A0, 0; kernel __NR_exit; .endm /* 3 */
    .macro handle signal /* 6 */
    put A0, \signal; point A1, action; put A2, 0; put A3, 8; kernel __NR_rt_sigaction
    .endm
    .macro clone flags /* 6 */
    put A0, \flags; put A2, 0; put A3, 0; put A4, 0; kernel __NR_clone
    .endm

#if defined(CASE_branches) /* 1 + 1,000 * 4 + 500 * 2 + 250 + 3 */
    put ROUNDS, 1000
1:  if_bit 1, 2f
    if_bit 2, 2f
    nop
2:  again 1b
    quit
#elif defined(CASE_rep) && defined(__x86_64__) /* 2 + 101 + 3: each repeat, and the last test. */
    put %rcx, 100
    point A0, stacks
    rep stosb
    quit
#elif defined(CASE_fork) || defined(CASE_vfork)
    /* Run it with its own path and one more word.
     * The parent: 3 + 2,001 + 7 + 2 + 6 + 2,004. The child: 2 + 5 + 5, and then 3 + 2,004. */
    from_stack A0, 0
    if_equal A0, 2, last
    work
#ifdef CASE_fork
    put A1, 0; clone 17
#else
    put A1, 0; clone 0x4111
#endif
    if_equal RESULT, 0, child
    put A0, -1; put A1, 0; put A2, 0; put A3, 0; kernel __NR_wait4
last:
    work
    quit
child:
    point A0, word; point A1, words; put A2, 0; kernel __NR_execve
    from_stack A0, 16; point A1, words; put A2, 0; kernel __NR_execve
#elif defined(CASE_threads) /* 4 * 9 + 2,004, and 2 + 2,004 in each of four others. */
    .irp top, stacks+4096, stacks+8192, stacks+12288, stacks+16384
    point A1, \top; clone 0x10f00
    if_equal RESULT, 0, last
    .endr
last:
    work
    quit
#elif defined(CASE_signals) /* 6 + 4 + 1,000 * (4 + 3 + 2) + 3 */
    handle 10
    kernel __NR_getpid; copy KEPT, RESULT; put ROUNDS, 1000
1:  copy A0, KEPT; put A1, 10; kernel __NR_kill
    again 1b
    quit
#elif defined(CASE_killed) /* 2,001 + 6 */
    work
    kernel __NR_getpid; copy A0, RESULT; put A1, 9; kernel __NR_kill
#elif defined(CASE_fault) /* 2,001 + 5. An instruction that faults is not counted. */
    work
    put A1, 0; nop; nop; nop; nop
    store A1, A1, 0
    quit
#elif defined(CASE_faults) /* 6 + 2 + 1,000 * (6 + 5) + 4. It exits with 0 if KEPT survived. */
    handle 11
    put KEPT, 0; put ROUNDS, 1000
1:  put A1, 0; plus KEPT, 1
    store A1, A1, 0
    plus KEPT, 1
    again 1b
    copy A0, KEPT; minus A0, 2000; kernel __NR_exit
#endif

handler:
#ifdef CASE_faults
    point A0, stacks; store A0, A2, SAVED_A1
#endif
    ret
restorer:
    kernel __NR_rt_sigreturn

    .data
    .balign 16
action:
    .quad handler, 0x04000004, restorer, 0
words:
    .quad word, word, 0
word:
    .asciz "/no/such/program"
    .balign 16
stacks:
    .space 16384
#endif
    .section .note.GNU-stack, "", %progbits
