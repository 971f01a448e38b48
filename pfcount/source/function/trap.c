#include "pfcount/source/function/trap.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/hw_breakpoint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "pfcount/source/live/diagnosis.h"
#include "pfcount/source/live/perf.h"

/* A sample is a header, the ABI, and then the registers. */
enum {
    SAMPLE_REGISTERS_AT = 2,
    MAX_SAMPLE_WORDS = SAMPLE_REGISTERS_AT + sizeof(struct hit) / sizeof(uint64_t),
};

static size_t ring_bytes(void)
{
    return 2 * (size_t)getpagesize();
}

static struct perf_event_attr trap_attr(struct spot spot)
{
    return (struct perf_event_attr){
        .type = PERF_TYPE_BREAKPOINT,
        .size = sizeof(struct perf_event_attr),
        .bp_type = spot.is_data ? HW_BREAKPOINT_RW : HW_BREAKPOINT_X,
        .bp_addr = spot.address,
        .bp_len = sizeof(long),
        .sample_period = 1,
        .sample_type = PERF_SAMPLE_REGS_USER,
        .sample_regs_user = machine_sampled_registers(),
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
}

static bool explain_refusal(pid_t task, struct error *error)
{
    struct encoding encoding = {.type = PERF_TYPE_BREAKPOINT, .breakpoint_type = HW_BREAKPOINT_X};
    struct event event = {.name = "a breakpoint",
                          .kind = EVENT_BREAKPOINT,
                          .encodings = &encoding,
                          .encoding_count = 1,
                          .levels = LEVEL_USER};
    diagnose_open(&event, task, errno, error);
    return error_context(error, "cannot set a trap");
}

static bool stop_task_on_hit(int fd, pid_t task)
{
    struct f_owner_ex owner = {F_OWNER_TID, task};
    return fcntl(fd, F_SETOWN_EX, &owner) == 0 && fcntl(fd, F_SETSIG, SIGSTOP) == 0 &&
           fcntl(fd, F_SETFL, O_ASYNC) == 0;
}

/* It starts disabled, for the task may be running. */
static bool trap_open(struct trap *trap, pid_t task, struct spot spot, struct error *error)
{
    struct perf_event_attr attr = trap_attr(spot);
    attr.disabled = 1;
    int fd = perf_open(&attr, task, -1, -1);
    if (fd < 0)
        return explain_refusal(task, error);
    void *ring = MAP_FAILED;
    if (stop_task_on_hit(fd, task))
        ring = mmap(NULL, ring_bytes(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (ring == MAP_FAILED) {
        error_set(error, "cannot map a trap's buffer: %s", strerror(errno));
        close(fd);
        return error_remedy(error, "each thread needs locked memory for it, so raise ulimit -l");
    }
    *trap = (struct trap){.ring = ring, .fd = fd};
    return true;
}

bool trap_arm(struct trap *trap, pid_t task, struct spot spot, struct error *error)
{
    if (trap->armed && trap->spot.address == spot.address && trap->spot.is_data == spot.is_data)
        return true;
    if (!trap->ring && !trap_open(trap, task, spot, error))
        return false;
    struct perf_event_attr attr = trap_attr(spot);
    if (ioctl(trap->fd, PERF_EVENT_IOC_MODIFY_ATTRIBUTES, &attr) != 0)
        return explain_refusal(task, error);
    trap->spot = spot;
    trap->armed = true;
    return true;
}

void trap_disarm(struct trap *trap)
{
    if (trap->armed)
        ioctl(trap->fd, PERF_EVENT_IOC_DISABLE, 0);
    trap->armed = false;
}

void trap_close(struct trap *trap)
{
    if (trap->ring) {
        munmap(trap->ring, ring_bytes());
        close(trap->fd);
    }
    *trap = (struct trap){0};
}

static struct hit read_hit(const struct perf_event_mmap_page *ring, uint64_t position)
{
    const char *data = (const char *)ring + ring->data_offset;
    uint64_t words[MAX_SAMPLE_WORDS];
    for (size_t i = 0; i < MAX_SAMPLE_WORDS; i++, position += sizeof *words)
        memcpy(&words[i], data + position % ring->data_size, sizeof *words);
    return machine_hit(words + SAMPLE_REGISTERS_AT);
}

size_t trap_take_hits(struct trap *trap, struct hit *first)
{
    struct perf_event_mmap_page *ring = trap->ring;
    if (!ring)
        return 0;
    uint64_t head = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);
    size_t count = 0;
    for (uint64_t tail = ring->data_tail; tail < head;) {
        struct perf_event_header header;
        memcpy(&header, (char *)ring + ring->data_offset + tail % ring->data_size, sizeof header);
        if (header.type == PERF_RECORD_SAMPLE && count++ == 0)
            *first = read_hit(ring, tail);
        tail += header.size;
    }
    __atomic_store_n(&ring->data_tail, head, __ATOMIC_RELEASE);
    return count;
}

bool trap_sent(const siginfo_t *signal)
{
    return signal->si_signo == SIGSTOP && signal->si_code >= POLL_IN && signal->si_code <= POLL_HUP;
}
