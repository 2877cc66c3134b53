// Keys that an earlier kernel wrote, and whose number only the device knows.
#pragma once

#include "sources.cuh"

namespace countbench
{

// As a memory_source it has all the keys that there is room for, by which the host lays a route out.
struct logged_source : memory_source {
    const u64 *written; // a multiple of four, which may be more than there is room for
};

// A kernel that may be given a log starts with this.
__device__ __forceinline__ memory_source as_written(const logged_source &log)
{
    memory_source keys = log;
    keys.quads = min(u64(log.quads), *log.written / 4);
    return keys;
}

template <class Source>
__device__ __forceinline__ const Source &as_written(const Source &source)
{
    return source;
}

} // namespace countbench
