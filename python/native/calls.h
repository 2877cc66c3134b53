// The package's calls, once Python has read their bins. countbench/_native.pyi describes them.
#pragma once

#include "framework.h"

#include "kernels/input/edges.h"

// Even bins, ready for a dimension.
struct even_bins {
    even_bins(uint32_t bins, double low, double high, const char *dtype, const char *precision);

    countbench_dimension dimension;
    even_edges edges;
    countbench_type dtype; // of the edges that are returned, which may be wider than they are rounded to
};

nb::object bincount(framework &owner, nb::handle x, nb::handle weights, nb::handle minlength, nb::handle length,
                    nb::handle axis, bool reproducible, nb::handle out);

nb::tuple rank(framework &owner, nb::handle x, nb::handle length, bool stable, nb::handle out);

nb::list histogram(framework &owner, nb::handle values, nb::tuple bins, bool like_histogramdd, nb::handle weights,
                   nb::handle axis, bool density, bool reproducible, nb::handle out, bool with_edges);
