/*
 * pfcount.h: names the regions of a C or C++ program, for pfcount --regions. See pfcount.h(3).
 *
 *     PFCOUNT_BEGIN("solve");          {
 *     solve();                             PFCOUNT_SCOPE("solve");   (C++)
 *     PFCOUNT_END("solve");                solve();
 *                                      }
 *
 * There is nothing to link. Outside pfcount the markers do nothing, and with PFCOUNT_DISABLE they
 * are not compiled. All other names here are private.
 *
 * Copyright (c) 2026 The pfcount authors. SPDX-License-Identifier: MIT
 */
#ifndef PFCOUNT_H
#define PFCOUNT_H

#include <stdint.h>

/*
 * The book: the file that pfcount and the markers share. It holds the cover, an order for each
 * counter, and then the records. This is layout 1, which never changes; another gets other names.
 */
#define PFCOUNT_VARIABLE "PFCOUNT_REGIONS_1"
#define PFCOUNT_BOOK_NAME "pfcount-regions-1"
#define PFCOUNT_MAGIC UINT64_C(0x31746e756f636670)

enum {
    PFCOUNT_NAME_SIZE = 256,
    PFCOUNT_TAIL_SIZE = 1 << 16, /* After the records. Each process maps it privately. */
    PFCOUNT_SIMULATED_FD = -7366,

    /* Of the cover. */
    PFCOUNT_IS_SIMULATED = 1,
    PFCOUNT_IS_BY_TASK = 2,

    /* Of an order. */
    PFCOUNT_LEADS = 1,
    PFCOUNT_IS_STEADY = 2, /* So that the markers' own share can be taken off. */

    /* Flaws, of the cover or of a record. */
    PFCOUNT_FULL = 1,
    PFCOUNT_LOST = 2,
    PFCOUNT_UNOPENED = 4,
    PFCOUNT_UNBEGUN = 8,
    PFCOUNT_CUT_NAME = 16
};

struct pfcount_cover {
    uint64_t magic;
    uint64_t end;  /* Of the room for records. */
    uint64_t used; /* Where the next record goes. */
    uint32_t order_count, flags;
    uint32_t flaws;
    int32_t open_errno;
};

/* A group's members follow its leader. */
struct pfcount_order {
    uint32_t flags;
    int32_t cpu;
    uint64_t attr[31];
};

struct pfcount_count {
    uint64_t raw, enabled, running;
};

/* One region in one thread, which alone writes it. A count for each order follows it. */
struct pfcount_record {
    int32_t pid, tid; /* The pid is set last. */
    uint32_t flaws, unended;
    uint64_t calls;
    char task[16];
    char name[PFCOUNT_NAME_SIZE];
};

#if defined(PFCOUNT_DISABLE) || !defined(__linux__) || !defined(__GNUC__) || !defined(__LP64__) || \
    !(defined(__x86_64__) || defined(__aarch64__))

#define PFCOUNT_BEGIN(name) ((void)sizeof(name))
#define PFCOUNT_END(name) ((void)sizeof(name))
#define PFCOUNT_SCOPE(name) ((void)sizeof(name))

#else

#include <errno.h>
#include <sys/syscall.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Under names of our own, since the C library hides these in a strict dialect. */
long pfcount_syscall(long number, ...) __asm__("syscall");
char *pfcount_getenv(const char *name) __asm__("secure_getenv");
int pfcount_atfork(void (*before)(void), void (*in_parent)(void),
                   void (*in_child)(void)) __asm__("pthread_atfork");

/* The kernel's numbers, which are the same on both architectures. */
enum {
    PFCOUNT_AT_FDCWD = -100,
    PFCOUNT_O_RDWR = 2,
    PFCOUNT_O_CLOEXEC = 02000000,
    PFCOUNT_F_DUPFD_CLOEXEC = 1030,
    PFCOUNT_PROT_READ_WRITE = 3,
    PFCOUNT_MAP_SHARED = 1,
    PFCOUNT_MAP_PRIVATE = 2,
    PFCOUNT_MAP_ANONYMOUS = 0x20,
    PFCOUNT_MADV_WIPEONFORK = 18,
    PFCOUNT_PR_GET_NAME = 16,
    PFCOUNT_PERF_FD_CLOEXEC = 8,
    PFCOUNT_PERF_IOC_ENABLE = 0x2400
};

