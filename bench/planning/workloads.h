/* From a point on the axes to a workload. */
#pragma once

#include "bench/options.h"
#include "sweeps.h"

/* What the command line says about every workload. */
struct wishes {
    const struct options *options;
    const struct key_array *file; /* of --keys, or NULL */
    bool on_gpu;
    enum effort effort;
    struct bin_range range; /* of --range */
};

/* Fills in what follows from the point's values: the source, the bins, the type of the totals and the length. */
enum status workload_at(const struct wishes *wishes, const double point[AXES], struct workload *w);
