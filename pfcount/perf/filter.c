#include "pfcount/perf/filter.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/ioctl.h>

#include "base/text.h"
#include "libevents/tracefs.h"

bool filter_apply(const struct event *event, int fd, struct error *error)
{
    const char *filter = event->spec ? event->spec->filter : NULL;
    if (!filter || ioctl(fd, PERF_EVENT_IOC_SET_FILTER, filter) == 0)
        return true;
    int cause = errno;
    error_set(error, "the kernel refuses the filter '%s' for %s: %s", filter, event->name,
              strerror(cause));
    if (cause != EINVAL)
        return false;
    struct arena scratch = {0};
    error_remedy(error, "write it like 'FIELD == 1 && FIELD ~ \"a*\"'; the fields are %s",
                 strings_join(&scratch, tracefs_fields(&scratch, event->canonical), ", "));
    arena_release(&scratch);
    return false;
}

/* The kernel takes a system call's pointer for one to its own memory, and then nothing matches. */
static bool misreads_string(struct arena *arena, const struct event *event)
{
    const char *filter = event->spec->filter;
    struct strings words = strings_split(arena, filter, " \t()!&|=~");
    struct strings strings = tracefs_string_fields(arena, event->canonical);
    for (size_t i = 0; text_begins(event->canonical, "syscalls:") && i < words.count; i++)
        if (strings_find(strings, words.items[i]))
            return true;
    return false;
}

bool filter_try(struct arena *arena, const struct event *event, int fd, struct error *error)
{
    if (!event->spec->filter)
        return true;
    if (event->kind != EVENT_TRACEPOINT) {
        error_set(error, "--filter follows %s, which is not a tracepoint", event->name);
        return error_remedy(error, "put it right after the -e that ends with the tracepoint");
    }
    if (!filter_apply(event, fd, error))
        return false;
    if (!misreads_string(arena, event))
        return true;
    error_set(error, "the filter '%s' would never match a string that a program passes",
              event->spec->filter);
    return error_remedy(error, "add .ustring to the field's name, which needs Linux 5.17");
}
