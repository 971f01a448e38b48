/*
 * Sorts, hashes and copies through 12 MiB, with no C library and a stack of its own, so that every
 * address is the same under any tool.
 */
#include <asm/unistd.h>
#include <stdint.h>

enum {
    WORDS = 3 << 19,
    SORTED = 20000,
};

static uint64_t words[WORDS];
_Alignas(16) char own_stack[1 << 16];

struct __attribute__((packed)) askew {
    char before[61];
    uint64_t word;
};

static uint64_t twice(uint64_t word)
{
    return 2 * word;
}

static uint64_t halved(uint64_t word)
{
    return word / 2;
}

static void sort(uint64_t *items, long count)
{
    for (long gap = count / 2; gap > 0; gap /= 2) {
        for (long i = gap; i < count; i++) {
            uint64_t item = items[i];
            long j = i;
            for (; j >= gap && items[j - gap] > item; j -= gap)
                items[j] = items[j - gap];
            items[j] = item;
        }
    }
}

int work(void)
{
    static uint64_t (*volatile steps[])(uint64_t) = {twice, halved};
    uint64_t state = 1;
    for (long i = 0; i < 300000; i++) {
        state = state * 6364136223846793005U + 1;
        words[(state >> 33) % WORDS] += steps[state >> 63](state);
        ((volatile struct askew *)&words[(state >> 20) % (WORDS - 16)])->word = state;
        ((volatile uint64_t *)words)[i]++;
    }
    sort(words, SORTED);
    return 0;
}

#define TEXT(number) #number
#define NUMBER(name) TEXT(name)
#ifdef __x86_64__
__asm__(".text; .globl _start; _start: lea own_stack+65536(%rip), %rsp; call work;"
        "mov %eax, %edi; mov $" NUMBER(__NR_exit) ", %eax; syscall");
#endif
