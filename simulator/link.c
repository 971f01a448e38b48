#include "simulator/link.h"

enum {
    BOARD_FD,
    DESK_FD,
    LOG_FD,
    FD_COUNT,
    NO_SIGPIPE = 0x4000,
    HUNG_UP = 0x10,
};

struct board_commons *commons;
struct board_slate *slate;
UInt process_number;
UInt columns[COST_COUNT];
UInt column_count;

static const HChar *const fd_options[FD_COUNT] = {BOARD_OPTION, DESK_OPTION, LOG_OPTION};
static Int fds[FD_COUNT];

static Bool begins(const HChar *text, const HChar *prefix)
{
    return VG_(strncmp)(text, prefix, VG_(strlen)(prefix)) == 0;
}

Bool link_take_option(const HChar *option)
{
    return begins(option, BOARD_OPTION) || begins(option, DESK_OPTION) ||
           begins(option, RESUME_OPTION) || begins(option, ARGV0_OPTION);
}

/* The core passes this same list to the tool that an exec starts. */
static HChar **find_option(const HChar *name)
{
    for (Word i = 0; i < VG_(sizeXA)(VG_(args_for_valgrind)); i++) {
        HChar **option = VG_(indexXA)(VG_(args_for_valgrind), i);
        if (begins(*option, name))
            return option;
    }
    VG_(fmsg)("this tool is for pfcount --simulate, which gives it %s\n", name);
    VG_(exit)(1);
}

static const HChar *option_value(const HChar *name)
{
    return *find_option(name) + VG_(strlen)(name);
}

static void set_option(const HChar *name, const HChar *value)
{
    HChar *option = VG_(malloc)("option", VG_(strlen)(name) + VG_(strlen)(value) + 1);
    VG_(sprintf)(option, "%s%s", name, value);
    *find_option(name) = option;
}

static void set_number(const HChar *name, Long number)
{
    HChar digits[24];
    VG_(sprintf)(digits, "%lld", number);
    set_option(name, digits);
}

const HChar *link_argv0(void)
{
    const HChar *name = option_value(ARGV0_OPTION);
    return *name ? name : NULL;
}

static void *mapped(SysRes result)
{
    if (sr_isError(result))
        VG_(tool_panic)("cannot map pfcount's counters");
    return (void *)sr_Res(result);
}

static void *map(SizeT size, ULong offset)
{
    return mapped(VG_(am_shared_mmap_file_float_valgrind)(size, VKI_PROT_READ | VKI_PROT_WRITE,
                                                          fds[BOARD_FD], (Off64T)offset));
}

/* Past the limit, all share the last one, and the counts are marked. */
static UInt take_number(uint32_t *count)
{
    UInt number = __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
    if (number < BOARD_MOST_TASKS)
        return number;
    commons->is_full = 1;
    return BOARD_MOST_TASKS - 1;
}

struct board_task *link_new_task(void)
{
    struct board_task *task = &commons->tasks[take_number(&commons->task_count)];
    task->process = process_number;
    task->pid = task->tid = (UInt)VG_(getpid)();
    return task;
}

struct board_task *link_open(void)
{
    for (UInt i = 0; i < FD_COUNT; i++) {
        fds[i] = VG_(safe_fd)((Int)VG_(strtoll10)(option_value(fd_options[i]), NULL));
        set_number(fd_options[i], fds[i]);
    }
    commons = map(sizeof *commons, 0);
    for (UInt cost = 0; cost < COST_COUNT; cost++)
        columns[cost] = cost_column(commons->costs, cost);
    column_count = cost_column(commons->costs, COST_COUNT);
    Long resumed = VG_(strtoll10)(option_value(RESUME_OPTION), NULL);
    struct board_task *task = resumed > 0 ? &commons->tasks[resumed - 1] : NULL;
    process_number = task ? task->process : take_number(&commons->process_count);
    slate = map(commons->slate_size, board_slate_offset(commons->slate_size, process_number));
    return task;
}

void link_renew_slate(void)
{
    process_number = take_number(&commons->process_count);
    mapped(SYSTEM_CALL(mmap, (UWord)slate, commons->slate_size, VKI_PROT_READ | VKI_PROT_WRITE,
                       VKI_MAP_SHARED | VKI_MAP_FIXED, (UWord)fds[BOARD_FD],
                       board_slate_offset(commons->slate_size, process_number)));
}

static Bool desk_is_closed(void)
{
    struct vki_pollfd desk = {.fd = fds[DESK_FD]};
    VG_(poll)(&desk, 1, 0);
    return (desk.revents & HUNG_UP) != 0;
}

UInt link_ask(enum question question, const HChar *path)
{
    slate->question = question;
    VG_(strncpy)(slate->path, path, sizeof slate->path - 1);
    slate->answer = ANSWER_PENDING;
    if (sr_isError(SYSTEM_CALL(sendto, (UWord)fds[DESK_FD], (UWord)&process_number,
                               sizeof process_number, NO_SIGPIPE)))
        return ANSWER_NONE;
    UInt answer = ANSWER_PENDING;
    while ((answer = __atomic_load_n(&slate->answer, __ATOMIC_ACQUIRE)) == ANSWER_PENDING &&
           !desk_is_closed())
        SYSTEM_CALL(futex, (UWord)&slate->answer, VKI_FUTEX_WAIT, ANSWER_PENDING,
                    (UWord)(&(struct vki_timespec){.tv_nsec = 200000000}));
    return VG_MAX(answer, ANSWER_NONE);
}

void link_hand_on(const struct board_task *task, const HChar *argv0)
{
    for (UInt i = 0; i < FD_COUNT; i++)
        SYSTEM_CALL(fcntl, (UWord)fds[i], VKI_F_SETFD, task ? 0 : VKI_FD_CLOEXEC);
    if (!task)
        return;
    set_number(RESUME_OPTION, task - commons->tasks + 1);
    /* Valgrind only pretends to set this limit. */
    VG_(setrlimit)(VKI_RLIMIT_STACK, &VG_(client_rlimit_stack));
    set_number(STACK_OPTION, (Long)board_stack_size(VG_(client_rlimit_stack).rlim_cur));
    set_option(ARGV0_OPTION, argv0 ? argv0 : "");
}
