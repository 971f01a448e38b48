/* Boards that are written here, as the tool or a wayward command would write them. */
#include <unistd.h>

#include "pfcount/source/valgrind/own/audit.h"
#include "pfcount/source/valgrind/own/code_table.h"
#include "test/unit/unit.h"

static struct job job;
static struct simulation simulation;
static struct desk desk;
static struct board_commons *commons;

/* Its one process has run 100 instructions, which are the first of two columns. */
static void open_board(void)
{
    static unsigned instructions = COST(IR);
    static struct program_choice programs;
    static struct notes notes;
    static struct source source;
    notes.arena = arena;
    source = (struct source){.arena = arena,
                             .job = &job,
                             .atlas = atlas_new(arena),
                             .programs = &programs,
                             .notes = &notes,
                             .state = &simulation};
    simulation.costs_of = &instructions;
    simulation.event_count = 1;
    simulation.costs = COST(IR) | COST(CALLS);
    simulation.landmarks = landmarks_make(arena, &job.scope.triggers, &(struct events){0}, &notes);
    desk = desk_new(&source, arena);
    ck_assert(desk_open(&desk, &error));
    commons = desk.board.commons;
    commons->task_count = commons->process_count = 1;
    commons->tasks[0] =
        (struct board_task){.pid = 7, .tid = 7, .sums = {simulation.by_function ? 0 : 100}};
}

static struct batch read_board(void)
{
    struct bill bill = {.arena = arena};
    struct batch batch = {.arena = arena};
    ck_assert(
        audit_board(&desk, &(struct book){0}, &(struct outcome){.exit_status = 1}, &bill, &error));
    bill_read(&bill, &simulation, &batch);
    return batch;
}

/* `reason` is NULL for a count that has no mark. */
static void assert_first(uint64_t count, const char *reason)
{
    const struct reading *first = read_board().readings;
    ck_assert_uint_eq(first->count.raw, count);
    ck_assert_int_eq(first->quality, reason ? QUALITY_PARTIAL : QUALITY_SIMULATED);
    if (reason)
        assert_contains(first->reason, reason);
}

/* Where huge pages are forced, each that is touched takes 2 MiB. */
static void assert_still_sparse(void)
{
    struct stat board;
    ck_assert(fstat(desk.board.fd, &board) == 0);
    ck_assert_int_lt(board.st_blocks * 512, 32 << 20);
}

static void write_function(uint32_t process, size_t function, uint64_t instructions)
{
    uint64_t place = board_slate_offset(desk.board.slate_size, process) +
                     offsetof(struct board_slate, functions) + function * 2 * sizeof(uint64_t);
    ck_assert(pwrite(desk.board.fd, &instructions, sizeof instructions, (off_t)place) > 0);
}

static struct code_range *add_functions(size_t count)
{
    struct code_range *ranges = ARENA_NEW(arena, struct code_range, count);
    for (size_t i = 0; i < count; i++)
        *ARENA_PUSH(arena, desk.functions, desk.function_count) =
            (struct desk_function){"mangled", "file", &ranges[i]};
    return ranges;
}

UNIT_TEST(a_board_is_marked_only_past_its_limit_of_tasks)
{
    open_board();
    commons->tasks[1048575] = (struct board_task){.pid = 8, .tid = 8, .sums = {20}};
    commons->task_count = commons->process_count = 1048576;
    assert_first(120, NULL);
    commons->task_count = 1048577;
    assert_first(120, "too many tasks");
    commons->task_count = 1;
    commons->process_count = UINT32_MAX;
    assert_first(100, "too many tasks");
    commons->process_count = 1;
    commons->is_full = 1;
    assert_first(100, "too many tasks");
    assert_still_sparse();
}

UNIT_TEST(a_file_is_refused_past_the_limit_of_the_library)
{
    open_board();
    commons->library_used = (512 << 20) - sizeof(struct code_table);
    ck_assert_uint_eq(code_table_post(&desk, "/dev/null"), (512 << 20) - sizeof(struct code_table));
    assert_first(100, NULL);
    ck_assert_uint_eq(code_table_post(&desk, "/dev/null"), ANSWER_NONE);
    commons->library_used = UINT32_MAX - 7;
    ck_assert_uint_eq(code_table_post(&desk, "/dev/null"), ANSWER_NONE);
    assert_first(100, "too many functions");
}

UNIT_TEST(a_file_is_refused_past_the_limit_of_functions)
{
    open_board();
    desk.function_count = 4194304;
    ck_assert_uint_eq(code_table_post(&desk, "/dev/null"), ANSWER_NONE);
    assert_first(100, "too many functions");
}

UNIT_TEST(a_task_that_cannot_be_is_left_out_and_marked)
{
    open_board();
    commons->task_count = 2;
    commons->tasks[1] = (struct board_task){.pid = 8, .process = 1048576, .sums = {20}};
    assert_first(100, "wrote over");
    commons->tasks[1] = (struct board_task){.pid = UINT32_MAX, .sums = {20}};
    assert_first(100, "wrote over");
}

UNIT_TEST(the_last_place_of_the_library_holds_a_call_and_a_loop_is_marked)
{
    static const char *functions[] = {"first", "second"};
    job.scope.triggers.functions = (struct strings){functions, 2};
    open_board();
    uint32_t place = (512 << 20) - sizeof(struct board_call) - 4 * sizeof(uint64_t);
    struct board_call *call = (void *)(commons->library + place);
    commons->tasks[0].last_call = place;
    call->columns[0] = 30;
    assert_first(30, NULL);
    call->earlier = place;
    assert_first(30, "wrote over");
    call->earlier = 0;
    call->window = 2;
    assert_first(0, "wrote over");
}

UNIT_TEST(functions_are_summed_across_the_holes)
{
    simulation.by_function = true;
    open_board();
    add_functions(999);
    commons->process_count = 1048575;
    write_function(0, 0, 1);
    write_function(0, 255, 20);
    write_function(0, 256, 300);
    write_function(5, 999, 4000);
    write_function(1048574, 999, 50000);
    /* Neither that function nor that process exists. */
    write_function(5, 1000, 600000);
    write_function(1048575, 0, 7000000);
    assert_first(54321, NULL);
    ck_assert_uint_eq(read_board().readings[1].count.raw, 54000);
    assert_still_sparse();
}

UNIT_TEST(names_cannot_take_more_memory_than_the_library_has)
{
    simulation.by_function = true;
    open_board();
    struct code_range *ranges = add_functions(1000);
    uint32_t place = board_reserve(commons, 100000);
    memset(commons->library + place, 'x', 99999);
    for (uint32_t i = 0; i < 1000; i++) {
        ranges[i].demangled_name = place + i;
        write_function(0, 1 + i, 1);
    }
    assert_first(1000, "wrote over");
    const struct numbering *texts = &desk.source->atlas->texts;
    size_t bytes = 0;
    for (size_t i = 0; i < texts->count; i++)
        bytes += texts->keys[i].size;
    ck_assert_uint_lt(bytes, 300000);
}
