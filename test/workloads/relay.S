/*
 * Works, forks, works in both processes, and then execs itself to work once more. The comments
 * count the instructions: 4 * 200,001 of work and 33 others, so 800,037 in all.
 * Its system calls are in functions named as in the C library; strip it to hide them.
 */
    .macro work
    mov $100000, %ecx
1:  dec %ecx
    jnz 1b
    .endm

    .macro function name
    .type \name, %function
\name:
    .endm

    .text
    .globl _start
function _start
#if defined(__x86_64__)
    cmpq $1, (%rsp)             /* 2, before and after the exec */
    jne last
    work
    call _Fork                  /* 1 */
    test %eax, %eax             /* 2 in each process */
    jz last
    work
    mov $61, %eax               /* 6: wait4 */
    mov $-1, %edi
    xor %esi, %esi
    xor %edx, %edx
    xor %r10d, %r10d
    syscall
    mov 8(%rsp), %rdi           /* 6: runs argv[0] with itself as an argument */
    push $0
    push %rdi
    push %rdi
    mov %rsp, %rsi
    call execve
last:
    work
    mov $60, %eax               /* 3 in each process */
    xor %edi, %edi
    syscall
    .size _start, . - _start

function _Fork
    mov $57, %eax               /* 2 */
    syscall
    ret                         /* 1 in each process */
    .size _Fork, . - _Fork

function execve
    mov $59, %eax               /* 2 */
    syscall
    .size execve, . - execve
#endif
    .data                       /* Valgrind reads no symbols from a program without data. */
    .byte 0
    .section .note.GNU-stack, "", %progbits
