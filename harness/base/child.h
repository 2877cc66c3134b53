/* A forked process that sends fixed-size records to its parent.
 *
 * The parent never touches CUDA, so each child starts the driver afresh, and a crash or a hang costs only the child. */
#pragma once

#include "status.h"

#include <stddef.h>
#include <sys/types.h>

struct child {
    pid_t pid;
    int pipe;
};

/* The child dies with its parent. */
enum status child_start(struct child *child, void (*body)(const void *argument, int pipe), const void *argument);

void child_send(int pipe, const void *record, size_t bytes);

/* On failure the child has been ended, and the message says whether it crashed or hung. */
enum status child_receive(struct child *child, void *record, size_t bytes, double timeout_s);

/* Gives the child a moment to finish, ends it, and returns its wait status. */
int child_stop(struct child *child, double grace_s);
