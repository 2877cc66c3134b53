#include "events.h"

#include <string.h>

struct cpu_events cpu_events_of(const struct count_job *job)
{
    const uint32_t plain_needs = TAKES_ACCUMULATE | TAKES_WEIGHTS | TAKES_WIDE_WEIGHTS | TAKES_RANKS;
    struct cpu_events events = {*job, !(job_needs(job) & ~plain_needs), job->events / job_rows(job)};
    for (uint32_t which = 0; which < job_dimension_count(job); which++) {
        struct dimension of = events.dimensions[which] = job_dimension(job, which);
        events.edges[which] = even_edges_of(&of.range, of.type, of.counters);
    }
    return events;
}

static float bf16_number(struct bf16_bits value)
{
    float number;
    memcpy(&number, &(uint32_t){(uint32_t)value.bits << 16}, sizeof number);
    return number;
}

static float f16_number(struct f16_bits value)
{
    uint32_t size = value.bits & 0x7FFFu, widened = size << 13 | (size >= 0x7C00 ? 0x7F800000 : 0);
    float number;
    memcpy(&number, &widened, sizeof number);
    return number * (value.bits >> 15 ? -0x1p112f : 0x1p112f); /* the difference of the two exponents' biases */
}

/* clang-format off */
#define NUMBER(type, name, element, kind) \
    case type: \
        return _Generic((element){0}, struct f16_bits: f16_number(((const struct f16_bits *)values)[i]), \
                        struct bf16_bits: bf16_number(((const struct bf16_bits *)values)[i]), \
                        default: ((const element *)values)[i]);
/* clang-format on */

/* A long double holds every value exactly. */
static long double number_at(enum key_type type, const void *values, uint64_t i)
{
    switch (type) {
        KEY_TYPE_TABLE(NUMBER)
    }
    return NAN;
}

static long double edge_at(const struct dimension *of, const struct even_edges *even, uint32_t i)
{
    if (of->range.binning != BINS_GIVEN)
        return even_edge(even, i);
    enum key_type type = even->type == EDGES_F32   ? KEY_F32
                         : even->type == EDGES_F64 ? KEY_F64
                         : even->type == EDGES_I64 ? KEY_I64
                                                   : KEY_U64;
    long double edge = number_at(type, of->range.edges, i);
    return key_kind(of->type) == KIND_FLOAT ? (double)edge : edge;
}

/* Even bins are found by scaling, unless rounding puts the value beside that bin; any others by bisection. */
static uint32_t counter_of(const struct dimension *of, const struct even_edges *even, long double value)
{
    const struct bin_range *range = &of->range;
    if (binning_of(range, of->type) == BINS_BY_TYPE)
        return value >= 0 && value < of->counters ? (uint32_t)value : KEY_MISS;
    if (range->exact_ends &&
        (value < number_at(of->type, &range->first, 0) || value > number_at(of->type, &range->last, 0)))
        return KEY_MISS;
    value = even->type < EDGES_I64 ? (double)value : value;
    double scaled = range->binning == BINS_GIVEN ? -1 : ((double)value - even->low) / even->step;
    uint32_t bin = scaled >= 0 && scaled < of->counters ? (uint32_t)scaled : 0, past = of->counters;
    if (value >= edge_at(of, even, bin) && value < edge_at(of, even, bin + 1))
        return bin;
    if (!(value >= edge_at(of, even, 0) && value <= edge_at(of, even, past)))
        return KEY_MISS;
    for (bin = 0; bin + 1 < past;) {
        uint32_t middle = (bin + past) / 2;
        *(value >= edge_at(of, even, middle) ? &bin : &past) = middle;
    }
    return bin;
}

uint32_t cpu_decode(const struct cpu_events *events, uint64_t index)
{
    const struct count_job *job = &events->job;
    if (job->generator)
        return stream_key(job->generator, index);
    uint64_t row = job->rows > 1 ? index / events->row_length : 0, column = index - row * events->row_length;
    uint32_t total = (uint32_t)row;
    for (uint32_t which = 0; which < job_dimension_count(job); which++) {
        const struct dimension *of = &events->dimensions[which];
        long double value = number_at(of->type, of->values, row * of->row_stride + column * of->stride);
        uint32_t counter = counter_of(of, &events->edges[which], value);
        if (counter == KEY_MISS)
            return KEY_MISS;
        total = total * of->counters + counter;
    }
    return total;
}
