#include "pfcount/source/valgrind/own/desk.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "pfcount/source/valgrind/conditions.h"
#include "pfcount/source/valgrind/own/code_table.h"

enum {
    QUESTIONS_AT_ONCE = 256
};

size_t desk_window(struct desk *desk, const char *name, const struct landmark *landmark)
{
    size_t known = desk->window_names.count;
    size_t number = numbering_add(&desk->window_names, key_of_text(name));
    if (number == known)
        *ARENA_PUSH(desk->arena, desk->windows, known) = (struct desk_window){name, landmark};
    return number;
}

struct desk desk_new(struct source *source, struct arena *arena)
{
    const struct landmarks *landmarks = &((struct simulation *)source->state)->landmarks;
    struct desk desk = {
        source, arena, {.fd = -1}, -1, -1, .files.arena = arena, .window_names.arena = arena};
    ARENA_PUSH(arena, desk.functions, desk.function_count)->object = "no file";
    for (size_t i = landmarks->first_function; i < landmarks->count; i++)
        if (!landmarks->items[i].is_pattern)
            desk_window(&desk, landmarks->items[i].query.typed, &landmarks->items[i]);
    return desk;
}

static enum window_kind window_of(const struct triggers *triggers)
{
    if (triggers->functions.count > 0)
        return WINDOW_FUNCTION;
    return triggers->start ? WINDOW_FROM_START : triggers->stop ? WINDOW_TO_STOP : WINDOW_NONE;
}

static void post_orders(struct desk *desk)
{
    const struct simulation *simulation = desk->source->state;
    const struct triggers *triggers = &desk->source->job->scope.triggers;
    struct board_commons *commons = desk->board.commons;
    commons->costs = simulation->costs;
    commons->window = window_of(triggers);
    commons->repeats_window = triggers->repeat;
    commons->counts_children = triggers->counts_children;
    commons->picks_programs = scope_picks_programs(&desk->source->job->scope);
    commons->has_markers = desk->source->job->scope.has_markers;
    struct stat pipe;
    if (desk->source->control && fstat(desk->source->control->commands.fd, &pipe) == 0) {
        commons->control_device = pipe.st_dev;
        commons->control_inode = pipe.st_ino;
    }
    commons->by_function = simulation->by_function;
    commons->has_marks = landmarks_any(&simulation->landmarks);
    commons->is_reproducible = desk->source->simulator.is_reproducible;
    commons->slate_size = desk->board.slate_size;
    commons->library_used = sizeof(uint64_t); /* A lower place would be no answer. */
    commons->tasks[0].file_limit = conditions_file_limit();
    memcpy(desk->orders, commons, sizeof desk->orders);
}

bool desk_open(struct desk *desk, struct error *error)
{
    const struct simulation *simulation = desk->source->state;
    size_t columns = simulation->by_function ? cost_column(simulation->costs, COST_COUNT) : 0;
    int ends[2] = {-1, -1};
    bool is_open = board_file_open(&desk->board, columns) &&
                   socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0 &&
                   fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0;
    desk->our_end = ends[0];
    desk->their_end = ends[1];
    desk->questions = (struct pollfd){.fd = ends[0], .events = POLLIN};
    if (!is_open)
        return error_set(error, "cannot share memory with the simulation: %s", strerror(errno));
    post_orders(desk);
    return true;
}

static uint32_t table_for(struct desk *desk, const char *path)
{
    struct stat file = {0};
    stat(path, &file);
    uint64_t identity[] = {file.st_dev, file.st_ino, (uint64_t)file.st_ctim.tv_sec,
                           (uint64_t)file.st_ctim.tv_nsec};
    size_t known = desk->files.count;
    size_t number = numbering_add(&desk->files, file.st_ino ? KEY_OF(identity) : key_of_text(path));
    if (number >= known)
        *ARENA_PUSH(desk->arena, desk->answers, known) =
            code_table_post(desk, arena_strdup(desk->arena, path));
    return desk->answers[number];
}

static uint32_t answer_for(struct desk *desk, uint32_t question, const char *path)
{
    struct phases *phases = ((struct simulation *)desk->source->state)->phases;
    if (question == QUESTION_FILE)
        return table_for(desk, path);
    if (question == QUESTION_PROGRAM)
        return programs_choose(desk->source->programs, path) ? ANSWER_YES : ANSWER_NONE;
    if (phases) {
        phases_hold_sender(phases);
        phases_serve(phases, true);
    }
    return ANSWER_YES;
}

static void answer(struct desk *desk, uint32_t process)
{
    struct board_slate *slate =
        mmap(NULL, sizeof *slate, PROT_READ | PROT_WRITE, MAP_SHARED, desk->board.fd,
             (off_t)board_slate_offset(desk->board.slate_size, process));
    if (slate == MAP_FAILED) {
        /* The tool goes on without an answer once the desk is closed. */
        notes_add(desk->source->notes, "cannot answer the simulation: %s", strerror(errno));
        desk->flaw = "symbols could not be looked up";
        shutdown(desk->our_end, SHUT_RDWR);
        desk->questions.fd = -1;
        return;
    }
    char path[sizeof slate->path + 1] = "";
    memcpy(path, slate->path, sizeof slate->path);
    __atomic_store_n(&slate->answer, answer_for(desk, slate->question, path), __ATOMIC_RELEASE);
    syscall(SYS_futex, &slate->answer, FUTEX_WAKE, 1);
    munmap(slate, sizeof *slate);
}

/* Questions can come for ever, so signals and timers get their turn. */
void desk_serve(struct desk *desk)
{
    uint32_t process = 0;
    for (int turn = 0; turn < QUESTIONS_AT_ONCE && recv(desk->our_end, &process, sizeof process,
                                                        MSG_DONTWAIT) == sizeof process;
         turn++)
        answer(desk, MIN(process, BOARD_MOST_TASKS - 1));
}

void desk_close(struct desk *desk)
{
    board_file_close(&desk->board);
    file_close(&desk->our_end);
    file_close(&desk->their_end);
}
