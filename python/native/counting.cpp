#include "counting.h"

void check_size(double totals)
{
    if (totals > COUNTBENCH_COUNTERS_MAX)
        raise(PyExc_ValueError, "the result is too large: it needs %S totals, and the limit is 2**30",
              nb::steal(PyLong_FromDouble(totals)).ptr());
}

std::vector<array> read_dimensions(const framework &owner, nb::handle given, const char *name)
{
    std::vector<array> arrays;
    if (!is_sequence(given)) {
        arrays.push_back(owner.read(given, name));
        return arrays;
    }
    if (size_t count = nb::len(given); count < 1 || count > COUNTBENCH_DIMENSIONS_MAX)
        raise(PyExc_ValueError, "`%s` can have 1 to %d arrays, not %zu", name, COUNTBENCH_DIMENSIONS_MAX, count);
    for (nb::handle each : given) {
        arrays.push_back(owner.read(each, name));
        const array &first = arrays.front(), &last = arrays.back();
        if (last.device != first.device)
            raise(PyExc_ValueError, "the arrays of `%s` are on GPU %d and GPU %d", name, first.device, last.device);
        if (last.shape != first.shape)
            raise(PyExc_ValueError, "the arrays of `%s` must have the same shape, not %R and %R", name,
                  as_tuple(first.shape).ptr(), as_tuple(last.shape).ptr());
    }
    return arrays;
}

array read_out(const session &call, nb::handle given)
{
    array out = call.read(given, "out");
    if (out && (!out.native.is(given) || !out.is_contiguous()))
        raise(PyExc_ValueError, "`out` must be contiguous");
    return out;
}

void check_counts_in(const session &call, const array &out)
{
    if (!is_integer(out.type) || DTYPES[out.type].bytes < 4)
        call.owner.refuse_dtype(out, "out", "be int64, uint64, int32 or uint32 here");
}

counting::counting(framework &owner, std::vector<array> given, nb::handle given_weights, nb::handle axis,
                   nb::handle given_out)
    : session(owner, given[0].device), values(std::move(given)), weights(read(given_weights, "weights")),
      out(read_out(*this, given_out)), axes(values[0], axis)
{
    if (weights && weights.shape != values[0].shape)
        raise(PyExc_ValueError, "`weights` must have the same shape as the values, %R, not %R",
              as_tuple(values[0].shape).ptr(), as_tuple(weights.shape).ptr());
    if (weights && !weights.type)
        owner.refuse_dtype(weights, "weights", "hold real numbers");
    if (size_t wanted = axes.row_shape.size() + values.size(); out && out.shape.size() != wanted)
        raise(PyExc_ValueError, "`out` must have %zu dimension%s here, not %zu", wanted, wanted == 1 ? "" : "s",
              out.shape.size());
}

int64_t counting::length_in_out(size_t dimension) const
{
    return out.shape[axes.row_shape.size() + dimension];
}

shape_of counting::result_shape() const
{
    shape_of shape = axes.row_shape;
    double totals = std::max<uint64_t>(axes.rows, 1);
    for (size_t i = 0; i < values.size(); i++) {
        shape.push_back(job.dimensions[i].counters);
        totals *= std::max<uint64_t>(job.dimensions[i].counters, 1);
    }
    check_size(totals);
    return shape;
}

// It may have the dtype that the result would have, or another that such totals are kept in.
void counting::check_out(const shape_of &shape, countbench_type dtype) const
{
    if (out.shape != shape)
        raise(PyExc_ValueError, "the rows and bins give totals of shape %R, and `out` has %R", as_tuple(shape).ptr(),
              as_tuple(out.shape).ptr());
    if (out.type == dtype || (weights && out.type == COUNTBENCH_F64))
        return;
    if (!weights)
        return check_counts_in(*this, out);
    owner.refuse_dtype(out, "out", dtype == COUNTBENCH_F64 ? "be float64 here" : "be float64 or the weights' dtype");
}

