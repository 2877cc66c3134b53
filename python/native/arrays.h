// What NumPy's bincount and histogram need around a count. Each function returns NULL, or what went wrong.
#pragma once

#include <cstdint>

enum element { U8, I8, U16, I16, U32, I32, U64, I64, F32, F64, OTHER_ELEMENT };

// Contiguous, aligned, and on the current device.
struct array {
    void *data;
    uint64_t size;
    element type;
};

struct extent {
    double least, most;
};

extern "C" {

bool countbench_python_is_capturing(void *stream);

// Of at least one element. A NaN wins both ends, as in NumPy. It waits for the stream.
const char *countbench_python_extent(array values, extent *ends, void *stream);

// Fills F32 or F64 edges as numpy.linspace does, which works in double unless `in_float`. Behind a count of at
// least one key, queued since the edges were allocated, it may run beside that count.
const char *countbench_python_linspace(array edges, extent ends, bool in_float, bool behind_count, void *stream);

// Writes each value's bin, or -1, as an I32. The values are compared in the edges' type: I64, U64 or F64.
const char *countbench_python_find_bins(array values, array edges, array keys, void *stream);

const char *countbench_python_zero(void *memory, uint64_t bytes, void *stream);

// Adds weights of any type to the I64, U64 or F64 totals of their integer keys.
const char *countbench_python_add_weights(array keys, array weights, array totals, void *stream);
}
