/* The input is the commands of --control, between each two of which one event happens. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "pfcount/source/control/phases.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void count_one(void *events, struct phases *phases)
{
    ++*(uint64_t *)events;
    phases_add(phases, &(struct batch){NULL, &(struct reading){.count.raw = 1}, 1});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct notes notes = {.arena = &arena};
    struct channel channel;
    struct error error;
    struct job job = {.scope.starts_disabled = size % 2};
    struct measure calls = {.index = 1};
    struct source source = {.job = &job,
                            .atlas = atlas_new(&arena),
                            .control = &channel,
                            .notes = &notes,
                            .calls = &calls};
    int fd = memfd_create("commands", 0);
    if (!file_write_all(fd, data, size) || lseek(fd, 0, SEEK_SET) != 0 ||
        !channel_open(&channel, arena_printf(&arena, "fd:%d", fd), &error))
        abort();
    uint64_t events = 0;
    struct phases *phases = phases_new(&arena, &source, count_one, &events);
    struct batch batch = {.arena = &arena};
    phases_serve(phases, true);
    phases_read_run(phases, &batch);
    for (size_t i = 0; i < batch.count; i++)
        if (batch.readings[i].count.raw > events)
            abort();
    channel_close(&channel);
    close(fd);
    arena_release(&arena);
    return 0;
}
