#include "pfcount/source/valgrind/log.h"

#include <string.h>

#include "base/text.h"
#include "pfcount/source/valgrind/lines.h"

enum {
    MAX_MESSAGE = 200
};

static const char unreadable_debug[] = "Valgrind gave up over debug information";
static const char unknown_instruction[] = UNKNOWN_INSTRUCTION_REASON;

static const struct {
    const char *words, *failure;
} failures[] = {
    {"unhandled instruction", unknown_instruction},
    {"Unrecognised instruction", unknown_instruction},
    {"debuginfo reader", unreadable_debug},
    {"Max number of threads", "Valgrind has room for 500 threads at once"},
    {"memory management: out of memory", "Valgrind ran out of memory"},
    {"the 'impossible' happened", "Valgrind crashed"},
    {"the `impossible' happened", "Valgrind crashed"},
    {": Assertion '", "Valgrind crashed"},
    {"EXEC FAILED", "Valgrind cannot go on after an exec that fails"},
};

static const char *const fault_words[] = {"(SIGSEGV)", "(SIGBUS)", "(SIGFPE)", "(SIGILL)"};

/* Lines that begin --PID-- are chatter, unless they shout; and so is a backtrace. */
static const char *complaint_in(char *line)
{
    if (text_begins(line, "--") && !strstr(line, "WARNING"))
        return "";
    const char *complaint = text_trim(line + strspn(line, "=-0123456789"));
    return text_begins(complaint, "at 0x") || text_begins(complaint, "by 0x") ? "" : complaint;
}

static void take_line(void *context, char *line)
{
    struct valgrind_log *log = context;
    for (size_t i = 0; i < COUNT_OF(failures) && !log->failure; i++)
        if (strstr(line, failures[i].words))
            log->failure = failures[i].failure;
    bool is_delivery = strstr(line, "delivering signal") || strstr(line, "Process terminating");
    for (size_t i = 0; i < COUNT_OF(fault_words) && is_delivery; i++)
        log->saw_fault |= strstr(line, fault_words[i]) != NULL;
    /* The C library sets the signal mask of each thread that it starts. */
    log->saw_threads |= strstr(line, "do_setmask: tid = ") && !strstr(line, "tid = 1 ");
    const char *complaint = complaint_in(line);
    if (!log->message && *complaint)
        log->message = arena_strndup(log->arena, complaint, MAX_MESSAGE);
}

void log_read(struct valgrind_log *log, const char *path)
{
    struct error unused;
    lines_read(path, take_line, log, &unused);
}

void note_unknown_instruction(struct notes *notes)
{
    notes_add(notes, "a process got SIGILL at an instruction that Valgrind lacks, such as those "
                     "of AVX-512 or SVE; build without them, as with -march=x86-64-v3");
}

void log_explain(const struct valgrind_log *log, struct notes *notes)
{
    if (log->message)
        notes_add(notes, "Valgrind said: %s", log->message);
    if (log->failure == unknown_instruction)
        note_unknown_instruction(notes);
    if (log->failure == unreadable_debug)
        notes_add(notes, "this Valgrind cannot read some DWARF 5; build with -gdwarf-4, or use "
                         "pfcount's own tool, which reads none");
}
