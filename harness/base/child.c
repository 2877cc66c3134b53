#include "child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum status child_start(struct child *child, void (*body)(const void *argument, int pipe), const void *argument)
{
    int ends[2];
    pid_t parent = getpid();
    fflush(NULL);
    if (pipe2(ends, O_CLOEXEC) != 0 || (child->pid = fork()) < 0)
        return FAIL(STATUS_MACHINE, "cannot start a process: %s", strerror(errno));
    if (child->pid == 0) {
        close(ends[0]);
        /* Ctrl-C reaches the whole group; dying first would look like a crash of the case in hand. */
        signal(SIGINT, SIG_IGN);
        signal(SIGTERM, SIG_IGN);
        signal(SIGHUP, SIG_IGN);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() == parent)
            body(argument, ends[1]);
        exit(0); /* not _exit: profilers write their reports from exit handlers */
    }
    close(ends[1]);
    child->pipe = ends[0];
    return STATUS_OK;
}

void child_send(int pipe, const void *record, size_t bytes)
{
    if (write(pipe, record, bytes) != (ssize_t)bytes)
        _exit(STATUS_MACHINE);
}

static bool readable_within(const struct child *child, double timeout_s)
{
    return poll(&(struct pollfd){.fd = child->pipe, .events = POLLIN}, 1, (int)(timeout_s * 1000)) > 0;
}

int child_stop(struct child *child, double grace_s)
{
    int wait_status = 0;
    readable_within(child, grace_s);
    kill(child->pid, SIGKILL);
    waitpid(child->pid, &wait_status, 0);
    close(child->pipe);
    child->pid = 0;
    return wait_status;
}

enum status child_receive(struct child *child, void *record, size_t bytes, double timeout_s)
{
    for (size_t received = 0; received < bytes;) {
        if (!readable_within(child, timeout_s)) {
            child_stop(child, 0);
            return FAIL(STATUS_MACHINE, "hung: no result in %g s (see --timeout)", timeout_s);
        }
        ssize_t more = read(child->pipe, (char *)record + received, bytes - received);
        if (more <= 0) {
            int ended = child_stop(child, 0);
            return WIFSIGNALED(ended) ? FAIL(STATUS_MACHINE, "crashed: %s", strsignal(WTERMSIG(ended)))
                                      : FAIL(STATUS_MACHINE, "crashed: exit status %d", WEXITSTATUS(ended));
        }
        received += (size_t)more;
    }
    return STATUS_OK;
}
