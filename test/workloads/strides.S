/*
 * Twice, loads a word that it never uses from each of 4,096 cache lines; then stores one to each.
 * The 256 KiB overflow a 32 KiB cache, and fit in one of 8 MiB.
 */
    .text
    .globl _start
_start:
#if defined(__x86_64__)
    .irp access, "mov (%rsi), %eax", "mov (%rsi), %eax", "mov %ecx, (%rsi)"
    lea lines(%rip), %rsi
    mov $4096, %ecx
1:  \access
    xor %eax, %eax
    add $64, %rsi
    dec %ecx
    jnz 1b
    .endr
    mov $60, %eax
    xor %edi, %edi
    syscall
#endif
    .bss
    .balign 64
lines:
    .space 4096 * 64
    .section .note.GNU-stack, "", %progbits
