#include "pfcount/source/book.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/limits.h"

enum {
    PATH_LENGTH = sizeof "/proc/4194304/fd/1048576" - 1
};

static size_t first_record(const struct book *book)
{
    return sizeof *book->cover + book->order_count * sizeof *book->orders;
}

bool book_open(struct book *book, size_t order_count, uint32_t flags, struct error *error)
{
    int fd = memfd_create(PFCOUNT_BOOK_NAME, MFD_ALLOW_SEALING);
    void *memory = MAP_FAILED;
    /* A command that shrank it would kill pfcount with SIGBUS. */
    if (fd >= 0 && ftruncate(fd, MAX_BOOK_BYTES + PFCOUNT_TAIL_SIZE) == 0 &&
        fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0)
        memory = mmap(NULL, MAX_BOOK_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (memory == MAP_FAILED) {
        error_set(error, "cannot share memory with the markers: %s", strerror(errno));
        if (fd >= 0)
            close(fd);
        return error_remedy(error, "ulimit -f and -v must allow a sparse file of %d MiB",
                            (MAX_BOOK_BYTES >> 20) + 1);
    }
    *book = (struct book){memory, (void *)((struct pfcount_cover *)memory + 1), order_count, fd};
    *book->cover = (struct pfcount_cover){PFCOUNT_MAGIC, MAX_BOOK_BYTES, first_record(book),
                                          (uint32_t)order_count, .flags = flags};
    return true;
}

void book_close(struct book *book)
{
    if (!book->cover)
        return;
    munmap(book->cover, MAX_BOOK_BYTES);
    close(book->fd);
    *book = (struct book){0};
}

/* The path has one length, so that it does not move the stack from run to run. */
char **book_environment(const struct book *book, struct arena *arena, char *const *environment)
{
    struct strings variables = {0};
    for (; *environment; environment++)
        if (strncmp(*environment, PFCOUNT_VARIABLE "=", sizeof PFCOUNT_VARIABLE) != 0)
            strings_add(arena, &variables, *environment);
    const char *path = arena_printf(arena, "/proc/%d/fd/%d", getpid(), book->fd);
    strings_printf(arena, &variables, PFCOUNT_VARIABLE "=%.*s%s",
                   (int)(PATH_LENGTH - MIN(strlen(path), PATH_LENGTH)), "////////////////", path);
    strings_add(arena, &variables, NULL);
    return (char **)variables.items;
}

struct book_reader {
    const struct book *book;
    struct arena *arena;
    const struct source *source;
    struct pfcount_cover cover;
    struct numbering points;
    struct region_sums sums;
};

static const char *flaw_of(const struct book_reader *reader, uint32_t flaws)
{
    struct notes *notes = reader->source->notes;
    if (flaws & PFCOUNT_UNOPENED) {
        int cause = reader->cover.open_errno;
        notes_add(notes, "a thread could not open its counters: %s%s", strerror(cause),
                  cause == EMFILE ? "; raise the limit with ulimit -n" : "");
        return "a thread had no counters";
    }
    if (flaws & PFCOUNT_FULL) {
        notes_add(notes, "the markers could not map memory, or filled their %d MiB",
                  MAX_BOOK_BYTES >> 20);
        return "the markers had no room";
    }
    if (flaws & PFCOUNT_LOST) {
        notes_add(notes, "a marker could not read its counters: the program closed them, or a "
                         "signal handler's marker interrupted another");
        return "a reading was lost";
    }
    return flaws & PFCOUNT_UNBEGUN ? UNBEGUN_REASON : NULL;
}

static struct region_sum *sum_for(struct book_reader *reader, const struct pfcount_record *record)
{
    const struct source *source = reader->source;
    struct point point = {0};
    point.at[AXIS_REGION] = atlas_add(source->atlas, *record->name ? record->name : "(no name)");
    if (source->job->by_task)
        point.at[AXIS_TASK] = source_task(source, record->task, record->pid, record->tid);
    size_t number = numbering_add(&reader->points, KEY_OF(point));
    if (number == reader->sums.count)
        *ARENA_PUSH(reader->arena, reader->sums.items, reader->sums.count) = (struct region_sum){
            point, .counts = ARENA_NEW(reader->arena, struct count, reader->book->order_count)};
    return &reader->sums.items[number];
}

static void add_record(struct book_reader *reader, const struct pfcount_record *shared)
{
    struct pfcount_record record = *shared;
    if (record.pid <= 0)
        return;
    record.name[sizeof record.name - 1] = record.task[sizeof record.task - 1] = '\0';
    record.tid = MAX(record.tid, 0);
    struct region_sum *sum = sum_for(reader, &record);
    const struct pfcount_count *counts = (const void *)(shared + 1);
    for (size_t i = 0; i < reader->book->order_count; i++)
        count_add(&sum->counts[i],
                  (struct count){counts[i].raw, counts[i].enabled, counts[i].running});
    sum->calls += record.calls;
    const char *flaw = flaw_of(reader, record.flaws | reader->cover.flaws);
    if (flaw || (record.unended && !sum->flaw))
        sum->flaw = flaw ? flaw : UNENDED_REASON;
    if (record.flaws & PFCOUNT_CUT_NAME)
        sum->doubt = "its name was cut short, and may stand for several";
}

struct region_sums book_read(const struct book *book, struct arena *arena,
                             const struct source *source)
{
    struct book_reader reader = {book, arena, source, *book->cover, .points.arena = arena};
    size_t size = sizeof(struct pfcount_record) + book->order_count * sizeof(struct pfcount_count);
    size_t end = MIN(reader.cover.used, MAX_BOOK_BYTES);
    for (size_t place = first_record(book); place + size <= end; place += size)
        add_record(&reader, (const void *)((const char *)book->cover + place));
    bool is_whole = reader.cover.magic == PFCOUNT_MAGIC && reader.cover.end == MAX_BOOK_BYTES &&
                    reader.cover.order_count == book->order_count &&
                    reader.cover.used >= first_record(book) &&
                    (reader.cover.used - first_record(book)) % size == 0;
    for (size_t i = 0; !is_whole && i < reader.sums.count; i++)
        reader.sums.items[i].flaw = "the command wrote over the markers' memory";
    if (reader.sums.count == 0 && !flaw_of(&reader, reader.cover.flaws))
        notes_add(source->notes,
                  "no marker ran: the program needs PFCOUNT_BEGIN from pfcount.h, without "
                  "PFCOUNT_DISABLE, and " PFCOUNT_VARIABLE " must reach its environment");
    return reader.sums;
}
