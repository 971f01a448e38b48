/* Runs exactly 2N+4 instructions, N of them branches. `make test/workloads/loop-N` sets N. */
    .text
    .globl _start
#if defined(__x86_64__)
_start:
    mov $N, %rcx
1:  dec %rcx
    jnz 1b
    mov $60, %eax
    xor %edi, %edi
    syscall
#elif defined(__aarch64__)
_start:
    ldr x1, =N
1:  subs x1, x1, 1
    b.ne 1b
    mov x8, 93
    mov x0, 0
    svc 0
#elif defined(__powerpc64__)
    .abiversion 2
_start:
    lis 3, N@h
    ori 3, 3, N@l
1:  addic. 3, 3, -1
    bne 1b
    li 0, 1
    sc
#else
#error "there is no loop for this architecture"
#endif
    .section .note.GNU-stack, "", %progbits
