/* The caller's job: its checks, and its translation to and from the kernels' job. */
#include "internal.h"

#include <string.h>

_Static_assert(COUNTBENCH_COUNTERS_MAX == COUNTERS_MAX && COUNTBENCH_DIMENSIONS_MAX == DIMENSIONS_MAX &&
                   (int)COUNTBENCH_RANKS_ANY == RANKS_ANY && (int)COUNTBENCH_RANKS_STABLE == RANKS_STABLE,
               "the header states the kernels' limits and orders");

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
static const uint32_t edge_types[] = {
    [EDGES_OWN] = COUNTBENCH_NONE, [EDGES_F16] = COUNTBENCH_F16, [EDGES_F32] = COUNTBENCH_F32,
    [EDGES_F64] = COUNTBENCH_F64,  [EDGES_I64] = COUNTBENCH_I64, [EDGES_U64] = COUNTBENCH_U64};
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

enum countbench_status library_read_type(uint32_t given, const char *field, enum key_type *type)
{
    int place = PLACE_IN(key_types, given == COUNTBENCH_BOOL ? COUNTBENCH_U8 : given);
    *type = place < 0 ? KEY_U32 : (enum key_type)place;
    return place < 0 ? library_refuse("%s must be a countbench_type, such as COUNTBENCH_I64", field) : COUNTBENCH_OK;
}

/* Numbers past the limit stay past it. */
static uint32_t narrowed(double counters)
{
    return counters <= COUNTERS_MAX ? (uint32_t)counters : UINT32_MAX;
}

static enum countbench_status read_bins(const struct countbench_dimension *given, struct bin_range *range)
{
    int edge_type = PLACE_IN(edge_types, given->edge_type);
    bool has_range = given->low != 0 || given->high != 0;
    if (edge_type < 0 || (given->edges && !given->edge_type))
        return library_refuse("edge_type must be COUNTBENCH_F32, _F64, _I64 or _U64 for given edges, and 0, _F16, _F32 "
                              "or _F64 for even ones");
    if (given->edges_out && !has_range)
        return library_refuse("edges_out is for even bins, which need `low` and `high`");
    if (given->edges && has_range)
        return library_refuse("give either `low` and `high`, or `edges`");
    *range = (struct bin_range){
        .low = given->low,
        .high = given->high,
        .float_edges = given->flags & COUNTBENCH_FLOAT_EDGES,
        .binning = has_range   ? BINS_EVEN
                   : edge_type ? BINS_GIVEN
                               : BINS_BY_TYPE,
        .edge_type = (enum edge_type)edge_type,
        .edges = given->edges,
        .exact_ends = given->flags & COUNTBENCH_EXACT_ENDS,
        .first = given->first,
        .last = given->last,
    };
    return COUNTBENCH_OK;
}

static enum countbench_status add_dimension(const struct countbench_dimension *given, const char *type_field,
                                            struct count_job *job, struct edge_outputs *outputs)
{
    struct dimension *read = &job->dimensions[job->dimension_count++];
    *read = (struct dimension){.values = given->values,
                               .stride = given->stride ? given->stride : 1,
                               .row_stride = given->row_stride,
                               .counters = narrowed((double)given->counters)};
    if (!read->row_stride)
        read->row_stride = read->stride * (job->events / job_rows(job));
    RETURN_UNLESS_OK(library_read_type(given->type, type_field, &read->type));
    if (given->flags & ~(uint32_t)(COUNTBENCH_FLOAT_EDGES | COUNTBENCH_EXACT_ENDS))
        return library_refuse("a dimension's flags can be COUNTBENCH_FLOAT_EDGES and COUNTBENCH_EXACT_ENDS");
    RETURN_UNLESS_OK(read_bins(given, &read->range));
    if (read->range.exact_ends &&
        (read->range.binning != BINS_EVEN || (read->type != KEY_I64 && read->type != KEY_U64)))
        return library_refuse("COUNTBENCH_EXACT_ENDS is for 64-bit integers in even bins");
    uint64_t sign = read->type == KEY_I64 ? UINT64_C(1) << 63 : 0;
    if (read->range.exact_ends && (given->first ^ sign) > (given->last ^ sign))
        return library_refuse("a dimension's `first` must not be above its `last`");
    if (given->edges_out)
        outputs->of[outputs->count++] =
            (struct edge_output){given->edges_out, even_edges_of(&read->range, read->type, read->counters)};
    return COUNTBENCH_OK;
}

static enum countbench_status read_keys(const struct countbench_job *own, struct count_job *job,
                                        struct edge_outputs *outputs)
{
    const struct countbench_dimension keys = {.values = own->keys,
                                              .type = own->key_type,
                                              .flags = own->flags & COUNTBENCH_FLOAT_EDGES,
                                              .counters = own->counters,
                                              .row_stride = own->row_stride,
                                              .low = own->low,
                                              .high = own->high,
                                              .edges = own->edges,
                                              .edges_out = own->edges_out,
                                              .edge_type = own->edge_type};
    RETURN_UNLESS_OK(add_dimension(&keys, "job.key_type", job, outputs));
    job->counters = job->dimensions[0].counters;
    return COUNTBENCH_OK;
}

static enum countbench_status read_dimensions(const struct countbench_job *own, struct count_job *job,
                                              struct edge_outputs *outputs)
{
    double cells = 1;
    for (uint32_t i = 0; i < DIMENSIONS_MAX; i++) {
        const struct countbench_dimension *given = &own->dimensions[i];
        if (!given->type && !given->values && !given->counters)
            continue;
        RETURN_UNLESS_OK(add_dimension(given, "a dimension's type", job, outputs));
        cells *= (double)given->counters;
    }
    if (!job->dimension_count)
        return read_keys(own, job, outputs);
    if (own->keys || own->key_type || own->low != 0 || own->high != 0 || own->edges || own->edges_out ||
        own->edge_type || own->row_stride || own->flags & COUNTBENCH_FLOAT_EDGES)
        return library_refuse("with job.dimensions, each has its own values, type, bins and stride; leave the job's 0");
    job->counters = narrowed(own->counters ? (double)own->counters : cells);
    return COUNTBENCH_OK;
}

