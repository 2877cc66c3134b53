// bincount and rank, whose keys name their totals.
#include "calls.h"
#include "counting.h"
#include "waiting.h"

static void check_keys(const framework &owner, array &keys)
{
    if (!keys.size()) // the frameworks give an empty list a float dtype
        keys.type = COUNTBENCH_I64;
    if (!is_integer(keys.type))
        owner.refuse_dtype(keys, "x", "hold integers (histogram takes floats)");
}

// Of a size that is given for all the dimensions, or for each.
static int64_t size_along(nb::handle sizes, size_t dimension, size_t dimensions, const char *name)
{
    if (is_sequence(sizes) && nb::len(sizes) != dimensions)
        raise(PyExc_ValueError, "`%s` has %zu sizes for %zu arrays in `x`", name, nb::len(sizes), dimensions);
    int64_t size = is_sequence(sizes) ? as_integer(sizes[dimension]) : as_integer(sizes);
    if (size < 0)
        raise(PyExc_ValueError, "`%s` must not be negative", name);
    return size;
}

static int64_t size_from_keys(const session &call, const array &keys)
{
    countbench_extent ends = find_extent(call, keys).value_or(countbench_extent{0, -1});
    if (ends.least < 0)
        raise(PyExc_ValueError, "`x` must have no negative elements; with `length` or `out` they are left uncounted");
    check_size(ends.greatest + 1);
    return ends.greatest + 1;
}

nb::object bincount(framework &owner, nb::handle x, nb::handle weights, nb::handle minlength, nb::handle length,
                    nb::handle axis, bool reproducible, nb::handle out)
{
    std::vector<array> keys = read_dimensions(owner, x, "x");
    size_t dimensions = keys.size();
    for (array &each : keys)
        check_keys(owner, each);
    if (axis.is_none() && keys[0].shape.size() != 1)
        raise(PyExc_ValueError,
              "`x` must have one dimension, not %zu; give `axis` for a count of each row, or flatten it with .ravel()",
              keys[0].shape.size());

    counting call(owner, std::move(keys), weights, axis, out);
    bool is_fixed = call.out || !length.is_none();
    for (size_t i = 0; i < dimensions; i++) {
        int64_t least = size_along(minlength, i, dimensions, "minlength");
        int64_t size = !length.is_none() ? size_along(length, i, dimensions, "length")
                       : call.out        ? call.length_in_out(i)
                                         : std::max(size_from_keys(call, call.values[i]), least);
        if (call.out && size != call.length_in_out(i))
            raise(PyExc_ValueError, "`length` is %R, and `out` has shape %R", length.ptr(),
                  as_tuple(call.out.shape).ptr());
        if (size < least)
            raise(PyExc_ValueError, "`minlength` is %lld, and the size is fixed at %lld", (long long)least,
                  (long long)size);
        call.job.dimensions[i].counters = size;
    }
    if (!is_fixed && !call.values[0].size()) // NumPy then ignores the weights
        call.weights = {};
    return call.run(call.weights ? COUNTBENCH_F64 : COUNTBENCH_I64, reproducible).native;
}

nb::tuple rank(framework &owner, nb::handle x, nb::handle length, bool stable, nb::handle out)
{
    array keys = owner.read(x, "x");
    check_keys(owner, keys);
    session call(owner, keys.device);
    keys = call.contiguous(std::move(keys));
    array totals = read_out(call, out);
    int64_t size = !length.is_none() ? size_along(length, 0, 1, "length")
                   : totals          ? totals.size()
                                     : size_from_keys(call, keys);
    check_size(size);
    if (!size && keys.size())
        raise(PyExc_ValueError, "rank needs at least one total; `length` must be positive");

    countbench_job job = {};
    if (totals) {
        if (totals.shape != shape_of{size})
            raise(PyExc_ValueError, "`out` must have shape (%lld,), not %R", (long long)size,
                  as_tuple(totals.shape).ptr());
        check_counts_in(call, totals);
        owner.will_change(totals.native);
        job.flags = COUNTBENCH_ACCUMULATE;
    } else {
        totals = call.empty({size}, COUNTBENCH_I64);
    }
    array ranks = call.empty(keys.shape, totals.type);
    job.keys = keys.data;
    job.key_type = keys.type;
    job.events = keys.size();
    job.totals = totals.data;
    job.total_type = DTYPES[totals.type].bytes == 4 ? COUNTBENCH_U32 : COUNTBENCH_U64;
    job.counters = size;
    job.ranks = ranks.data;
    job.rank_order = stable || owner.is_deterministic().is(Py_True) ? COUNTBENCH_RANKS_STABLE : COUNTBENCH_RANKS_ANY;
    if (size)
        call.count(job);
    return nb::make_tuple(ranks.native, totals.native);
}
