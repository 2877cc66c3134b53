// Where a strategy's keys come from. input/ has the sources, and the loops that hand their keys to a kernel:
//
//     for_each_key(source, [&](uint32_t key) { ... });
//
// A source is `quads` groups of four keys, and up to six loose keys around them. To count something else (a predicate,
// a computed bucket), write a struct with `quads`, `uint4 quad(q)` and `uint32_t loose_key(i)`, which gives KEY_MISS
// past the last.
#pragma once

#include "input/event_decoder.cuh"
#include "input/simulation.cuh"
#include "strategy.h"

using countbench::ALL_LANES, countbench::WARP, countbench::u64;
using countbench::decoded_source, countbench::simulated_source;
using countbench::for_each_key, countbench::for_each_quad, countbench::for_rereading, countbench::LOOSE_QUADS;
using countbench::generated_source, countbench::memory_source, countbench::stored_source;
using countbench::team, countbench::whole_grid;

// Calls body(source), for a job of u32 keys.
template <class Body>
int with_u32_source(const count_job *job, Body body)
{
    if (job->generator)
        return body(generated_source(*job->generator, job->events));
    return body(memory_source(job->keys, job->events));
}

inline uint32_t event_bytes(const count_job *job)
{
    uint32_t bytes = 0;
    for (uint32_t d = 0; d < job_dimension_count(job); d++)
        bytes += key_bytes(job_dimension(job, d).type);
    return bytes;
}

// Whether the job's keys can only be read as a decoded_source.
inline bool takes_decoding(const count_job *job)
{
    return job_needs(job) & (TAKES_ANY_VALUES | TAKES_DIMENSIONS);
}

// The same events, in a form that takes no decoding if there is one.
inline count_job simplest_form(const count_job *job)
{
    count_job same = *job;
    if (const dimension &only = job->dimensions[0]; job->dimension_count == 1 && only.stride == 1 && job->rows <= 1)
        same.dimension_count = 0, same.typed_keys = only.values, same.key_type = only.type, same.range = only.range;
    // With the other sign, these keys miss where they did.
    if (same.range.binning == BINS_BY_TYPE)
        same.key_type = same.key_type == KEY_U64                               ? KEY_I64
                        : same.key_type == KEY_I8 && job->counters <= 1 << 7   ? KEY_U8
                        : same.key_type == KEY_I16 && job->counters <= 1 << 15 ? KEY_U16
                                                                               : same.key_type;
    return same;
}

// with_u32_source for keys that take no decoding.
template <class Body>
int with_source(const count_job *job, Body body)
{
    switch (job->key_type) {
    case KEY_U32:
    case KEY_I32:
        return with_u32_source(job, body);
    case KEY_U8:
        return body(stored_source<uint8_t>(job->typed_keys, job->events));
    case KEY_U16:
        return body(stored_source<uint16_t>(job->typed_keys, job->events));
    case KEY_I64:
        return body(stored_source<int64_t>(job->typed_keys, job->events));
    case KEY_F32:
        return body(
            stored_source<float, countbench::float_bins>(job->typed_keys, job->events, {job->range, job->counters}));
    case KEY_F64:
    case KEY_F16:
    case KEY_BF16:
    case KEY_I8:
    case KEY_I16:
    case KEY_U64:
        break;
    }
    return cudaErrorNotSupported;
}

// The same for any job of one row. The kernel should take its source as a `const __grid_constant__`.
template <class Body>
int with_any_source(const count_job *job, Body body)
{
    if (job->simulated)
        return body(simulated_source{*job->generator, job->events});
    count_job same = simplest_form(job);
    return takes_decoding(&same) ? body(decoded_source<>(&same)) : with_source(&same, body);
}
