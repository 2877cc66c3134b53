// An array of either framework, its dtype, and the errors that the binding raises.
#pragma once

#include "kernels/input/types.h"
#include "lib/countbench.h"

#include <nanobind/nanobind.h>

#include <iterator>
#include <string_view>
#include <vector>

namespace nb = nanobind;

template <class... Arguments>
[[noreturn]] void raise(PyObject *kind, const char *format, Arguments... arguments)
{
    PyErr_Format(kind, format, arguments...);
    throw nb::python_error();
}

inline void check(countbench_status status)
{
    if (status != COUNTBENCH_OK)
        raise(status == COUNTBENCH_INVALID ? PyExc_ValueError : PyExc_RuntimeError, "%s", countbench_message());
}

// As operator.index, but clipped to 64 bits, which are past every limit.
inline int64_t as_integer(nb::handle number)
{
    Py_ssize_t value = PyNumber_AsSsize_t(number.ptr(), nullptr);
    if (value == -1 && PyErr_Occurred())
        throw nb::python_error();
    return value;
}

inline bool is_sequence(nb::handle given)
{
    return PyTuple_Check(given.ptr()) || PyList_Check(given.ptr());
}

struct dtype_facts {
    const char *name;
    int bytes;
    type_kind kind;
};

// In the order of countbench_type. COUNTBENCH_NONE stands for all other dtypes.
constexpr dtype_facts DTYPES[] = {
    {"", 1, KIND_FLOAT},          {"uint8", 1, KIND_UNSIGNED},  {"uint16", 2, KIND_UNSIGNED},
    {"uint32", 4, KIND_UNSIGNED}, {"uint64", 8, KIND_UNSIGNED}, {"int32", 4, KIND_SIGNED},
    {"int64", 8, KIND_SIGNED},    {"float32", 4, KIND_FLOAT},   {"float64", 8, KIND_FLOAT},
    {"float16", 2, KIND_FLOAT},   {"bfloat16", 2, KIND_FLOAT},  {"int8", 1, KIND_SIGNED},
    {"int16", 2, KIND_SIGNED},    {"bool", 1, KIND_UNSIGNED}};

inline countbench_type dtype_named(std::string_view name)
{
    size_t type = std::size(DTYPES) - 1;
    while (type && DTYPES[type].name != name)
        type--;
    return countbench_type(type);
}

inline bool is_integer(countbench_type type)
{
    return DTYPES[type].kind != KIND_FLOAT;
}

using shape_of = std::vector<int64_t>;

inline nb::tuple as_tuple(const shape_of &numbers)
{
    nb::tuple made = nb::steal<nb::tuple>(PyTuple_New(numbers.size()));
    for (size_t i = 0; i < numbers.size(); i++)
        PyTuple_SetItem(made.ptr(), i, PyLong_FromLongLong(numbers[i]));
    return made;
}

struct array {
    nb::object native; // which keeps the memory alive; empty for an argument that was not given
    char *data = nullptr;
    countbench_type type = COUNTBENCH_NONE;
    int device = 0;
    shape_of shape, strides; // in elements

    explicit operator bool() const { return native.is_valid(); }

    uint64_t size() const
    {
        uint64_t elements = 1;
        for (int64_t length : shape)
            elements *= length;
        return elements;
    }

    bool is_contiguous() const
    {
        for (int64_t axis = shape.size(), step = 1; axis--; step *= shape[axis])
            if (shape[axis] > 1 && strides[axis] != step)
                return !size();
        return true;
    }

    // Of one that is contiguous.
    countbench_array flat() const { return {data, size(), type}; }
};
