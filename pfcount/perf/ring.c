#include "pfcount/perf/ring.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

static size_t page_size(void)
{
    return (size_t)getpagesize();
}

bool ring_map(struct ring *ring, int fd, size_t pages, struct error *error)
{
    for (*ring = (struct ring){0}; pages > 0; pages /= 2) {
        ring->size = pages * page_size();
        void *memory =
            mmap(NULL, page_size() + ring->size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
        if (memory != MAP_FAILED) {
            ring->header = memory;
            return true;
        }
    }
    error_set(error, "cannot map a ring buffer: %s", strerror(errno));
    return error_remedy(error, "count fewer events, or raise the locked memory with ulimit -l");
}

static void copy_out(const struct ring *ring, uint64_t position, void *to, size_t size)
{
    const char *data = (const char *)ring->header + page_size();
    size_t offset = position % ring->size;
    size_t before_end = MIN(size, ring->size - offset);
    memcpy(to, data + offset, before_end);
    memcpy((char *)to + before_end, data, size - before_end);
}

bool ring_next(struct ring *ring, void *record, size_t size)
{
    uint64_t head = __atomic_load_n(&ring->header->data_head, __ATOMIC_ACQUIRE);
    uint64_t tail = ring->header->data_tail;
    if (head == tail)
        return false;
    struct perf_event_header header;
    copy_out(ring, tail, &header, sizeof header);
    copy_out(ring, tail, record, MIN(size, header.size));
    /* The kernel reports a loss only with the next record that fits, which may never come. */
    size_t room_needed = MIN(RING_LARGEST_RECORD, ring->size / 8);
    ring->overflowed |= header.type == PERF_RECORD_LOST || head - tail + room_needed > ring->size;
    __atomic_store_n(&ring->header->data_tail, tail + header.size, __ATOMIC_RELEASE);
    return true;
}

void ring_map_latest(struct ring *ring, int fd)
{
    void *memory = mmap(NULL, 2 * page_size(), PROT_READ, MAP_SHARED, fd, 0);
    *ring = (struct ring){memory == MAP_FAILED ? NULL : memory, page_size(), false};
}

bool ring_latest(const struct ring *ring, size_t age, void *record, size_t size)
{
    uint64_t head = ring->header ? __atomic_load_n(&ring->header->data_head, __ATOMIC_ACQUIRE) : 0;
    if (age >= -head)
        return false;
    copy_out(ring, head + age, record, size);
    return true;
}

void ring_unmap(struct ring *ring)
{
    if (ring->header)
        munmap(ring->header, page_size() + ring->size);
    ring->header = NULL;
}
