/*
 * 100,000 rounds of 5 instructions, and one more in the 75,000 whose number is no multiple of 4.
 * With the 4 around the loop that is 575,004 instructions, 200,000 of them branches.
 */
    .text
    .globl _start
_start:
#if defined(__x86_64__)
    mov $100000, %ecx
1:  mov %ecx, %eax
    and $3, %eax
    jz 2f
    inc %ebx
2:  dec %ecx
    jnz 1b
    mov $60, %eax
    xor %edi, %edi
    syscall
#endif
    .section .note.GNU-stack, "", %progbits
