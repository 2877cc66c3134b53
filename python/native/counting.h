// What bincount and the histograms share: from their arrays to the library's job, and from its totals to their result.
#pragma once

#include "framework.h"
#include "layout.h"

class counting : public session
{
  public:
    // `values` has an array for each dimension, all of one shape and on one device.
    counting(framework &owner, std::vector<array> values, nb::handle weights, nb::handle axis, nb::handle out);

    // Once each dimension of `job` has its counters and bins. Gives the totals, or adds them to `out` and gives that.
    array run(countbench_type dtype, bool reproducible);

    // The size that `out` fixes for a dimension.
    int64_t length_in_out(size_t dimension) const;

    std::vector<array> values;
    array weights, out;
    layout axes;
    countbench_job job = {};

  private:
    shape_of result_shape() const;
    void check_out(const shape_of &shape, countbench_type dtype) const;
    void place_values();
    countbench_type place_weights(countbench_type dtype);
};

// An array, or a tuple or list of them.
std::vector<array> read_dimensions(const framework &owner, nb::handle given, const char *name);

void check_size(double totals);

// Reads `out`, which may be None.
array read_out(const session &call, nb::handle given);
void check_counts_in(const session &call, const array &out);
