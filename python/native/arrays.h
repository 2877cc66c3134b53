// What NumPy's bincount and histogram need around a count. A function that queues work returns NULL, or what went
// wrong.
#pragma once

#include <cstdint>

// The integers stand first.
enum element { BOOL, U8, I8, U16, I16, U32, I32, U64, I64, F16, BF16, F32, F64, OTHER_ELEMENT };

// Contiguous, aligned, and on the current device.
struct array {
    void *data;
    uint64_t size;
    element type;
};

struct extent {
    double least, most;
};

// Of I64 or U64 values, counted from the least that their type holds. 0 to UINT64_MAX keeps all, and suits any type.
struct kept_integers {
    uint64_t least, most;
};

extern "C" {

bool countbench_python_is_capturing(void *stream);

// Of at least one element. A NaN wins both ends, as in NumPy. It waits for the stream.
const char *countbench_python_extent(array values, extent *ends, void *stream);

// Fills F32 or F64 edges as numpy.linspace does, which works in double unless `in_float`. Behind a count of at
// least one key, queued since the edges were allocated, it may run beside that count.
const char *countbench_python_linspace(array filled, extent ends, bool in_float, bool behind_count, void *stream);

// Whether each of those edges would be above the one before; `as_float` is for F32 edges. It needs no device.
bool countbench_python_edges_increase(extent ends, uint64_t bins, bool in_float, bool as_float);

// Writes each value's bin, or -1, as an I32. The values are compared in the edges' type: I64, U64 or F64.
const char *countbench_python_find_bins(array values, array edges, kept_integers kept, array keys, void *stream);

const char *countbench_python_zero(void *memory, uint64_t bytes, void *stream);

// Adds weights of any type to the I64, U64 or F64 totals of their integer keys.
const char *countbench_python_add_weights(array keys, array weights, array totals, void *stream);

// Copies or adds to an array of the same size. Integers, which come only from integers, wrap; floats are rounded.
const char *countbench_python_convert(array from, array to, bool add, void *stream);

// Writes each count over its bin's width and over the sum of all, as an F64. `parts` is F64 scratch of any size but 0.
const char *countbench_python_density(array counts, array edges, array parts, array densities, void *stream);
}
