// countbench._native: libcountbench and arrays.h, for Python. countbench/_native.pyi describes it.
#include "arrays.h"

#include <countbench.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>

#include <algorithm>
#include <stdexcept>

namespace nb = nanobind;
using namespace nb::literals;

namespace
{

struct dtype_facts {
    std::string_view name;
    element type;
    size_t bytes;
    countbench_type as_key, as_total;
    uint64_t counters_max = UINT64_MAX; // the library reads a narrow key as unsigned: negative ones start here
};

// A uint64 key that is too large for an int64 is a miss as either. The last row is for all other dtypes.
constexpr dtype_facts DTYPES[] = {
    {"int64", I64, 8, COUNTBENCH_I64, COUNTBENCH_U64},
    {"int32", I32, 4, COUNTBENCH_I32, COUNTBENCH_U32},
    {"int16", I16, 2, COUNTBENCH_U16, COUNTBENCH_NONE, 1 << 15},
    {"int8", I8, 1, COUNTBENCH_U8, COUNTBENCH_NONE, 1 << 7},
    {"uint64", U64, 8, COUNTBENCH_I64, COUNTBENCH_U64},
    {"uint32", U32, 4, COUNTBENCH_U32, COUNTBENCH_U32},
    {"uint16", U16, 2, COUNTBENCH_U16, COUNTBENCH_NONE},
    {"uint8", U8, 1, COUNTBENCH_U8, COUNTBENCH_NONE},
    {"bool", BOOL, 1, COUNTBENCH_U8, COUNTBENCH_NONE},
    {"float64", F64, 8, COUNTBENCH_NONE, COUNTBENCH_F64},
    {"float32", F32, 4, COUNTBENCH_F32, COUNTBENCH_NONE},
    {"float16", F16, 2, COUNTBENCH_NONE, COUNTBENCH_NONE},
    {"bfloat16", BF16, 2, COUNTBENCH_NONE, COUNTBENCH_NONE},
    {"", OTHER_ELEMENT, 1, COUNTBENCH_NONE, COUNTBENCH_NONE},
};

struct held_array : array {
    nb::object native;
    nb::str dtype;
    const dtype_facts *facts;
    int device;

    held_array(nb::object native, nb::str dtype, uintptr_t address, uint64_t size, int device)
        : native(native), dtype(dtype), device(device)
    {
        auto is_named = [name = nb::cast<std::string_view>(dtype)](auto &row) { return row.name == name; };
        facts = std::find_if(std::begin(DTYPES), std::end(DTYPES) - 1, is_named);
        static_cast<array &>(*this) = {reinterpret_cast<void *>(address), size, facts->type};
        if (size && !address)
            throw nb::value_error("an array has no memory of its own");
        if (size && address % facts->bytes)
            throw nb::value_error("an array is not aligned for its dtype; copy it first");
    }