enum {
    PFCOUNT_BUCKETS = 4096,
    PFCOUNT_REGION_BUCKETS = 256,
    PFCOUNT_GROUP_WORDS = 3, /* Before a group's values: their number, and the two times. */
    PFCOUNT_LOWEST_FD = 512, /* Out of the way of a program that closes all, and opens its own. */
    PFCOUNT_TRIALS = 4
};

struct pfcount_group {
    int64_t fd;
    uint64_t size;
    uint64_t *at_pause, *at_resume;
};

struct pfcount_region {
    struct pfcount_region *next;
    struct pfcount_record *record; /* NULL until it is needed. */
    uint64_t depth;
    uint32_t flaws;
    uint32_t is_inherited; /* It was open at a fork, and this is the child. */
    struct pfcount_count *start;
    char name[PFCOUNT_NAME_SIZE];
};

/* Found by its thread pointer. A later thread with the same pointer takes it over. */
struct pfcount_thread {
    struct pfcount_thread *next;
    uint64_t pointer;
    struct pfcount_group *groups, *read_end; /* None is read while no region is open. */

    struct pfcount_group *groups_end;
    uint64_t generation, open_regions;
    int32_t tid;
    uint32_t flaws;
    volatile int is_busy;
    uint32_t fd_count;
    int32_t *fds;
    uint64_t *words;
    uint64_t *own_share;         /* What a resume and a pause count, with nothing between. */
    struct pfcount_count *clock; /* Runs only between markers. */
    char *spare;
    uint64_t spare_size;
    struct pfcount_region *regions[PFCOUNT_REGION_BUCKETS];
};

struct pfcount_process {
    struct pfcount_thread *threads[PFCOUNT_BUCKETS];
    struct pfcount_cover *book;
    struct pfcount_cover cover; /* As it was at the start. */
    uint64_t *generation;       /* A fork wipes it. */
    uint64_t generations;
};

/* One for each program or library. NULL outside pfcount. */
extern struct pfcount_process *pfcount_process_1;
__attribute__((weak, used, visibility("hidden"))) struct pfcount_process *pfcount_process_1;

/*
 * A marker reads the thread's counters, does its work, and reads them again. The reading is in
 * assembly, so that it takes the same instructions wherever and however it is compiled.
 */
#ifdef __x86_64__
#define PFCOUNT_READ(buffer)                                                                       \
    "mov pfcount_process_1(%%rip), %%r8; test %%r8, %%r8; jz 7369f\n"                              \
    "mov %%fs:0, %%rax; imul $0x61c88647, %%rax, %%rdx; shr $32, %%rdx; and $4095, %%edx\n"        \
    "lea (%%r8, %%rdx, 8), %%r8\n"                                                                 \
    "7367: mov (%%r8), %%r8; test %%r8, %%r8; jz 7369f; cmp 8(%%r8), %%rax; jne 7367b\n"           \
    "mov 24(%%r8), %%r9; mov 16(%%r8), %%r8\n"                                                     \
    "7368: cmp %%r8, %%r9; je 7369f\n"                                                             \
    "mov (%%r8), %%rdi; mov 8(%%r8), %%rdx; mov " #buffer "(%%r8), %%rsi; xor %%eax, %%eax\n"      \
    "syscall; add $32, %%r8; jmp 7368b\n"                                                          \
    "7369:\n"
#define PFCOUNT_CLOBBERS "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r11"
#define PFCOUNT_GET_POINTER "mov %%fs:0, %0"
#else
#define PFCOUNT_READ(buffer)                                                                       \
    "adrp x9, pfcount_process_1; ldr x9, [x9, :lo12:pfcount_process_1]; cbz x9, 7369f\n"           \
    "mrs x0, tpidr_el0; mov x1, 0x8647; movk x1, 0x61c8, lsl 16; mul x1, x0, x1\n"                 \
    "ubfx x1, x1, 32, 12; add x9, x9, x1, lsl 3\n"                                                 \
    "7367: ldr x9, [x9]; cbz x9, 7369f; ldr x1, [x9, 8]; cmp x0, x1; b.ne 7367b\n"                 \
    "ldp x9, x10, [x9, 16]\n"                                                                      \
    "7368: cmp x9, x10; b.eq 7369f\n"                                                              \
    "ldp x0, x2, [x9]; ldr x1, [x9, " #buffer "]; mov x8, 63\n"                                    \
    "svc 0; add x9, x9, 32; b 7368b\n"                                                             \
    "7369:\n"
