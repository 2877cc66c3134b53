// Where a strategy's keys come from. input/ has the sources, and the loops that hand their keys to a kernel:
//
//     for_each_key(source, [&](uint32_t key) { ... });
//
// A source is `quads` groups of four keys, and up to six loose keys around them. To count something else (a predicate,
// a computed bucket), write a struct with `quads`, `uint4 quad(q)` and `uint32_t loose_key(i)`, which gives KEY_MISS
// past the last.
#pragma once

#include "input/simulation.cuh"
#include "strategy.h"

using countbench::ALL_LANES, countbench::WARP, countbench::u64;
using countbench::for_each_key, countbench::for_each_quad, countbench::for_rereading, countbench::LOOSE_QUADS;
using countbench::generated_source, countbench::memory_source, countbench::stored_source;
using countbench::simulated_source;
using countbench::team, countbench::whole_grid;

// Calls body(source), for a job of u32 keys.
template <class Body>
int with_u32_source(const count_job *job, Body body)
{
    if (job->generator)
        return body(generated_source(*job->generator, job->events));
    return body(memory_source(job->keys, job->events));
}

// The same for keys of any type.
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
