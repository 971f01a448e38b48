#include "pfcount/source/follow/sigcont.h"

#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/host_file.h"

#define BIT_OF(signal) (UINT64_C(1) << ((signal)-1))

struct signal_state {
    uint64_t pending, blocked, caught;
};

static uint64_t mask_after(const char *status, const char *label)
{
    const char *field = status ? strstr(status, label) : NULL;
    return field ? strtoull(field + strlen(label), NULL, 16) : 0;
}

static struct signal_state read_state(pid_t process)
{
    struct arena scratch = {0};
    const char *status = process_read(&scratch, "/proc/%d/status", process);
    struct signal_state state = {
        .pending = mask_after(status, "\nSigPnd:") | mask_after(status, "\nShdPnd:"),
        .blocked = mask_after(status, "\nSigBlk:"),
        .caught = mask_after(status, "\nSigCgt:"),
    };
    arena_release(&scratch);
    return state;
}

bool sigcont_is_awaited(pid_t process)
{
    struct signal_state state = read_state(process);
    /* One that is blocked and no longer pending has gone to sigwait. */
    return state.caught & (state.pending | ~state.blocked) & BIT_OF(SIGCONT);
}

void sigcont_repeat(pid_t process)
{
    uint64_t stops = BIT_OF(SIGSTOP) | BIT_OF(SIGTSTP) | BIT_OF(SIGTTIN) | BIT_OF(SIGTTOU);
    if (!(read_state(process).pending & stops))
        kill(process, SIGCONT);
}