#ifdef __ARM_FEATURE_SVE /* A system call does not keep these whole. */
#define PFCOUNT_CLOBBERS                                                                           \
    "x0", "x1", "x2", "x8", "x9", "x10", "z0", "z1", "z2", "z3", "z4", "z5", "z6", "z7", "z8",     \
        "z9", "z10", "z11", "z12", "z13", "z14", "z15", "z16", "z17", "z18", "z19", "z20", "z21",  \
        "z22", "z23", "z24", "z25", "z26", "z27", "z28", "z29", "z30", "z31", "p0", "p1", "p2",    \
        "p3", "p4", "p5", "p6", "p7", "p8", "p9", "p10", "p11", "p12", "p13", "p14", "p15"
#else
#define PFCOUNT_CLOBBERS "x0", "x1", "x2", "x8", "x9", "x10"
#endif
#define PFCOUNT_GET_POINTER "mrs %0, tpidr_el0"
#endif

#define PFCOUNT_RUN(code) __asm__ __volatile__(code : : : PFCOUNT_CLOBBERS, "cc", "memory")
#define PFCOUNT_PAUSE PFCOUNT_READ(16)
#define PFCOUNT_RESUME PFCOUNT_READ(24)
#define PFCOUNT_UNCOUNTED(work)                                                                    \
    __extension__({                                                                                \
        PFCOUNT_RUN(PFCOUNT_PAUSE);                                                                \
        if (__builtin_expect(!!pfcount_process_1, 0))                                              \
            (void)(work);                                                                          \
        PFCOUNT_RUN(PFCOUNT_RESUME);                                                               \
    })

#define PFCOUNT_BEGIN(name) PFCOUNT_UNCOUNTED(pfcount_mark(name, 1))
#define PFCOUNT_END(name) PFCOUNT_UNCOUNTED(pfcount_mark(name, 0))

static void pfcount_spoil(uint32_t flaw)
{
    __atomic_fetch_or(&pfcount_process_1->book->flaws, flaw, __ATOMIC_RELAXED);
}

static void *pfcount_map(uint64_t size, long flags, long fd, uint64_t offset)
{
    long address =
        pfcount_syscall(SYS_mmap, 0L, size, (long)PFCOUNT_PROT_READ_WRITE, flags, fd, offset);
    return (void *)(address == -1 ? 0 : address);
}

static void *pfcount_map_fresh(uint64_t size)
{
    return pfcount_map(size, PFCOUNT_MAP_PRIVATE | PFCOUNT_MAP_ANONYMOUS, -1, 0);
}

/* Never malloc, which may itself be marked. */
static void *pfcount_take(struct pfcount_thread *thread, uint64_t size)
{
    if (size > thread->spare_size) {
        thread->spare = (char *)pfcount_map_fresh(16 * size);
        thread->spare_size = thread->spare ? 16 * size : 0;
    }
    if (!thread->spare)
        return thread->spare;
    thread->spare_size -= size;
    return thread->spare + thread->spare_size;
}

static const struct pfcount_order *pfcount_orders(void)
{
    return (const struct pfcount_order *)(const void *)(pfcount_process_1->book + 1);
}

static struct pfcount_thread *pfcount_new_thread(uint64_t pointer)
{
    uint64_t count = pfcount_process_1->cover.order_count;
    uint64_t words = 2 * count * (PFCOUNT_GROUP_WORDS + 1);
    struct pfcount_thread *thread = (struct pfcount_thread *)pfcount_map_fresh(
        sizeof *thread + (words + count) * sizeof(uint64_t) +
        count * (sizeof *thread->groups + sizeof *thread->clock + sizeof *thread->fds));
    if (!thread)
        return thread;
    thread->pointer = pointer;
    thread->groups = thread->read_end = (struct pfcount_group *)(void *)(thread + 1);
    thread->clock = (struct pfcount_count *)(void *)(thread->groups + count);
    thread->own_share = (uint64_t *)(void *)(thread->clock + count);
    thread->words = thread->own_share + count;
    thread->fds = (int32_t *)(void *)(thread->words + words);
    return thread;
}

