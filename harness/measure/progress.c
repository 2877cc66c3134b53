#include "progress.h"

#include "harness/base/clock.h"
#include "harness/base/text.h"

#include <unistd.h>

void progress_start(struct progress *progress, size_t total)
{
    *progress = (struct progress){.total = total, .started_ns = clock_now_ns()};
}

void progress_pass(struct progress *progress, const char *name)
{
    TEXT_SET(progress->pass, "%s", name);
    if (!isatty(STDERR_FILENO))
        fprintf(stderr, "%s\n", name);
}

void progress_step(struct progress *progress)
{
    double now_ns = clock_now_ns();
    progress->done++;
    if (now_ns - progress->shown_ns < 1e8 || !isatty(STDERR_FILENO))
        return;
    progress->shown_ns = now_ns;
    double share = (double)progress->done / (double)progress->total;
    int left_s = (int)((now_ns - progress->started_ns) / share * (1 - share) / 1e9 + 0.5);
    fprintf(stderr, "\r%s: %.0f%%, about %d:%02d left\033[K", progress->pass, 100 * share, left_s / 60, left_s % 60);
}

void progress_clear(void)
{
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}
