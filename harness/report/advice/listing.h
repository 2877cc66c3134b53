/* The code that ends the advice, for the reader to paste. */
#pragma once

#include "harness/report/formats/sheet.h"
#include "harness/workload/workload.h"

struct listing {
    FILE *out;
    enum format format; /* Markdown fences the code, and text indents it */
};

void listing_start(const struct listing *listing, const char *language);
void listing_end(const struct listing *listing);

/* One line or several. */
__attribute__((format(printf, 2, 3))) void listing_add(const struct listing *listing, const char *format, ...);

/* What the code calls the values of a dimension, and its given edges. */
const char *listing_values_name(const struct workload *workload, uint32_t which);
struct label listing_edges_name(const struct workload *workload, uint32_t which);

/* The library's call that counts this workload. */
void listing_of_c(const struct listing *listing, const struct workload *workload);
void listing_of_python(const struct listing *listing, const struct workload *workload);

/* How a kernel uses <countbench/counter.cuh>. Zero is the plainest way. */
struct header_use {
    bool sized;            /* otherwise the counter takes what the launch can spare */
    uint32_t shared_bytes; /* if it is sized */
    uint64_t log_bytes;
    bool ranks_by_tile;
};

/* A kernel that counts this workload's events as they arise, and its launch. */
void listing_of_kernel(const struct listing *listing, const struct workload *workload, struct header_use use);
