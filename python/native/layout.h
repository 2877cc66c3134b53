// How the axes of an array become rows of events.
#pragma once

#include "array.h"

#include <algorithm>
#include <optional>

// As in a countbench_dimension: 0 where there is nothing to step over.
struct event_strides {
    uint64_t event, row;
};

class layout
{
  public:
    // `axis` is None for all of them, an integer, or a sequence of integers.
    layout(const array &first, nb::handle axis)
    {
        size_t axes = first.shape.size();
        shape_of counted;
        if (is_sequence(axis))
            for (nb::handle each : axis)
                add_axis(counted, each, axes);
        else if (!axis.is_none())
            add_axis(counted, axis, axes);
        order.reserve(axes);
        for (size_t i = 0; i < axes && !axis.is_none(); i++)
            if (!std::count(counted.begin(), counted.end(), i)) {
                order.push_back(i);
                row_shape.push_back(first.shape[i]);
                rows *= first.shape[i];
            }
        for (size_t i = 0; i < axes; i++)
            if (axis.is_none() || std::count(counted.begin(), counted.end(), i))
                order.push_back(i);
        // The order of a row's events does not matter, so that of the memory serves a transposed array too.
        std::sort(order.begin() + row_shape.size(), order.end(),
                  [&](int64_t a, int64_t b) { return first.strides[a] > first.strides[b]; });
    }

    // Of an array with the first one's shape, if two strides can say where its elements lie.
    std::optional<event_strides> strides_of(const array &values) const
    {
        auto event = common_stride(values, row_shape.size(), order.size()),
             row = common_stride(values, 0, row_shape.size());
        if (!values.size())
            return event_strides{};
        return event && row ? std::optional(event_strides{*event, *row}) : std::nullopt;
    }

    shape_of order;     // of the axes: first those that tell the rows apart, then those that are counted
    shape_of row_shape; // the lengths of the former
    uint64_t rows = 1;

  private:
    static void add_axis(shape_of &counted, nb::handle given, int64_t axes)
    {
        int64_t axis = as_integer(given);
        if (axis < -axes || axis >= axes)
            raise(PyExc_ValueError, "`axis` %S is out of bounds for an array of dimension %d", given.ptr(), int(axes));
        if (std::count(counted.begin(), counted.end(), (axis + axes) % axes))
            raise(PyExc_ValueError, "`axis` repeats %S", given.ptr());
        counted.push_back((axis + axes) % axes);
    }

    std::optional<uint64_t> common_stride(const array &values, size_t first, size_t end) const
    {
        int64_t stride = 0, spanned = 0;
        for (size_t i = end; i-- > first;) {
            int64_t length = values.shape[order[i]], step = values.strides[order[i]];
            if (length == 1)
                continue;
            if (stride && step != spanned)
                return std::nullopt;
            stride = stride ? stride : step;
            spanned = step * length;
        }
        return stride;
    }
};
