#include "pfcount/source/live/exec_watch.h"

#include <unistd.h>

#include "pfcount/measure/outcome.h"
#include "pfcount/perf/perf.h"

const char *privileged_exec_found(struct notes *notes, const char *name)
{
    notes_add(notes,
              "%.*s is setuid, has capabilities or cannot be read, so the kernel stopped the "
              "counters at its exec; run pfcount with the same privileges",
              TASK_NAME_SIZE, name);
    return PRIVILEGED_EXEC_REASON;
}

bool exec_watch_open(struct exec_watch *watch, pid_t task)
{
    struct perf_event_attr attr = perf_attr(&dummy_event, dummy_event.encodings);
    attr.comm = attr.mmap = attr.task = attr.write_backward = 1;
    int fd = perf_open_raising(&attr, task, -1, -1);
    if (fd < 0)
        return false;
    ring_map_latest(&watch->ring, fd);
    close(fd);
    return watch->ring.header != NULL;
}

const char *exec_watch_finding(const struct exec_watch *watch, struct notes *notes)
{
    struct perf_event_header last;
    struct {
        struct perf_event_header header;
        uint32_t pid, tid;
        char name[TASK_NAME_SIZE];
    } before;
    if (!ring_latest(&watch->ring, 0, &last, sizeof last) || last.type != PERF_RECORD_EXIT ||
        !ring_latest(&watch->ring, last.size, &before, sizeof before) ||
        before.header.type != PERF_RECORD_COMM ||
        !(before.header.misc & PERF_RECORD_MISC_COMM_EXEC))
        return NULL;
    return privileged_exec_found(notes, before.name);
}

void exec_watch_close(struct exec_watch *watch)
{
    ring_unmap(&watch->ring);
}
