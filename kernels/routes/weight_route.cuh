// What the routes of weighted `auto` share. Each has a layout that dispatch/ fills in, and sum_by(job, layout, source),
// which queues it.
#pragma once

#include "../countbench/fixed_point.cuh"
#include "../input/weight_reader.cuh"
#include "route.cuh"

namespace countbench
{

// ROW(enum, the name by which a test can force it). The last six force what a sample on the device may choose.
#define WEIGHT_ROUTE_TABLE(ROW)                                                                                        \
    ROW(DIRECT, "direct")                                                                                              \
    ROW(TILES, "tiles")                                                                                                \
    ROW(WINDOWS, "windows")                                                                                            \
    ROW(CACHED, "cached")                                                                                              \
    ROW(CACHED_OR_PASSES, "cached_or_passes")                                                                          \
    ROW(CACHED_OR_PARTITION, "cached_or_partition")                                                                    \
    ROW(PASSES, "passes")                                                                                              \
    ROW(PARTITION, "partition")                                                                                        \
    ROW(SPANNING_CACHE, "spanning_cache")                                                                              \
    ROW(SPANNING_WINDOWS, "spanning_windows")                                                                          \
    ROW(WINDOWS_OF_DOUBLES, "windows_of_doubles")                                                                      \
    ROW(CACHED_DOUBLES, "cached_doubles")

enum class weight_route : uint32_t { NONE, WEIGHT_ROUTE_TABLE(TYPE_ENUM) };

constexpr uint32_t TAKES_ANY_PAIRS = TAKES_KEY_TYPES | TAKES_ANY_VALUES | TAKES_DIMENSIONS | TAKES_ACCUMULATE |
                                     TAKES_WEIGHTS | TAKES_WIDE_WEIGHTS | TAKES_ONLY_WEIGHTED;

template <class Source>
using total_of = sum_of<typename Source::weight>;

template <class Source>
total_of<Source> *totals_for(const count_job *job, const Source &)
{
    return static_cast<total_of<Source> *>(job->totals);
}

// Calls body(weight) with a value of the type that the job names.
template <class Body>
auto with_weight_type(const count_job *job, Body body)
{
#define WEIGHT_CASE(type, name, element, totals)                                                                       \
    case type:                                                                                                         \
        return body(element());
    switch (job->weight_type) {
        WEIGHT_TYPE_TABLE(WEIGHT_CASE)
    case WEIGHTS_NONE:
        break;
    }
#undef WEIGHT_CASE
    return body(uint32_t()); // strategy_refusal has turned such a job away
}

// Calls body(source), for a job without rows. A kernel that is short of registers is compiled for the common keys APART
// from the others.
template <class Weight, bool APART = false, class Body>
int with_pairs_of(const count_job *job, Body body)
{
    pair_source<key_kinds::INTEGERS, Weight> integers(job);
    if constexpr (sizeof(Weight) == sizeof(uint32_t))
        if (integers.plain_integers && integers.keys_aligned && integers.key_size == sizeof(uint32_t))
            return body(pair_source<key_kinds::WORDS, Weight>(job));
    if constexpr (APART && sizeof(Weight) == sizeof(uint32_t))
        if (job->key_type == KEY_F32 && !takes_decoding(job) && integers.keys_aligned)
            return body(pair_source<key_kinds::FLOATS, Weight>(job));
    if constexpr (APART)
        if (integers.plain_integers)
            return body(integers);
    return body(pair_source<key_kinds::ANY, Weight>(job));
}

template <bool APART = false, class Body>
int with_pairs(const count_job *job, Body body)
{
    return with_weight_type(job, [&](auto weight) { return with_pairs_of<decltype(weight), APART>(job, body); });
}

// One of so many ranges that cover the whole.
__device__ __forceinline__ key_range part_of(key_range whole, uint32_t part, uint32_t parts)
{
    uint32_t size = (whole.size + parts - 1) / parts;
    return whole.part(part * size, size);
}

} // namespace countbench
