/* The caller's job: its checks, and its translation to and from the kernels' job. */
#include "internal.h"

#include <string.h>

_Static_assert(COUNTBENCH_COUNTERS_MAX == COUNTERS_MAX, "the header states the kernels' limit");

/* Of the first struct countbench_job, which every caller has at least; and a size that none will reach. */
enum { JOB_BYTES_MIN = offsetof(struct countbench_job, stream) + sizeof(void *), JOB_BYTES_MAX = 4096 };

static const uint32_t key_types[] = {
    [KEY_U32] = COUNTBENCH_U32,   [KEY_U8] = COUNTBENCH_U8,   [KEY_U16] = COUNTBENCH_U16, [KEY_I32] = COUNTBENCH_I32,
    [KEY_I64] = COUNTBENCH_I64,   [KEY_F32] = COUNTBENCH_F32, [KEY_F64] = COUNTBENCH_F64, [KEY_F16] = COUNTBENCH_F16,
    [KEY_BF16] = COUNTBENCH_BF16, [KEY_I8] = COUNTBENCH_I8,   [KEY_I16] = COUNTBENCH_I16, [KEY_U64] = COUNTBENCH_U64};
static const uint32_t total_types[] = {
    [COUNTER_U32] = COUNTBENCH_U32, [COUNTER_U64] = COUNTBENCH_U64, [COUNTER_F64] = COUNTBENCH_F64};
static const uint32_t weight_types[] = {[WEIGHTS_NONE] = COUNTBENCH_NONE,
                                        [WEIGHTS_U32] = COUNTBENCH_U32,
                                        [WEIGHTS_F32] = COUNTBENCH_F32,
                                        [WEIGHTS_I64] = COUNTBENCH_I64,
                                        [WEIGHTS_F64] = COUNTBENCH_F64};
_Static_assert(sizeof key_types == KEY_TYPES * sizeof *key_types &&
                   sizeof total_types == COUNTER_TYPES * sizeof *total_types &&
                   sizeof weight_types == WEIGHT_TYPES * sizeof *weight_types,
               "every type has a public name");

#define PLACE_IN(table, type) place_in(table, sizeof(table) / sizeof *(table), type)

static int place_in(const uint32_t *table, int length, uint32_t type)
{
    while (--length >= 0 && table[length] != type)
        continue;
    return length;
}

/* A caller built with an older header lacks fields, which read as zero. One built with a newer header may have more,
 * which it must not use. */
static enum countbench_status copy_job(const struct countbench_job *given, struct countbench_job *copy)
{
    if (!given)
        return library_refuse("the job is NULL");
    if (given->size < JOB_BYTES_MIN || given->size > JOB_BYTES_MAX)
        return library_refuse("job.size is %zu; set it to sizeof(struct countbench_job)", given->size);
    for (size_t i = sizeof *copy; i < given->size; i++)
        if (((const char *)given)[i])
            return library_refuse("the job uses a field that is newer than libcountbench " COUNTBENCH_VERSION);
    memcpy(copy, given, given->size < sizeof *copy ? given->size : sizeof *copy);
    return COUNTBENCH_OK;
}

enum countbench_status library_read_job(const struct countbench_job *given, struct count_job *job)
{
    struct countbench_job own = {0};
    if (copy_job(given, &own))
        return COUNTBENCH_INVALID;
    int key_type = PLACE_IN(key_types, own.key_type), total_type = PLACE_IN(total_types, own.total_type),
        weight_type = PLACE_IN(weight_types, own.weight_type);
    if (key_type < 0)
        return library_refuse("job.key_type must be COUNTBENCH_U8, _U16, _U32, _I32, _I64 or _F32");
    if (total_type < 0)
        return library_refuse("job.total_type must be COUNTBENCH_U32, _U64 or _F64");
    if (weight_type < 0)
        return library_refuse("job.weight_type must be COUNTBENCH_NONE, _U32 or _F32");
    if (own.flags & ~(uint32_t)(COUNTBENCH_ACCUMULATE | COUNTBENCH_FLOAT_EDGES | COUNTBENCH_REPRODUCIBLE))
        return library_refuse("job.flags has a bit that libcountbench " COUNTBENCH_VERSION " does not know");
    if (key_type != KEY_F32 && (own.low != 0 || own.high != 0))
        return library_refuse("job.low and job.high are for f32 keys; an integer key names its counter");

    *job = (struct count_job){
        .typed_keys = own.keys,
        .events = own.events,
        .counters = own.counters <= COUNTERS_MAX ? (uint32_t)own.counters : UINT32_MAX,
        .counter_type = (enum counter_type)total_type,
        .totals = own.totals,
        .scratch = own.scratch,
        .stream = own.stream,
        .key_type = (enum key_type)key_type,
        .range = {own.low, own.high, own.flags & COUNTBENCH_FLOAT_EDGES},
        .accumulate = own.flags & COUNTBENCH_ACCUMULATE,
        .weight_type = (enum weight_type)weight_type,
        .weights = own.weights,
    };
    const char *obstacle = job_obstacle(job);
    return obstacle ? library_refuse("%s", obstacle) : COUNTBENCH_OK;
}

struct countbench_job library_public_job(const struct count_job *job, size_t scratch_bytes)
{
    struct bin_range range = job->key_type == KEY_F32 ? job->range : (struct bin_range){0};
    return (struct countbench_job){
        .size = sizeof(struct countbench_job),
        .keys = job->typed_keys,
        .events = job->events,
        .totals = job->totals,
        .counters = job->counters,
        .weights = job->weight_type ? job->weights : NULL,
        .key_type = key_types[job->key_type],
        .total_type = total_types[job->counter_type],
        .weight_type = weight_types[job->weight_type],
        .flags = (job->accumulate ? COUNTBENCH_ACCUMULATE : 0) | (range.float_edges ? COUNTBENCH_FLOAT_EDGES : 0),
        .low = range.low,
        .high = range.high,
        .scratch = job->scratch,
        .scratch_bytes = scratch_bytes,
        .stream = job->stream,
    };
}
