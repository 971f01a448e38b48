#include "simulator/system_calls.h"

#define PFCOUNT_DISABLE
#include "markers/pfcount.h"
#include "simulator/chance.h"
#include "simulator/instrument.h"
#include "simulator/tasks.h"

#ifdef VGA_amd64
#define ELF_MACHINE 62
#else
#define ELF_MACHINE 183
#endif

enum {
    ELF_CLASS_PLACE = 4,
    ELF_CLASS_64 = 2,
    ELF_MACHINE_PLACE = 18,
};

static Bool is_foreign(const HChar *path)
{
    UChar header[ELF_MACHINE_PLACE + 1] = {0};
    Int fd = VG_(fd_open)(path, VKI_O_RDONLY | VKI_O_NONBLOCK, 0);
    if (fd < 0)
        return False;
    VG_(read)(fd, header, sizeof header);
    VG_(close)(fd);
    return VG_(memcmp)(header, "\177ELF", ELF_CLASS_PLACE) == 0 &&
           (header[ELF_CLASS_PLACE] != ELF_CLASS_64 || header[ELF_MACHINE_PLACE] != ELF_MACHINE);
}

static Bool is_privileged(const HChar *path)
{
    struct vg_stat file;
    return !sr_isError(VG_(stat)(path, &file)) && VKI_S_ISREG(file.mode) &&
           (file.mode & (VKI_S_ISUID | VKI_S_ISGID) ||
            !sr_isError(SYSTEM_CALL(getxattr, (UWord)path, (UWord) "security.capability")));
}

static UInt exec_mishap;

/* What Valgrind cannot run is run natively, so that the command still works, and is marked. */
Bool __wrap_vgPlain_should_we_trace_this_child(const HChar *path, const HChar **argv)
{
    tasks_switch(VG_(get_running_tid)());
    struct board_task *task = tasks_current();
    exec_mishap = is_privileged(path) ? MISHAP_PRIVILEGED_PROGRAM
                  : is_foreign(path)  ? MISHAP_FOREIGN_PROGRAM
                                      : MISHAP_EXEC_UNFINISHED;
    task->mishaps |= exec_mishap;
    if (exec_mishap != MISHAP_EXEC_UNFINISHED)
        return False;
    task->chance = chance_state;
    task->file_limit = (UInt)VG_(fd_soft_limit);
    Bool has_name = argv && VG_(am_is_valid_for_client)((Addr)argv[0], 1, VKI_PROT_READ);
    link_hand_on(task, has_name ? argv[0] : NULL);
    return True;
}

static void take_back_exec(void)
{
    tasks_current()->mishaps &= ~exec_mishap;
    link_hand_on(NULL, NULL);
}

static Bool handles_fault(const UWord *arguments)
{
    UWord number = arguments[0];
    const vki_sigaction_toK_t *action = (const void *)arguments[1];
    return (number == VKI_SIGSEGV || number == VKI_SIGBUS || number == VKI_SIGFPE) && action &&
           action->ksa_handler != VKI_SIG_DFL && action->ksa_handler != VKI_SIG_IGN;
}

static Bool sets_file_limit(UInt number, const UWord *arguments)
{
    return (number == __NR_setrlimit && arguments[0] == VKI_RLIMIT_NOFILE) ||
           (number == __NR_prlimit64 && arguments[1] == VKI_RLIMIT_NOFILE && arguments[2]);
}

/* A marker reads the task's costs as it would a group of counters that never take turns. */
static void answer_marker(Addr buffer, SizeT size)
{
    uint64_t *words = (uint64_t *)buffer;
    const UInt first = 3;
    if (size != (first + column_count) * sizeof *words ||
        !VG_(am_is_valid_for_client)(buffer, size, VKI_PROT_WRITE))
        return;
    words[0] = column_count;
    for (UInt i = 0; i < column_count; i++)
        words[first + i] = task_count(tasks_current(), i);
}

static Bool writes_command(UInt number, const UWord *arguments)
{
    struct vg_stat file;
    return commons->control_inode && (number == __NR_write || number == __NR_writev) &&
           VG_(fstat)((Int)arguments[0], &file) == 0 && file.ino == commons->control_inode &&
           file.dev == commons->control_device;
}

void system_calls_after(ThreadId thread, UInt number, UWord *arguments, UInt count, SysRes result)
{
    (void)count;
    tasks_switch(thread);
    if (number == __NR_read && (Int)arguments[0] == PFCOUNT_SIMULATED_FD && commons->has_markers) {
        answer_marker(arguments[1], arguments[2]);
    } else if (sr_isError(result)) {
        if (number == __NR_execve || number == __NR_execveat)
            take_back_exec();
        if (sets_file_limit(number, arguments))
            tasks_current()->mishaps |= MISHAP_FILE_LIMIT;
    } else if (number == __NR_rt_sigaction && handles_fault(arguments)) {
        instrument_for_fault_handlers();
    } else if (number == __NR_prctl && arguments[0] == VKI_PR_SET_NAME) {
        tasks_rename((const HChar *)arguments[1]);
    } else if (writes_command(number, arguments)) {
        link_ask(QUESTION_CONTROL, "");
    } else if (commons->is_reproducible) {
        chance_fix_result(number, arguments, sr_Res(result));
    }
}
