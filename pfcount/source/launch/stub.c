#include "pfcount/source/launch/stub.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

enum {
    GATE_FD,
    INPUT_FD,
    MOST_FDS
};

struct stub_mail {
    struct stub_order order;
    pid_t child;
    int fork_errno;
    int last_errno; /* Why the stub has ended. */
    uint64_t peak;
};

/* One byte, and descriptors beside it. */
struct stub_letter {
    char byte;
    struct iovec text;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(MOST_FDS * sizeof(int))];
    struct msghdr header;
};

static void address_letter(struct stub_letter *letter, size_t fd_count)
{
    *letter = (struct stub_letter){.text = {&letter->byte, 1}};
    letter->header = (struct msghdr){.msg_iov = &letter->text,
                                     .msg_iovlen = 1,
                                     .msg_control = letter->control,
                                     .msg_controllen = CMSG_SPACE(fd_count * sizeof(int))};
}

static bool receive_fds(int socket, int *fds)
{
    struct stub_letter letter;
    address_letter(&letter, MOST_FDS);
    if (recvmsg(socket, &letter.header, MSG_CMSG_CLOEXEC) != 1)
        return false;
    const struct cmsghdr *rights = CMSG_FIRSTHDR(&letter.header);
    if (rights)
        memcpy(fds, CMSG_DATA(rights), rights->cmsg_len - CMSG_LEN(0));
    return rights != NULL;
}

static pid_t fork_or_tell(struct stub_mail *mail)
{
    pid_t pid = fork();
    if (pid < 0)
        mail->fork_errno = errno;
    return pid;
}

static void fork_orphan(struct stub_mail *mail, stub_body *body, void *context, const int *fds)
{
    pid_t parent = fork_or_tell(mail);
    if (parent == 0) {
        struct stub_order order = mail->order;
        pid_t child = fork_or_tell(mail);
        if (child == 0)
            body(context, order, fds[GATE_FD], fds[INPUT_FD]);
        mail->child = child;
        _exit(0);
    }
    if (parent > 0)
        waitpid(parent, NULL, 0);
}

static _Noreturn void serve(const struct stub *stub, stub_body *body, void *context)
{
    for (int fds[MOST_FDS] = {-1, -1}; receive_fds(stub->socket, fds);) {
        fork_orphan(stub->mail, body, context, fds);
        file_close(&fds[GATE_FD]);
        file_close(&fds[INPUT_FD]);
        send(stub->socket, "", 1, MSG_NOSIGNAL);
    }
    stub->mail->last_errno = errno;
    _exit(0);
}

bool stub_start(struct stub *stub, stub_body *body, void *context)
{
    int ends[2];
    void *mail =
        mmap(NULL, sizeof *stub->mail, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (mail == MAP_FAILED || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    stub->mail = mail;
    /* A fork with no exit signal, which wait does not take for one of the command's processes. */
    stub->pid = (pid_t)syscall(SYS_clone, 0, 0, 0, 0, 0);
    stub->socket = ends[stub->pid == 0];
    close(ends[stub->pid != 0]);
    if (stub->pid == 0)
        serve(stub, body, context);
    return stub->pid > 0;
}

void stub_stop(struct stub *stub)
{
    if (stub->pid <= 0)
        return;
    shutdown(stub->socket, SHUT_RDWR);
    close(stub->socket);
    waitpid(stub->pid, NULL, (int)__WCLONE);
    munmap(stub->mail, sizeof *stub->mail);
    *stub = (struct stub){0};
}

pid_t stub_fork(struct stub *stub, struct stub_order order, int gate, int input_fd)
{
    const int fds[MOST_FDS] = {gate, input_fd};
    size_t fd_count = input_fd < 0 ? 1 : MOST_FDS;
    struct stub_letter letter;
    address_letter(&letter, fd_count);
    struct cmsghdr *rights = (struct cmsghdr *)letter.control;
    *rights = (struct cmsghdr){CMSG_LEN(fd_count * sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), fds, fd_count * sizeof(int));
    stub->mail->order = order;
    stub->mail->child = -1;
    stub->mail->fork_errno = ECHILD;
    stub->mail->peak = 0;
    if (sendmsg(stub->socket, &letter.header, MSG_NOSIGNAL) != 1 ||
        recv(stub->socket, &letter.byte, 1, 0) < 0) {
        errno = stub->mail->last_errno ? stub->mail->last_errno : errno;
        return -1;
    }
    errno = stub->mail->fork_errno;
    return stub->mail->child;
}

void stub_note_peak(const struct stub *stub)
{
    struct rusage usage;
    if (stub->mail && getrusage(RUSAGE_SELF, &usage) == 0)
        stub->mail->peak = (uint64_t)usage.ru_maxrss * 1024;
}

uint64_t stub_peak(const struct stub *stub)
{
    return stub->mail ? stub->mail->peak : 0;
}
