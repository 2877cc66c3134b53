#include "parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <unistd.h>

enum { HELPERS_MAX = 32 };

struct loop {
    size_t count;
    void (*job)(void *context, size_t index);
    void *context;
    atomic_size_t next;
};

static void *drain(void *argument)
{
    struct loop *loop = argument;
    for (size_t index; (index = loop->next++) < loop->count;)
        loop->job(loop->context, index);
    return NULL;
}

void parallel_for(size_t count, void (*job)(void *context, size_t index), void *context)
{
    struct loop loop = {count, job, context, 0};
    pthread_t threads[HELPERS_MAX];
    long helpers = 0, wanted = MIN(MIN(sysconf(_SC_NPROCESSORS_ONLN), (long)count) - 1, HELPERS_MAX);
    while (helpers < wanted && pthread_create(&threads[helpers], NULL, drain, &loop) == 0)
        helpers++;
    drain(&loop);
    while (helpers)
        pthread_join(threads[--helpers], NULL);
}
