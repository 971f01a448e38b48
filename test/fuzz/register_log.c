#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "pfcount/source/source.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct error error;
    int fd = memfd_create("log", MFD_CLOEXEC);
    file_write_all(fd, data, size);
    /* The size picks the options, so that every input is a plain log. */
    struct job job = {.input.path = arena_printf(&arena, "/dev/fd/%d", fd),
                      .interval = size & 1 ? 1000000 : 0,
                      .input.assume_wraps = size & 2,
                      .input.counter_width = size & 4 ? 64 : 0};
    struct source source = {.arena = &arena,
                            .job = &job,
                            .model = &power7_model,
                            .notes = &(struct notes){.arena = &arena}};
    if (replay_source.open(&source, &error))
        replay_source.run(&source, NULL, &(struct batch){.arena = &arena}, &(struct outcome){0},
                          &error);
    replay_source.close(&source);
    close(fd);
    arena_release(&arena);
    return 0;
}