void counting::place_values()
{
    job.events = values[0].size();
    job.rows = axes.rows;
    for (size_t i = 0; i < values.size(); i++) {
        std::optional<event_strides> strides = axes.strides_of(values[i]);
        if (!strides)
            values[i] = owner.arranged(values[i], axes.order);
        countbench_dimension &dimension = job.dimensions[i];
        dimension.values = values[i].data;
        dimension.type = values[i].type;
        dimension.stride = strides ? strides->event : 0;
        dimension.row_stride = strides ? strides->row : 0;
    }
}

// The narrowest of the library's types that holds the weights. Sums of integers wrap, so for a float result only u32
// weights, which leave them room, are summed as such.
static countbench_type weight_type_for(countbench_type given, countbench_type result)
{
    const dtype_facts &facts = DTYPES[given];
    if (given == COUNTBENCH_U32)
        return given;
    if (!is_integer(result))
        return facts.bytes < 4 || given == COUNTBENCH_F32 ? COUNTBENCH_F32 : COUNTBENCH_F64;
    return facts.bytes == 8 ? given : facts.kind == KIND_SIGNED ? COUNTBENCH_I64 : COUNTBENCH_U32;
}

// Returns the type that they are summed in.
countbench_type counting::place_weights(countbench_type dtype)
{
    countbench_type type = weight_type_for(weights.type, dtype);
    std::optional<event_strides> strides = axes.strides_of(weights);
    uint64_t row_events = job.events / std::max<uint64_t>(axes.rows, 1), row = strides ? strides->row : 0;
    bool in_place =
        strides && strides->event <= 1 && (!row || row == row_events || (row > row_events && type == weights.type));
    if (!in_place)
        weights = owner.arranged(weights, axes.order);
    if (type != weights.type) { // in the order of the memory, which has no gaps
        weights.shape = {int64_t(job.events)};
        weights.strides = {1};
        weights = converted(std::move(weights), type);
    }
    job.weights = weights.data;
    job.weight_type = type;
    job.weight_row_stride = in_place ? row : 0;
    return !is_integer(type) ? COUNTBENCH_F64 : DTYPES[type].kind == KIND_SIGNED ? COUNTBENCH_I64 : COUNTBENCH_U64;
}

array counting::run(countbench_type dtype, bool reproducible)
{
    shape_of shape = result_shape();
    if (out) {
        check_out(shape, dtype);
        dtype = out.type;
        owner.will_change(out.native);
    }
    place_values();
    bool narrow_counts = !weights && DTYPES[dtype].bytes == 4;
    countbench_type summed = weights ? place_weights(dtype) : narrow_counts ? COUNTBENCH_U32 : COUNTBENCH_I64;
    if (summed == COUNTBENCH_F64 && (reproducible || owner.is_deterministic().is(Py_True)))
        job.flags |= COUNTBENCH_REPRODUCIBLE;

    // New totals of the right width are converted where they lie.
    bool same_width = DTYPES[summed].bytes == DTYPES[dtype].bytes, adds = bool(out);
    bool as_they_are = same_width && is_integer(summed) == is_integer(dtype);
    array result = adds ? std::move(out) : empty(std::move(shape), dtype), apart;
    if (!axes.rows) // one empty row stands in, since the edges are still wanted
        apart = empty(shape_of(result.shape.end() - values.size(), result.shape.end()), summed);
    else if (!as_they_are && (adds || !same_width))
        apart = empty(result.shape, summed);
    const array &totals = apart ? apart : result;
    if (!totals.size())
        return result;

    job.totals = totals.data;
    job.total_type = summed;
    job.flags |= adds && !apart ? COUNTBENCH_ACCUMULATE : 0;
    count(job);
    if (!as_they_are && axes.rows)
        check(countbench_convert({totals.data, totals.size(), summed}, result.flat(),
                                 COUNTBENCH_ON_DEVICE | (adds ? COUNTBENCH_ACCUMULATE : 0), stream));
    return result;
}
