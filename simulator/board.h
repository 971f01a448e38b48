/*
 * The board: the shared file in which the simulated processes keep their counts, for pfcount to
 * read. Nothing is written at an exit, so a kill loses nothing. The file is sparse. It holds the
 * commons, which every process maps, and then a slate of counters for each process.
 *
 * This header is all that pfcount and the tool share. Change BOARD_VERSION, which is a part of the
 * tool's name, with the layout.
 */
#pragma once

#include <stdint.h>

#define BOARD_VERSION "1"

/* The first of these go by Valgrind's names. */
enum cost {
    COST_IR,
    COST_I1MR,
    COST_ILMR,
    COST_DR,
    COST_D1MR,
    COST_DLMR,
    COST_DW,
    COST_D1MW,
    COST_DLMW,
    COST_BC,
    COST_BCM,
    COST_BI,
    COST_BIM,
    COST_CALLS,     /* Outermost calls of the counted function, or passes of the start. */
    COST_FIRST_HIT, /* Of the first mem:SYMBOL:x. */
    COST_COUNT = 30,
};
#define COST(name) (1U << COST_##name)

/* Only the costs that are wanted have a column. */
static inline unsigned cost_column(uint32_t costs, unsigned cost)
{
    unsigned column = 0;
    for (unsigned i = 0; i < cost; i++)
        column += costs >> i & 1;
    return column;
}

enum {
    MARK_START,
    MARK_STOP,
    MARK_FIRST_HIT,
    MARK_FIRST_WINDOW = 32, /* The entries of the counted functions. */

    BOARD_MOST_TASKS = 1 << 20,
    BOARD_MOST_FUNCTIONS = 1 << 22,
    BOARD_LIBRARY_BYTES = 1 << 29,
    BOARD_PAGE = 1 << 16, /* The largest of any architecture. */
    BOARD_NAME_SIZE = 16,
    BOARD_PATH_SIZE = 3584,
};

enum window_kind {
    WINDOW_NONE,
    WINDOW_FUNCTION,
    WINDOW_FROM_START, /* And to the stop, if there is one. */
    WINDOW_TO_STOP,
};

/* What the tool could not do for a task. */
enum mishap {
    MISHAP_UNKNOWN_INSTRUCTION = 1 << 0,
    MISHAP_FOREIGN_PROGRAM = 1 << 1,
    MISHAP_PRIVILEGED_PROGRAM = 1 << 2,
    MISHAP_EXEC_UNFINISHED = 1 << 3,
    MISHAP_LOST_RETURN = 1 << 4,
    MISHAP_FILE_LIMIT = 1 << 5,
    MISHAP_UNWOUND = 1 << 6, /* A call was left by what looked like a longjmp. */
};

/*
 * While it runs, a task's counts are its process's less `offsets`; otherwise they are `sums`. One
 * store switches between the two, so they are right at any moment.
 */
struct board_task {
    uint32_t pid, tid;
    uint32_t process;
    uint32_t is_running;
    uint32_t mishaps;
    uint32_t is_thread;  /* Rather than the first task of its process. */
    uint32_t phase;      /* These three are the tool's own, kept here to last through an exec. */
    uint32_t file_limit; /* pfcount sets the first task's. */
    uint32_t is_left_out, was_counted;
    uint32_t last_call; /* In the library, or 0. */
    uint64_t chance;
    char name[BOARD_NAME_SIZE];
    uint64_t sums[COST_COUNT], offsets[COST_COUNT];
};

/* A task's calls of one counted function. It works as a task does, on the task's counts. */
struct board_call {
    uint32_t task, window;
    uint32_t earlier; /* The task's call before it in the library, or 0. */
    uint32_t is_open;
    uint32_t is_adopted; /* The function started the task, which counts for all its life. */
    uint32_t has_escapes;
    uint64_t calls;
    uint64_t columns[]; /* The sums, and then the offsets. */
};

/* Offsets are in the file. */
struct code_range {
    uint64_t offset, size;
    uint32_t name, demangled_name; /* In the library. The tool sets the second, where it differs. */
};

struct code_mark {
    uint64_t offset;
    uint32_t mark;
    uint32_t yields; /* In a library: to the same mark in the program. */
};

/* What pfcount knows of one file. The marks and then the ranges, each in order, follow it. */
struct code_table {
    uint32_t mark_count, range_count;
    uint64_t first_function; /* For code in no range. The ranges' numbers follow. */
};

struct board_commons {
    /* Set by pfcount. */
    uint32_t costs;
    uint32_t window, repeats_window, counts_children;
    uint32_t picks_programs, has_markers;
    uint64_t control_device, control_inode; /* Of the pipe of --control; or 0. */
    uint32_t by_function, has_marks, is_reproducible;
    uint64_t slate_size;

    uint32_t task_count, process_count, library_used;
    uint32_t is_full;
    uint32_t marks_reached;
    _Alignas(64) struct board_task tasks[BOARD_MOST_TASKS];
    char library[BOARD_LIBRARY_BYTES];
};

/* A place in the library, or 0 if there is no room. */
static inline uint32_t board_reserve(struct board_commons *board, uint64_t bytes)
{
    const uint64_t word = sizeof(uint64_t);
    uint64_t size = (bytes + word - 1) / word * word;
    if (board->library_used + size > BOARD_LIBRARY_BYTES)
        return 0;
    uint32_t place = __atomic_fetch_add(&board->library_used, (uint32_t)size, __ATOMIC_RELAXED);
    return place + size <= BOARD_LIBRARY_BYTES && place % word == 0 ? place : 0;
}

enum question {
    QUESTION_FILE,    /* The answer is its table's place in the library. */
    QUESTION_PROGRAM, /* Is it counted? */
    QUESTION_CONTROL, /* Answered once the commands that were written are obeyed. */
};

enum {
    ANSWER_PENDING,
    ANSWER_NONE,
    ANSWER_YES,
};

/* To ask, a process fills in the question and the path, and sends its own number to pfcount. */
struct board_slate {
    uint64_t counts[COST_COUNT];
    uint32_t question;
    uint32_t answer; /* A futex. */
    char path[BOARD_PATH_SIZE];
    /* With by_function, the counts are here instead: a row for each. Row 0 is code in no file. */
    _Alignas(4096) uint64_t functions[];
};

static inline uint64_t board_slate_offset(uint64_t slate_size, uint32_t process)
{
    return (sizeof(struct board_commons) / BOARD_PAGE + 1) * BOARD_PAGE + slate_size * process;
}

/* The descriptors that the tool inherits, as the options that name them. */
#define BOARD_OPTION "--board-fd="
#define DESK_OPTION "--desk-fd="
#define LOG_OPTION "--log-fd="
/* The task that goes on after an exec, or 0; and what the program is to see as argv[0]. */
#define RESUME_OPTION "--resume="
#define ARGV0_OPTION "--argv0="
#define STACK_OPTION "--main-stacksize="

/* Valgrind sets the whole stack aside at the start. */
static inline uint64_t board_stack_size(uint64_t limit)
{
    const uint64_t least = 1 << 20;
    const uint64_t most = UINT64_C(4) << 30;
    return limit < least ? least : limit < most ? limit : most;
}
