/* pfcount's Valgrind tool: what it asks of Valgrind's core, and where the core's calls go. */
#include "simulator/chance.h"
#include "simulator/code_map.h"
#include "simulator/emit.h"
#include "simulator/instrument.h"
#include "simulator/startup.h"
#include "simulator/system_calls.h"
#include "simulator/tasks.h"

/* The tool needs no launcher, and this name works for a process that has dropped its privileges. */
HChar *__wrap_vgPlain_getenv(const HChar *name)
{
    static HChar self[] = "/proc/self/exe";
    return VG_STREQ(name, "VALGRIND_LAUNCHER") ? self : __real_vgPlain_getenv(name);
}

/* The core keeps /proc/self/cmdline in such a file, and would need a TMPDIR in each process. */
Int __wrap_vgPlain_mkstemp(const HChar *part_of_name, HChar *name)
{
    name[0] = '\0';
    SysRes made = SYSTEM_CALL(memfd_create, (UWord)part_of_name);
    return sr_isError(made) ? -1 : VG_(safe_fd)((Int)sr_Res(made));
}

Int __wrap_vgPlain_unlink(const HChar *name)
{
    return name[0] ? __real_vgPlain_unlink(name) : 0;
}

/* Reading debug information would take most of a short run, and some of it is fatal to Valgrind. */
ULong __wrap_vgPlain_di_notify_mmap(Addr address, Bool allow_file_view, Int fd)
{
    (void)allow_file_view;
    (void)fd;
    code_map_forget(address);
    return 0;
}

static void begin_program(void)
{
    struct board_task *resumed = link_open();
    tasks_open(resumed, VG_(args_the_exename));
    const HChar *slash = VG_(strrchr)(VG_(args_the_exename), '/');
    const HChar *name = slash ? slash + 1 : VG_(args_the_exename);
    tasks_rename(name);
    SYSTEM_CALL(prctl, VKI_PR_SET_NAME, (UWord)name);
    chance_state = tasks_current()->chance;
    /* The real limit is higher, so that the program can raise this one. */
    VG_(fd_soft_limit) = VG_MIN((Int)tasks_current()->file_limit, VG_(fd_hard_limit));
    instrument_prepare();
}

static void before_running(ThreadId thread, ULong blocks_done)
{
    static Bool has_begun;
    (void)blocks_done;
    if (!has_begun)
        code_map_open(startup_rebuild_stack(thread));
    has_begun = True;
    tasks_switch(thread);
}

static void after_running(ThreadId thread, ULong blocks_done)
{
    (void)blocks_done;
    emit_collect_debt(thread);
}

/* The signal's frame saves the shadow registers, so a debt would come back and be paid twice. */
static void before_signal(ThreadId thread, Int number, Bool on_signal_stack)
{
    (void)number;
    (void)on_signal_stack;
    emit_collect_debt(thread);
}

static void in_parent(ThreadId thread)
{
    (void)thread;
    chance_fork(False);
}

static void in_child(ThreadId thread)
{
    chance_fork(True);
    tasks_fork(thread);
}

/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter): the core sets the types. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
static IRSB *translate(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                       const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                       IRType host_word)
{
    return instrument_block(in, layout);
}

static void before_system_call(ThreadId thread, UInt number, UWord *arguments, UInt count)
{
}

static void end_program(Int status)
{
}
/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter) */

static void print_usage(void)
{
    VG_(printf)("    this tool is started by pfcount --simulate\n");
}

static void describe_tool(void)
{
    VG_(details_name)("pfcount");
    VG_(details_version)(NULL);
    VG_(details_description)("the counters of pfcount --simulate");
    VG_(details_copyright_author)("Copyright (c) 2026 The pfcount authors");
    VG_(details_bug_reports_to)("the authors of pfcount");
    VG_(details_avg_translation_sizeB)(275);
    VG_(basic_tool_funcs)(begin_program, translate, end_program);
    VG_(needs_command_line_options)(link_take_option, print_usage, print_usage);
    VG_(needs_syscall_wrapper)(before_system_call, system_calls_after);
    VG_(track_start_client_code)(before_running);
    VG_(track_stop_client_code)(after_running);
    VG_(track_pre_deliver_signal)(before_signal);
    VG_(track_pre_thread_ll_create)(tasks_create);
    VG_(track_pre_thread_first_insn)(tasks_begin);
    VG_(atfork)(NULL, in_parent, in_child);
}

VG_DETERMINE_INTERFACE_VERSION(describe_tool)
