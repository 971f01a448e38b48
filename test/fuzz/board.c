/*
 * The input is a byte that picks the job, and then what a command does to the board. The board is
 * large and sparse, so that is a list of deeds, each followed by the bytes that it writes.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "pfcount/source/valgrind/own/audit.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
    BY_TASK = 1 << 0,
    BY_FUNCTION = 1 << 1,
    FUNCTION_COUNT = 3 << 2,
    HAS_START = 1 << 4,
    PICKS_PROGRAMS = 1 << 5,
    ALL_COSTS = 1 << 6,

    RANGE_COUNT = 8,
    MOST_GROWTH = 64 << 20,
};

enum {
    WRITE_HEAD,
    WRITE_TASK,
    WRITE_LIBRARY,
    WRITE_SLATE,
    ASK,
    DEED_KINDS,
};

struct deed {
    uint8_t kind, length;
    uint16_t offset;
    uint32_t index; /* Of the task or process, or a place in the library. */
};

static struct job job_of(unsigned choice)
{
    static const char *functions[] = {"first", "second", "other*"};
    struct job job = {.by_task = choice & BY_TASK};
    job.scope.triggers.functions = (struct strings){functions, (choice & FUNCTION_COUNT) >> 2};
    job.scope.triggers.start = choice & HAS_START && !(choice & FUNCTION_COUNT) ? "start" : NULL;
    job.scope.exec_pattern = choice & PICKS_PROGRAMS ? "a" : NULL;
    return job;
}

static struct simulation simulation_of(unsigned choice, const struct source *source)
{
    const struct triggers *triggers = &source->job->scope.triggers;
    struct simulation simulation = {
        .costs_of = ARENA_NEW(source->arena, unsigned, 1),
        .event_count = 1,
        .costs = choice & ALL_COSTS ? (1U << COST_COUNT) - 1 : COST(IR) | COST(CALLS),
        .landmarks = landmarks_make(source->arena, triggers, &(struct events){0}, source->notes),
        .by_function = choice & BY_FUNCTION && !(choice & BY_TASK) && !triggers_name_rows(triggers),
    };
    simulation.costs_of[0] = simulation.costs;
    return simulation;
}

/* As code_table_post does, without the time that reading a file takes. */
static void post_functions(struct desk *desk)
{
    struct code_range *ranges =
        (void *)(desk->board.commons->library + desk->board.commons->library_used);
    desk->board.commons->library_used += RANGE_COUNT * sizeof *ranges;
    for (size_t i = 0; i < RANGE_COUNT; i++)
        *ARENA_PUSH(desk->arena, desk->functions, desk->function_count) =
            (struct desk_function){"function", "file", &ranges[i]};
}

/* pfcount opens the file that it is asked about, so the path is kept inside this folder. */
static void ask(struct desk *desk, uint32_t process)
{
    char path[BOARD_PATH_SIZE];
    off_t place =
        (off_t)(board_slate_offset(desk->board.slate_size, MIN(process, BOARD_MOST_TASKS - 1)) +
                offsetof(struct board_slate, path));
    if (pread(desk->board.fd, path, sizeof path, place) != sizeof path)
        abort();
    for (char *slash; (slash = memchr(path, '/', sizeof path));)
        *slash = '_';
    if (pwrite(desk->board.fd, path, sizeof path, place) != sizeof path ||
        send(desk->their_end, &process, sizeof process, 0) != sizeof process)
        abort();
    desk_serve(desk);
}

static uint64_t place_of(const struct desk *desk, struct deed deed)
{
    switch (deed.kind) {
    case WRITE_HEAD:
        return deed.offset % offsetof(struct board_commons, tasks);
    case WRITE_TASK:
        return offsetof(struct board_commons, tasks) +
               deed.index % BOARD_MOST_TASKS * sizeof(struct board_task) + deed.offset;
    case WRITE_LIBRARY:
        return offsetof(struct board_commons, library) + deed.index % BOARD_LIBRARY_BYTES;
    default:
        return board_slate_offset(desk->board.slate_size, deed.index % BOARD_MOST_TASKS) +
               deed.offset % (BOARD_PAGE - UINT8_MAX);
    }
}

static void do_deeds(struct desk *desk, const uint8_t *data, size_t size)
{
    for (struct deed deed; size >= sizeof deed;) {
        memcpy(&deed, data, sizeof deed);
        deed.kind %= DEED_KINDS;
        size_t length = MIN(deed.length, size - sizeof deed);
        if (deed.kind == ASK)
            ask(desk, deed.index);
        else if (pwrite(desk->board.fd, data + sizeof deed, length, (off_t)place_of(desk, deed)) <
                 0)
            abort();
        data += sizeof deed + length;
        size -= sizeof deed + length;
    }
}

static uint64_t memory_of(const struct desk *desk)
{
    struct stat board;
    if (fstat(desk->board.fd, &board) != 0)
        abort();
    return (uint64_t)board.st_blocks * 512;
}

/* libFuzzer's own limit on memory is above the size of the commons. */
static void audit(const struct desk *desk)
{
    const struct source *source = desk->source;
    struct bill so_far = {.arena = source->arena};
    struct bill bill = {.arena = source->arena};
    struct batch batch = {.arena = source->arena};
    struct error error;
    uint64_t written = memory_of(desk);
    audit_so_far(desk, &so_far);
    audit_board(desk, &(struct book){0}, &(struct outcome){0}, &bill, &error);
    bill_read(&bill, source->state, &batch);
    if (batch.count == 0 || memory_of(desk) > 2 * written + MOST_GROWTH)
        abort();
    for (size_t i = 0; i < batch.count; i++) {
        uint32_t task = batch.readings[i].point.at[AXIS_TASK];
        if (task && (atlas_label(source->atlas, task)->pid <= 0 ||
                     atlas_label(source->atlas, task)->tid < 0))
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    struct arena arena = {0};
    struct notes notes = {.arena = &arena};
    struct job job = job_of(data[0]);
    struct program_choice programs = {0};
    struct source source = {.arena = &arena,
                            .job = &job,
                            .atlas = atlas_new(&arena),
                            .programs = &programs,
                            .notes = &notes};
    struct simulation simulation = simulation_of(data[0], &source);
    source.state = &simulation;
    struct desk desk = desk_new(&source, &arena);
    struct error error;
    if (!programs_open(&programs, &arena, &job.scope, &error) || !desk_open(&desk, &error))
        abort();
    post_functions(&desk);
    do_deeds(&desk, data + 1, size - 1);
    audit(&desk);
    desk_close(&desk);
    programs_close(&programs);
    arena_release(&arena);
    return 0;
}
