/* Valgrind's interface for tools, and the few parts of its core that this tool needs besides. */
#pragma once

#include <pub_tool_basics.h>

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_machine.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_options.h>
#include <pub_tool_threadstate.h>
#include <pub_tool_tooliface.h>
#include <pub_tool_vki.h>
#include <pub_tool_vkiscnums.h>
#include <pub_tool_xarray.h>

#include <pub_tool_clientstate.h>

/* Types of the auxiliary vector's entries. */
enum {
    AUXILIARY_IGNORE = 1,
    AUXILIARY_ENTRY = 9,
    AUXILIARY_PLATFORM = 15,
    AUXILIARY_HWCAP = 16,
    AUXILIARY_RANDOM = 25,
    AUXILIARY_HWCAP2 = 26,
    AUXILIARY_EXECFN = 31,
};

/* No header for tools declares these. configure checks that the installed Valgrind has them. */
SysRes VG_(do_syscall)(UWord number, RegWord, RegWord, RegWord, RegWord, RegWord, RegWord, RegWord,
                       RegWord);
SysRes VG_(am_shared_mmap_file_float_valgrind)(SizeT size, UInt protection, Int fd, Off64T offset);
void VG_(discard_translations)(Addr start, ULong size, const HChar *who);
void VG_(demangle)(Bool cxx, Bool z, const HChar *mangled, const HChar **plain);
Bool VG_(extend_stack)(ThreadId thread, Addr address);
void VG_(set_SP)(ThreadId thread, Addr sp);
Int VG_(safe_fd)(Int fd);
extern UWord *VG_(client_auxv);
extern struct vki_rlimit VG_(client_rlimit_stack);
extern Int VG_(fd_soft_limit);
extern Int VG_(fd_hard_limit);

/* The linker sends the core's calls of these to the tool. */
HChar *__real_vgPlain_getenv(const HChar *name);
HChar *__wrap_vgPlain_getenv(const HChar *name);
Int __wrap_vgPlain_mkstemp(const HChar *part_of_name, HChar *name);
Int __real_vgPlain_unlink(const HChar *name);
Int __wrap_vgPlain_unlink(const HChar *name);
void __wrap_sanityCheckIRSB(void);
IRSB *__real_cprop_BB(IRSB *block);
IRSB *__wrap_cprop_BB(IRSB *block);
void __real_do_deadcode_BB(IRSB *block);
void __wrap_do_deadcode_BB(IRSB *block);
ULong __wrap_vgPlain_di_notify_mmap(Addr address, Bool allow_file_view, Int fd);
Bool __wrap_vgPlain_should_we_trace_this_child(const HChar *path, const HChar **argv);

#define SYSTEM_CALL(name, ...) system_call(__NR_##name, (const UWord[6]){__VA_ARGS__})

static inline SysRes system_call(UWord number, const UWord *words)
{
    return VG_(do_syscall)(number, words[0], words[1], words[2], words[3], words[4], words[5], 0,
                           0);
}
