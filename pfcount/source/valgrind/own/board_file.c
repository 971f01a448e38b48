#include "pfcount/source/valgrind/own/board_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/file.h"

bool board_file_open(struct board_file *file, size_t function_columns)
{
    file->slate_size = BOARD_PAGE + BOARD_MOST_FUNCTIONS * sizeof(uint64_t) * function_columns;
    file->fd = memfd_create("pfcount-board", MFD_ALLOW_SEALING);
    /* A command that shrank it would kill pfcount with SIGBUS. */
    if (file->fd < 0 ||
        ftruncate(file->fd, (off_t)board_slate_offset(file->slate_size, BOARD_MOST_TASKS)) != 0 ||
        fcntl(file->fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0)
        return false;
    void *memory =
        mmap(NULL, sizeof *file->commons, PROT_READ | PROT_WRITE, MAP_SHARED, file->fd, 0);
    file->commons = memory == MAP_FAILED ? NULL : memory;
    return file->commons != NULL;
}

static bool read_words(const struct board_file *file, uint64_t offset, uint64_t *words,
                       size_t count)
{
    return pread(file->fd, words, count * sizeof *words, (off_t)offset) >= 0;
}

bool board_file_read_counts(const struct board_file *file, uint32_t process, uint64_t *counts,
                            size_t count)
{
    return read_words(file, board_slate_offset(file->slate_size, process), counts, count);
}

/* A process has touched only a few pages of its slate. */
bool board_file_sum_functions(const struct board_file *file, uint32_t processes, uint64_t *sums,
                              size_t count)
{
    uint64_t words[512];
    uint64_t first =
        board_slate_offset(file->slate_size, 0) + offsetof(struct board_slate, functions);
    for (uint64_t place = first;;) {
        off_t data = lseek(file->fd, (off_t)place, SEEK_DATA);
        if (data < 0)
            return errno == ENXIO;
        uint64_t process = ((uint64_t)data - first) / file->slate_size;
        uint64_t done = ((uint64_t)data - first) % file->slate_size / sizeof *words;
        if (process >= processes)
            return true;
        size_t length = done < count ? MIN(COUNT_OF(words), count - done) : 0;
        if (!read_words(file, (uint64_t)data, words, length))
            return false;
        for (size_t i = 0; i < length; i++)
            sums[done + i] += words[i];
        place = done + length < count ? (uint64_t)data + sizeof words
                                      : first + (process + 1) * file->slate_size;
    }
}

size_t board_file_next_task(const struct board_file *file, size_t task)
{
    const size_t first = offsetof(struct board_commons, tasks);
    const size_t size = sizeof(struct board_task);
    off_t data = lseek(file->fd, (off_t)(first + task * size), SEEK_DATA);
    if (data < 0)
        return errno == ENXIO ? BOARD_MOST_TASKS : task;
    return MIN(howmany((size_t)data - first, size), BOARD_MOST_TASKS);
}

void board_file_close(struct board_file *file)
{
    if (file->commons)
        munmap(file->commons, sizeof *file->commons);
    file_close(&file->fd);
}
