#include "pfcount/selftest/work.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/text.h"

#if defined(__x86_64__)
#define LOOP "1: sub $1, %0\n jnz 1b"
#elif defined(__aarch64__)
#define LOOP "1: subs %0, %0, 1\n b.ne 1b"
#elif defined(__powerpc64__)
#define LOOP "1: addic. %0, %0, -1\n bne 1b"
#elif defined(__riscv)
#define LOOP "1: addi %0, %0, -1\n bnez %0, 1b"
#elif defined(__s390x__)
#define LOOP "1: aghi %0, -1\n jne 1b"
#else
#define LOOP ""
#endif

bool work_has_loop(void)
{
    return sizeof LOOP > 1;
}

static void loop(uint64_t passes)
{
#if defined(__powerpc64__)
    __asm__ volatile(LOOP : "+r"(passes) : : "cr0", "xer");
#else
    __asm__ volatile(LOOP : "+r"(passes) : : "cc");
#endif
}

/* A sanitizer's own pages would be counted too. */
__attribute__((no_sanitize("address"))) static bool write_to(void *address, size_t stride,
                                                             uint64_t count)
{
    size_t size = stride * count + 1;
    volatile char *bytes =
        mmap(address, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED || (address && bytes != address))
        return false;
    madvise((void *)(uintptr_t)bytes, size, MADV_NOHUGEPAGE);
    for (uint64_t i = 0; i < count; i++)
        bytes[i * stride] = 1;
    return true;
}

int work_do(const char *kind, const char *amount)
{
    uint64_t count = 0;
    if (!text_to_u64(amount, &count) || count == 0 || count > UINT32_MAX)
        return EXIT_FAILURE;
    if (text_same(kind, "pages"))
        return !write_to(NULL, (size_t)getpagesize(), count);
    if (text_same(kind, "writes"))
        return !write_to((void *)WATCHED_ADDRESS, 0, count);
    loop(count);
    return EXIT_SUCCESS;
}
