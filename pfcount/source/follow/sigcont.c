#include "pfcount/source/follow/sigcont.h"

#include <signal.h>
#include <stdint.h>

#include "base/host_file.h"

#define BIT_OF(signal) (UINT64_C(1) << ((signal)-1))

struct signal_state {
    uint64_t pending, blocked, caught;
};

static struct signal_state read_state(pid_t process)
{
    struct arena scratch = {0};
    const char *status = process_read(&scratch, "/proc/%d/status", process);
    struct signal_state state = {
        .pending = status_field(status, "\nSigPnd:", 16) | status_field(status, "\nShdPnd:", 16),
        .blocked = status_field(status, "\nSigBlk:", 16),
        .caught = status_field(status, "\nSigCgt:", 16),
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
