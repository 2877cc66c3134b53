/* Runs the C that `advise` printed against the library's own reading of a job, which needs no device, and prints what
 * the library would count. */
#include "lib/internal.h"

#include <stdarg.h>
#include <stdio.h>

static char keys[64], x[1], y[1], z[1], edges[1], edges_1[1], edges_2[1], weights[1], totals[1], ranks[1];

enum countbench_status library_refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    return COUNTBENCH_INVALID;
}

enum countbench_status countbench_scratch_bytes(const struct countbench_job *job, size_t *bytes)
{
    *bytes = job->events;
    return COUNTBENCH_OK;
}

static int cudaMalloc(void **memory, size_t bytes)
{
    *memory = keys;
    return !bytes;
}

enum countbench_status countbench_count(const struct countbench_job *job)
{
    struct count_job read;
    struct edge_outputs outputs;
    RETURN_UNLESS_OK(library_read_job(job, &read, &outputs));
    printf("accepted: %u totals\n", (unsigned)job_rows(&read) * read.counters);
    return COUNTBENCH_OK;
}

const char *countbench_message(void)
{
    return ": refused";
}

int main(void)
{
    void *stream = 0;
    uint64_t events = 12;
#include "lines.c"
    return 0;
}