    bool overlaps(const held_array &other) const
    {
        uintptr_t start = uintptr_t(data), other_start = uintptr_t(other.data);
        return size && other.size &&
               (other_start - start < size * facts->bytes || start - other_start < other.size * other.facts->bytes);
    }
};

void check(const char *problem)
{
    if (problem)
        throw std::runtime_error(problem);
}

void check(countbench_status status)
{
    if (status == COUNTBENCH_INVALID)
        throw nb::value_error(countbench_message());
    check(status == COUNTBENCH_OK ? nullptr : countbench_message());
}

void *as_stream(uintptr_t handle)
{
    return reinterpret_cast<void *>(handle);
}

// The weights as the library takes them into these totals, if it does.
countbench_type weight_type(const held_array &weights, const held_array &totals)
{
    if (totals.type == F64)
        return weights.type == F32 ? COUNTBENCH_F32 : COUNTBENCH_NONE;
    return weights.type == U32 ? COUNTBENCH_U32 : COUNTBENCH_NONE;
}

void count(const held_array &keys, const held_array *weights, const held_array &totals, bool accumulate,
           bool reproducible, nb::handle bins, uintptr_t stream, nb::handle framework)
{
    if (!totals.size)
        return;
    countbench_job job = {};
    job.size = sizeof job;
    job.keys = keys.data;
    job.events = keys.size;
    job.key_type = keys.facts->as_key;
    job.totals = totals.data;
    job.counters = std::min(totals.size, keys.facts->counters_max);
    job.total_type = totals.facts->as_total;
    job.weights = weights ? weights->data : nullptr;
    job.weight_type = weights ? weight_type(*weights, totals) : COUNTBENCH_NONE;
    job.stream = as_stream(stream);

    bool library_takes = !weights || job.weight_type, float_edges = false;
    if (!accumulate && (!library_takes || job.counters < totals.size)) {
        check(countbench_python_zero(totals.data, totals.size * totals.facts->bytes, job.stream));
        accumulate = true;
    }
    if (!library_takes)
        return check(countbench_python_add_weights(keys, *weights, totals, job.stream));

    if (!bins.is_none())
        std::tie(job.low, job.high, float_edges) = nb::cast<std::tuple<double, double, bool>>(bins);
    job.flags = (accumulate ? COUNTBENCH_ACCUMULATE : 0) | (float_edges ? COUNTBENCH_FLOAT_EDGES : 0) |
                (reproducible ? COUNTBENCH_REPRODUCIBLE : 0);
    check(countbench_scratch_bytes(&job, &job.scratch_bytes));
    nb::object scratch; // both frameworks hand freed memory only to later work on the same stream
    if (job.scratch_bytes) {
        scratch = framework.attr("scratch")(job.scratch_bytes, reproducible, keys.device);
        const array &granted = nb::cast<const held_array &>(scratch);
        job.scratch = granted.data;
        job.scratch_bytes = granted.size;
    }
    nb::gil_scoped_release unlocked; // a launch waits when the driver's queue is full
    check(countbench_count(&job));
}

std::pair<double, double> find_extent(const held_array &values, uintptr_t stream)
{
    extent ends;
    nb::gil_scoped_release unlocked;
    check(countbench_python_extent(values, &ends, as_stream(stream)));
    return {ends.least, ends.most};
}

} // namespace

NB_MODULE(_native, module)
{
    module.attr("VERSION") = countbench_version();
    module.attr("COUNTERS_MAX") = COUNTBENCH_COUNTERS_MAX;

    nb::class_<held_array>(module, "Array")
        .def(nb::init<nb::object, nb::str, uintptr_t, uint64_t, int>())
        .def_ro("native", &held_array::native)
        .def_ro("dtype", &held_array::dtype)
        .def_ro("size", &held_array::size)
        .def_ro("device", &held_array::device)
        .def("overlaps", &held_array::overlaps);

    module.def("count", count, "keys"_a, "weights"_a.none(), "totals"_a, "accumulate"_a, "reproducible"_a,
               "bins"_a.none(), "stream"_a, "framework"_a);
    module.def("extent", find_extent);
    module.def("is_capturing", [](uintptr_t stream) { return countbench_python_is_capturing(as_stream(stream)); });
    module.def("linspace", [](const held_array &edges, double low, double high, bool in_float, bool behind_count,
                              uintptr_t stream) {
        check(countbench_python_linspace(edges, {low, high}, in_float, behind_count, as_stream(stream)));
    });
    module.def("edges_increase", [](double low, double high, bool in_float, uint64_t bins, bool as_float) {
        return countbench_python_edges_increase({low, high}, bins, in_float, as_float);
    });
    module.def("find_bins", [](const held_array &values, const held_array &edges, uint64_t least, uint64_t most,
                               const held_array &keys, uintptr_t stream) {
        check(countbench_python_find_bins(values, edges, {least, most}, keys, as_stream(stream)));
    });
    module.def("convert", [](const held_array &from, const held_array &to, bool add, uintptr_t stream) {
        check(countbench_python_convert(from, to, add, as_stream(stream)));
    });
    module.def("density", [](const held_array &counts, const held_array &edges, const held_array &parts,
                             const held_array &densities, uintptr_t stream) {
        check(countbench_python_density(counts, edges, parts, densities, as_stream(stream)));
    });
}