/* One dimension without gaps is plain keys, which the most routes take. */
static void simplify(struct count_job *job)
{
    const struct dimension *only = job->dimensions;
    if (job->dimension_count > 1 || only->counters != job->counters || only->stride > 1 ||
        (job->rows > 1 && only->row_stride != job->events / job->rows))
        return;
    job->typed_keys = only->values;
    job->key_type = only->type;
    job->range = only->range;
    job->dimension_count = 0;
}

enum countbench_status library_read_job(const struct countbench_job *given, struct count_job *job,
                                        struct edge_outputs *outputs)
{
    struct countbench_job own = {0};
    if (copy_job(given, &own))
        return COUNTBENCH_INVALID;
    /* Integer sums are modulo 2^64, so their sign is only a way of reading them. */
    int total_type = PLACE_IN(total_types, own.total_type == COUNTBENCH_I64 ? COUNTBENCH_U64 : own.total_type),
        weight_type = PLACE_IN(weight_types, own.weight_type == COUNTBENCH_U64 ? COUNTBENCH_I64 : own.weight_type);
    if (total_type < 0)
        return library_refuse("job.total_type must be COUNTBENCH_U32, _U64, _I64 or _F64");
    if (weight_type < 0)
        return library_refuse("job.weight_type must be COUNTBENCH_NONE, _U32, _I64, _U64, _F32 or _F64");
    if (own.flags & ~(uint32_t)(COUNTBENCH_ACCUMULATE | COUNTBENCH_FLOAT_EDGES | COUNTBENCH_REPRODUCIBLE |
                                COUNTBENCH_ON_DEVICE | COUNTBENCH_HOST_BOUND))
        return library_refuse("job.flags has a bit that a job of libcountbench " COUNTBENCH_VERSION " cannot have");
    if (own.rank_order > COUNTBENCH_RANKS_STABLE)
        return library_refuse("job.rank_order must be 0, COUNTBENCH_RANKS_ANY or COUNTBENCH_RANKS_STABLE");
    if (own.ranks && !own.rank_order)
        return library_refuse("job.ranks is given without job.rank_order");
    if (own.weights && !own.weight_type)
        return library_refuse("job.weights is given without job.weight_type");

    *job = (struct count_job){
        .events = own.events,
        .counter_type = (enum counter_type)total_type,
        .totals = own.totals,
        .scratch = own.scratch,
        .stream = own.stream,
        .accumulate = own.flags & COUNTBENCH_ACCUMULATE,
        .weight_type = (enum weight_type)weight_type,
        .weights = own.weights,
        .rows = own.rows > 1 ? own.rows : 0,
        .rank_order = (enum rank_order)own.rank_order,
        .ranks = own.ranks,
        .host_bound = own.flags & COUNTBENCH_HOST_BOUND,
    };
    if (job->rows && job->weight_type && own.weight_row_stride) {
        if (own.weight_row_stride < own.events / job->rows)
            return library_refuse("job.weight_row_stride is shorter than a row");
        job->weight_row_gap = own.weight_row_stride - own.events / job->rows;
    }
    outputs->count = 0;
    RETURN_UNLESS_OK(read_dimensions(&own, job, outputs));
    simplify(job);
    const char *obstacle = job_obstacle(job);
    return obstacle ? library_refuse("%s", obstacle) : COUNTBENCH_OK;
}

static struct countbench_dimension public_dimension(struct dimension of)
{
    struct countbench_dimension shown = {.values = of.values,
                                         .type = key_types[of.type],
                                         .counters = of.counters,
                                         .stride = of.stride,
                                         .row_stride = of.row_stride};
    enum binning binning = binning_of(&of.range, of.type);
    if (binning != BINS_BY_TYPE)
        shown.edge_type = edge_types[edge_type_of(&of.range, of.type)];
    if (binning == BINS_GIVEN)
        shown.edges = of.range.edges;
    if (binning == BINS_EVEN) {
        shown.flags =
            (of.range.float_edges ? COUNTBENCH_FLOAT_EDGES : 0) | (of.range.exact_ends ? COUNTBENCH_EXACT_ENDS : 0);
        shown.low = of.range.low;
        shown.high = of.range.high;
        shown.first = of.range.first;
        shown.last = of.range.last;
    }
    return shown;
}

struct countbench_job library_public_job(const struct count_job *job, size_t scratch_bytes)
{
    struct countbench_job shown = {
        .size = sizeof shown,
        .events = job->events,
        .totals = job->totals,
        .counters = job->counters,
        .weights = job->weight_type ? job->weights : NULL,
        .total_type = total_types[job->counter_type],
        .weight_type = weight_types[job->weight_type],
        .flags = (job->accumulate ? COUNTBENCH_ACCUMULATE : 0) | (job->host_bound ? COUNTBENCH_HOST_BOUND : 0),
        .scratch = job->scratch,
        .scratch_bytes = scratch_bytes,
        .stream = job->stream,
        .rank_order = job->rank_order,
        .ranks = job->rank_order ? job->ranks : NULL,
        .rows = job->rows,
        .weight_row_stride = job->events / job_rows(job) + job->weight_row_gap,
    };
    for (uint32_t i = 0; i < job_dimension_count(job); i++)
        shown.dimensions[i] = public_dimension(job_dimension(job, i));
    return shown;
}