/* A new thread goes last, so that the way to each other one stays as long as it was. */
static struct pfcount_thread *pfcount_find_thread(int may_add)
{
    uint64_t pointer = 0;
    struct pfcount_thread *found, *added = (struct pfcount_thread *)0, **link;
    __asm__(PFCOUNT_GET_POINTER : "=r"(pointer));
    link = &pfcount_process_1->threads[(pointer * 0x61c88647 >> 32) % PFCOUNT_BUCKETS];
    for (;;) {
        found = __atomic_load_n(link, __ATOMIC_ACQUIRE);
        if (found && found->pointer != pointer)
            link = &found->next;
        else if (found || !may_add || (!added && !(added = pfcount_new_thread(pointer))))
            return found;
        else
            __atomic_compare_exchange_n(link, &found, added, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
    }
}

static long pfcount_open_counter(struct pfcount_thread *thread, const struct pfcount_order *order,
                                 long leader)
{
    long fd = pfcount_syscall(SYS_perf_event_open, order->attr, 0L, (long)order->cpu, leader,
                              (long)PFCOUNT_PERF_FD_CLOEXEC);
    if (fd >= 0 && fd < PFCOUNT_LOWEST_FD) {
        long high =
            pfcount_syscall(SYS_fcntl, fd, (long)PFCOUNT_F_DUPFD_CLOEXEC, (long)PFCOUNT_LOWEST_FD);
        if (high >= 0 || errno != EINVAL) {
            pfcount_syscall(SYS_close, fd);
            fd = high;
        }
    }
    if (fd >= 0)
        thread->fds[thread->fd_count++] = (int32_t)fd;
    return fd;
}

static void pfcount_close_counters(struct pfcount_thread *thread)
{
    while (thread->fd_count > 0)
        pfcount_syscall(SYS_close, (long)thread->fds[--thread->fd_count]);
    thread->read_end = thread->groups_end = thread->groups;
}

static int pfcount_open_counters(struct pfcount_thread *thread)
{
    const struct pfcount_cover *cover = &pfcount_process_1->cover;
    const struct pfcount_order *order = pfcount_orders(), *end = order + cover->order_count;
    struct pfcount_group *group = thread->groups;
    uint64_t *word = thread->words;
    for (; order < end; order++) {
        int leads = order == pfcount_orders() || order->flags & PFCOUNT_LEADS;
        long fd = cover->flags & PFCOUNT_IS_SIMULATED
                      ? (long)PFCOUNT_SIMULATED_FD
                      : pfcount_open_counter(thread, order, leads ? -1 : group->fd);
        if (fd == -1)
            return 0;
        if (leads) {
            group = thread->groups_end++;
            group->fd = fd;
            group->size = PFCOUNT_GROUP_WORDS * sizeof *word;
        }
        group->size += sizeof *word;
    }
    for (group = thread->groups; group < thread->groups_end; group++) {
        group->at_pause = word;
        group->at_resume = word + group->size / sizeof *word;
        word += 2 * group->size / sizeof *word;
        if (group->fd >= 0 &&
            pfcount_syscall(SYS_ioctl, group->fd, (long)PFCOUNT_PERF_IOC_ENABLE, 0L) != 0)
            return 0;
    }
    return 1;
}

/*
 * Moves the clock on by what was counted since the last marker. A reading is used once, so one that
 * failed shows, as does a marker in a signal handler that came between.
 */
static void pfcount_advance(struct pfcount_thread *thread)
{
    struct pfcount_group *group = thread->groups;
    uint64_t index = 0, word;
    for (; group < thread->read_end; group++) {
        uint64_t *now = group->at_pause, *then = group->at_resume;
        int is_whole = now[0] != 0 && then[0] != 0 && now[1] >= then[1];
        if (!is_whole)
            pfcount_spoil(PFCOUNT_LOST);
        for (word = PFCOUNT_GROUP_WORDS; word < group->size / sizeof word; word++, index++) {
            if (is_whole && now[word] > then[word] + thread->own_share[index])
                thread->clock[index].raw += now[word] - then[word] - thread->own_share[index];
            thread->clock[index].enabled += is_whole ? now[1] - then[1] : 0;
            thread->clock[index].running += is_whole ? now[2] - then[2] : 0;
        }
        now[0] = then[0] = 0;
    }
}

/* The least of a few trials, since an interrupt or a first touch can only add. */
static void pfcount_find_own_share(struct pfcount_thread *thread)
{
    int trial = 0;
    thread->read_end = thread->groups_end;
    for (; trial < PFCOUNT_TRIALS; trial++) {
        struct pfcount_group *group = thread->groups;
        uint64_t index = 0, word;
        PFCOUNT_RUN(PFCOUNT_RESUME PFCOUNT_PAUSE);
        for (; group < thread->groups_end; group++) {
            for (word = PFCOUNT_GROUP_WORDS; word < group->size / sizeof word; word++, index++) {
                uint64_t share = group->at_pause[word] - group->at_resume[word];
                if (pfcount_orders()[index].flags & PFCOUNT_IS_STEADY &&
                    (trial == 0 || share < thread->own_share[index]))
                    thread->own_share[index] = share;
            }
            group->at_pause[0] = group->at_resume[0] = 0;
        }
    }
    thread->read_end = thread->groups;
}

static uint64_t pfcount_generation(void)
{
    struct pfcount_process *process = pfcount_process_1;
    uint64_t known = __atomic_load_n(process->generation, __ATOMIC_RELAXED);
    if (known == 0)
        __atomic_compare_exchange_n(process->generation, &known,
                                    __atomic_add_fetch(&process->generations, 1, __ATOMIC_RELAXED),
                                    0, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return __atomic_load_n(process->generation, __ATOMIC_RELAXED);
}

/* For a new thread, or for the one that goes on after a fork. */
static void pfcount_renew(struct pfcount_thread *thread, int keeps_open)
{
    const struct pfcount_cover *cover = &pfcount_process_1->cover;
    uint64_t size = cover->order_count * sizeof *thread->clock;
    int keeps_records =
        thread->generation == pfcount_generation() && !(cover->flags & PFCOUNT_IS_BY_TASK);
    int bucket = 0;
    for (; bucket < PFCOUNT_REGION_BUCKETS; bucket++) {
        struct pfcount_region *region = thread->regions[bucket];
        for (; region; region = region->next) {
            region->record = keeps_records ? region->record : (struct pfcount_record *)0;
            region->depth = keeps_open ? region->depth : 0;
            region->is_inherited = region->depth > 0;
            __builtin_memset(region->start, 0, size);
        }
    }
    __builtin_memset(thread->clock, 0, size);
    thread->open_regions = keeps_open ? thread->open_regions : 0;
    thread->generation = pfcount_generation();
    thread->tid = (int32_t)pfcount_syscall(SYS_gettid);
    pfcount_close_counters(thread);
    thread->flaws = pfcount_open_counters(thread) ? 0 : PFCOUNT_UNOPENED;
    if (thread->flaws) {
        pfcount_process_1->book->open_errno = errno;
        pfcount_close_counters(thread);
    }
    pfcount_find_own_share(thread);
}

static struct pfcount_region *pfcount_find_region(struct pfcount_thread *thread, const char *name)
{
    struct pfcount_region *region, **bucket;
    uint32_t hash = 0, length = 0;
    for (; length < PFCOUNT_NAME_SIZE - 1 && name[length]; length++)
        hash = hash % 65521 * 31 + (unsigned char)name[length];
    bucket = &thread->regions[hash % PFCOUNT_REGION_BUCKETS];
    region = *bucket;
    while (region && __builtin_strncmp(region->name, name, PFCOUNT_NAME_SIZE - 1) != 0)
        region = region->next;
    if (region)
        return region;
    region = (struct pfcount_region *)pfcount_take(
        thread, sizeof *region + pfcount_process_1->cover.order_count * sizeof *region->start);
    if (!region)
        return region;
    __builtin_memcpy(region->name, name, length);
    region->flaws = name[length] ? PFCOUNT_CUT_NAME : 0;
    region->start = (struct pfcount_count *)(void *)(region + 1);
    region->next = *bucket;
    return *bucket = region;
}

static int pfcount_has_record(const struct pfcount_thread *thread, struct pfcount_region *region)
{
    const struct pfcount_process *process = pfcount_process_1;
    struct pfcount_record *record = region->record;
    uint64_t size = sizeof *record + process->cover.order_count * sizeof *region->start;
    if (!record) {
        uint64_t place = __atomic_fetch_add(&process->book->used, size, __ATOMIC_RELAXED);
        if (place > process->cover.end - size)
            return 0;
        record = region->record = (struct pfcount_record *)(void *)((char *)process->book + place);
        __builtin_memcpy(record->name, region->name, sizeof record->name);
        pfcount_syscall(SYS_prctl, (long)PFCOUNT_PR_GET_NAME, record->task);
        record->tid = thread->tid;
        __atomic_store_n(&record->pid, (int32_t)pfcount_syscall(SYS_getpid), __ATOMIC_RELEASE);
    }
    record->flaws |= thread->flaws | region->flaws;
    return 1;
}

static void pfcount_enter(struct pfcount_thread *thread, struct pfcount_region *region)
{
    if (region->depth++ > 0)
        return;
    thread->open_regions++;
    region->record->unended++;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    region->record->calls++;
    __builtin_memcpy(region->start, thread->clock,
                     pfcount_process_1->cover.order_count * sizeof *thread->clock);
}

/* The record shows as unended until its counts are whole, so a kill at any moment is seen. */
static void pfcount_leave(struct pfcount_thread *thread, struct pfcount_region *region)
{
    struct pfcount_count *counts = (struct pfcount_count *)(void *)(region->record + 1);
    uint32_t i = 0;
    if (region->depth == 0)
        region->record->flaws |= PFCOUNT_UNBEGUN;
    if (region->depth == 0 || --region->depth > 0)
        return;
    thread->open_regions--;
    for (; i < pfcount_process_1->cover.order_count; i++) {
        counts[i].raw += thread->clock[i].raw - region->start[i].raw;
        counts[i].enabled += thread->clock[i].enabled - region->start[i].enabled;
        counts[i].running += thread->clock[i].running - region->start[i].running;
    }
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    region->record->unended -= !region->is_inherited;
    region->is_inherited = 0;
}

static const char *pfcount_mark_in(struct pfcount_thread *thread, const char *name, int begins)
{
    /* Only a new thread has this clear. */
    static __thread int is_known;
    struct pfcount_region *region;
    if (thread->generation != pfcount_generation() ||
        (!is_known && thread->tid != pfcount_syscall(SYS_gettid)))
        pfcount_renew(thread, 0);
    is_known = 1;
    pfcount_advance(thread);
    region = pfcount_find_region(thread, name);
    if (!region || !pfcount_has_record(thread, region))
        pfcount_spoil(PFCOUNT_FULL);
    else
        (begins ? pfcount_enter : pfcount_leave)(thread, region);
    thread->read_end = thread->open_regions > 0 ? thread->groups_end : thread->groups;
    return region ? region->name : "";
}

/* Gives a copy of the name that lasts. */
__attribute__((unused, noinline)) static const char *pfcount_mark(const char *name, int begins)
{
    int given_errno = errno;
    struct pfcount_thread *thread = pfcount_find_thread(1);
    const char *copy = "";
    if (thread && !thread->is_busy) {
        thread->is_busy = 1;
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        copy = pfcount_mark_in(thread, name ? name : "", begins);
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        thread->is_busy = 0;
    } else {
        pfcount_spoil(thread ? PFCOUNT_LOST : PFCOUNT_FULL);
    }
    errno = given_errno;
    return copy;
}

static void pfcount_after_fork(void)
{
    struct pfcount_thread *thread = pfcount_find_thread(0);
    if (!thread || thread->open_regions == 0 || thread->generation == pfcount_generation())
        return;
    pfcount_renew(thread, 1);
    thread->read_end = thread->groups_end;
    PFCOUNT_RUN(PFCOUNT_RESUME);
}

static long pfcount_open(const char *path, long flags)
{
    return pfcount_syscall(SYS_openat, (long)PFCOUNT_AT_FDCWD, path, flags | PFCOUNT_O_CLOEXEC);
}

static uint64_t pfcount_number(const char *digits, unsigned base)
{
    uint64_t number = 0;
    for (; (*digits >= '0' && *digits <= '9') || (*digits >= 'a' && *digits <= 'f'); digits++)
        number = number * base + (uint64_t)(*digits <= '9' ? *digits - '0' : *digits - 'a' + 10);
    return number;
}

/* A library may share no symbol with the program, but they share their mappings. */
static struct pfcount_process *pfcount_find_process(void)
{
    char text[1024] = "", line[256] = "";
    long fd = pfcount_open("/proc/self/maps", 0), got, i;
    uint64_t address = 0, length = 0;
    while (fd >= 0 && (got = pfcount_syscall(SYS_read, fd, text, sizeof text)) > 0) {
        for (i = 0; i < got; i++) {
            line[length] = text[i];
            length += length < sizeof line - 1;
            if (text[i] != '\n')
                continue;
            line[length] = '\0';
            length = 0;
            if (__builtin_strstr(line, " rw-p ") &&
                __builtin_strstr(line, "/memfd:" PFCOUNT_BOOK_NAME " "))
                address = pfcount_number(line, 16);
        }
    }
    pfcount_syscall(SYS_close, fd);
    return (struct pfcount_process *)address;
}

static struct pfcount_process *pfcount_open_book(long fd)
{
    struct pfcount_cover cover = {0, 0, 0, 0, 0, 0, 0};
    struct pfcount_process *process = (struct pfcount_process *)0;
    struct pfcount_cover *book;
    uint64_t *generation;
    pfcount_syscall(SYS_pread64, fd, &cover, sizeof cover, 0L);
    if (cover.magic != PFCOUNT_MAGIC)
        return process;
    book = (struct pfcount_cover *)pfcount_map(cover.end, PFCOUNT_MAP_SHARED, fd, 0);
    generation = (uint64_t *)pfcount_map_fresh(sizeof *generation);
    if (book && generation &&
        pfcount_syscall(SYS_madvise, generation, 1L, (long)PFCOUNT_MADV_WIPEONFORK) == 0)
        process = (struct pfcount_process *)pfcount_map(PFCOUNT_TAIL_SIZE, PFCOUNT_MAP_PRIVATE, fd,
                                                        cover.end);
    if (!process) {
        cover.flaws = PFCOUNT_FULL;
        pfcount_syscall(SYS_pwrite64, fd, &cover.flaws, sizeof cover.flaws,
                        __builtin_offsetof(struct pfcount_cover, flaws));
        return process;
    }
    process->book = book;
    process->cover = cover;
    process->generation = generation;
    return process;
}

/* The variable is a path in /proc, which ends in the number of a descriptor that may be ours too.
 */
__attribute__((constructor(101))) static void pfcount_start(void)
{
    const char *path = pfcount_getenv(PFCOUNT_VARIABLE);
    const char *slash = path ? __builtin_strrchr(path, '/') : path;
    int given_errno = errno;
    struct pfcount_process *process;
    if (!slash || pfcount_process_1)
        return;
    process = pfcount_find_process();
    if (!process)
        process = pfcount_open_book((long)pfcount_number(slash + 1, 10));
    if (!process) {
        long fd = pfcount_open(path, PFCOUNT_O_RDWR);
        process = pfcount_open_book(fd);
        pfcount_syscall(SYS_close, fd);
    }
    pfcount_process_1 = process;
    if (process)
        pfcount_atfork((void (*)(void))0, (void (*)(void))0, pfcount_after_fork);
    errno = given_errno;
}

#ifdef __cplusplus
}

namespace
{

struct pfcount_scope {
    const char *name;

    __attribute__((always_inline)) ~pfcount_scope()
    {
        PFCOUNT_END(name);
    }
};

} // namespace

#define PFCOUNT_JOIN(a, b) a##b
#define PFCOUNT_SCOPE_AT(text, number)                                                             \
    pfcount_scope PFCOUNT_JOIN(pfcount_scope_, number) = {""};                                     \
    PFCOUNT_UNCOUNTED(PFCOUNT_JOIN(pfcount_scope_, number).name = pfcount_mark(text, 1))
#define PFCOUNT_SCOPE(name) PFCOUNT_SCOPE_AT(name, __COUNTER__)
#endif

#endif
#endif
