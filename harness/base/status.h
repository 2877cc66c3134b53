/* How functions fail: they return a status, which is also the exit status, and leave a message for whoever reports it.
 */
#pragma once

enum status {
    STATUS_OK = 0,
    STATUS_WRONG = 1,    /* a regression or a miscount */
    STATUS_USAGE = 2,    /* bad usage or bad input */
    STATUS_UNJUDGED = 3, /* cannot be judged */
    STATUS_MACHINE = 4,  /* the device or the machine failed */
};

/* The arguments may include failure_text(), to put the last message in context. */
__attribute__((format(printf, 1, 2))) void failure_set(const char *format, ...);
const char *failure_text(void);

#define FAIL(status, ...) (failure_set(__VA_ARGS__), (status))

#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        enum status status_ = (call);                                                                                  \
        if (status_ != STATUS_OK)                                                                                      \
            return status_;                                                                                            \
    } while (0)
