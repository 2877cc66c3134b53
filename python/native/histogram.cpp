// Histograms in one dimension or several.
#include "calls.h"
#include "counting.h"
#include "runtime.h"
#include "waiting.h"

#include <list>

even_bins::even_bins(uint32_t bins, double low, double high, const char *dtype_name, const char *precision)
    : dimension(), dtype(dtype_named(dtype_name))
{
    bool in_double = dtype_named(precision) == COUNTBENCH_F64;
    dimension.counters = bins;
    dimension.low = low;
    dimension.high = high;
    dimension.flags = in_double ? 0 : COUNTBENCH_FLOAT_EDGES;
    dimension.edge_type = in_double ? dtype : dtype_named(precision);

    int bytes = DTYPES[dimension.edge_type].bytes;
    bin_range range = {low, high, !in_double, BINS_EVEN, bytes == 2 ? EDGES_F16 : bytes == 4 ? EDGES_F32 : EDGES_F64};
    edges = even_edges_of(&range, KEY_F64, bins);
}

namespace
{

// The columns of NumPy's (N, D) sample, where they lie.
std::vector<array> columns_of(const array &sample)
{
    std::vector<array> columns;
    for (int64_t i = 0; i < sample.shape[1]; i++)
        columns.push_back({sample.native, sample.data + i * sample.strides[1] * DTYPES[sample.type].bytes, sample.type,
                           sample.device, shape_of{sample.shape[0]}, shape_of{sample.strides[0]}});
    return columns;
}

// The narrowest of the library's types that holds the edges.
countbench_type edge_type_for(countbench_type given)
{
    if (DTYPES[given].bytes == 8)
        return given;
    return is_integer(given) ? COUNTBENCH_I64 : COUNTBENCH_F32;
}

class binned : public counting
{
  public:
    using counting::counting;

    void read_bins(size_t which, nb::object bins, bool with_edges)
    {
        if (PyCallable_Check(bins.ptr())) {
            std::optional<countbench_extent> ends = find_extent(*this, values[which]);
            bins = ends ? bins(nb::make_tuple(ends->least, ends->greatest)) : bins(nb::none());
        }
        if (const even_bins * even; nb::try_cast(bins, even, false))
            use_even(which, *even, with_edges);
        else if (nb::isinstance<nb::tuple>(bins))
            use_given(which, uploaded(nb::cast<nb::bytes>(bins[0]), dtype_named(nb::cast<const char *>(bins[1]))));
        else
            use_given(which, on_device(bins));
    }

    void finish_checks()
    {
        for (; !checks.empty(); checks.pop_front())
            checks.front().finish();
    }

    // Even edges that were worked out in a narrow type may be due in a wider one.
    void finish_edges()
    {
        for (size_t i = 0; i < values.size(); i++)
            if (edges[i])
                edges[i] = converted(std::move(edges[i]), edge_dtypes[i]);
    }

    array densities(array totals) const
    {
        countbench_array flat_edges[COUNTBENCH_DIMENSIONS_MAX];
        uint64_t cells = 1;
        for (size_t i = 0; i < values.size(); i++) {
            flat_edges[i] = edges[i].flat();
            cells *= flat_edges[i].size - 1;
        }
        array result = totals.type == COUNTBENCH_F64 ? totals : empty(totals.shape, COUNTBENCH_F64);
        array scratch =
            cells > COUNTBENCH_DENSITY_SCRATCH ? empty({COUNTBENCH_DENSITY_SCRATCH}, COUNTBENCH_F64) : array();
        check(countbench_density(totals.flat(), flat_edges, values.size(), reinterpret_cast<double *>(result.data),
                                 reinterpret_cast<double *>(scratch.data), COUNTBENCH_ON_DEVICE, stream));
        return result;
    }

    array edges[COUNTBENCH_DIMENSIONS_MAX];

  private:
    void use_even(size_t which, const even_bins &bins, bool with_edges)
    {
        countbench_dimension &dimension = job.dimensions[which] = bins.dimension;
        if (!with_edges)
            return;
        edges[which] = empty({int64_t(dimension.counters + 1)}, countbench_type(dimension.edge_type));
        edge_dtypes[which] = bins.dtype;
        dimension.edges_out = edges[which].data;
    }

    void use_given(size_t which, array given)
    {
        compared[which] = converted(given, edge_type_for(given.type));
        job.dimensions[which].counters = given.size() - 1;
        job.dimensions[which].edges = compared[which].data;
        job.dimensions[which].edge_type = compared[which].type;
        edge_dtypes[which] = given.type;
        edges[which] = std::move(given);
    }

    array uploaded(nb::bytes packed, countbench_type type) const
    {
        if (countbench_python_is_capturing(stream))
            raise(PyExc_ValueError, "in a graph, edges must be on the device already");
        array given = empty({int64_t(packed.size() / DTYPES[type].bytes)}, type);
        check(countbench_python_upload(given.data, packed.c_str(), packed.size(), stream));
        return given;
    }

    array on_device(nb::handle bins)
    {
        array given = contiguous(read(bins, "bins"));
        if (!given.type)
            owner.refuse_dtype(given, "bins", "hold real numbers");
        if (given.shape.size() != 1 || given.size() < 2)
            raise(PyExc_ValueError, "`bins` must be 1d, with at least two edges, when an array");
        if (!owner.calls.attr("is_in_order")(bins).is(Py_True) && !countbench_python_is_capturing(stream))
            checks.emplace_back(*this, given, bins);
        return given;
    }

    array compared[COUNTBENCH_DIMENSIONS_MAX];
    countbench_type edge_dtypes[COUNTBENCH_DIMENSIONS_MAX];
    std::list<order_check> checks;
};

} // namespace

nb::list histogram(framework &owner, nb::handle given, nb::tuple bins, bool like_histogramdd, nb::handle weights,
                   nb::handle axis, bool density, bool reproducible, nb::handle out, bool with_edges)
{
    const char *name = like_histogramdd ? "sample" : "a";
    std::vector<array> values = read_dimensions(owner, given, name);
    for (const array &each : values)
        if (!each.type)
            owner.refuse_dtype(each, name, "hold real numbers");
    if (like_histogramdd && !is_sequence(given) && values[0].shape.size() == 2)
        values = columns_of(values[0]);
    if (values.size() != bins.size())
        raise(PyExc_ValueError, "there are bins for %zu dimensions, and values for %zu", bins.size(), values.size());

    binned call(owner, std::move(values), weights, axis, out);
    if (call.out && density)
        raise(PyExc_ValueError, "densities cannot be added to `out`; divide the counts at the end");
    for (size_t i = 0; i < call.values.size(); i++)
        call.read_bins(i, bins[i], with_edges || density);
    if (call.out) // a refusal must leave it as it was
        call.finish_checks();

    countbench_type dtype = like_histogramdd ? COUNTBENCH_F64 : call.weights ? call.weights.type : COUNTBENCH_I64;
    array totals = call.run(dtype, reproducible);
    call.finish_edges();
    nb::list results;
    results.append(density ? call.densities(std::move(totals)).native : totals.native);
    for (size_t i = 0; with_edges && i < call.values.size(); i++)
        results.append(call.edges[i].native);
    call.finish_checks();
    return results;
}
