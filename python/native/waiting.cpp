#include "waiting.h"

#include "layout.h"
#include "runtime.h"

// Pinning is slow, so the memory is used again. The GIL guards this.
static std::vector<void *> idle;

pinned::pinned()
{
    if (idle.empty()) {
        check(countbench_python_pin(&memory, PARTS * sizeof(countbench_extent)));
        return;
    }
    memory = idle.back();
    idle.pop_back();
}

pinned::~pinned()
{
    idle.push_back(memory);
}

std::optional<countbench_extent> find_extent(const session &call, const array &values)
{
    if (!values.size())
        return std::nullopt;
    if (countbench_python_is_capturing(call.stream))
        raise(PyExc_RuntimeError, "a graph cannot wait to see the values: give bincount `length` or `out`, rank "
                                  "likewise, and a histogram its `range`");
    std::optional<event_strides> strides = layout(values, nb::none()).strides_of(values);
    array spaced = strides ? values : call.contiguous(values);
    pinned memory;
    auto *parts = static_cast<countbench_extent *>(memory.memory);
    uint32_t part_count = std::min<uint64_t>((values.size() + 4095) / 4096, pinned::PARTS);
    check(countbench_find_extents(spaced.flat(), strides ? strides->event : 1, parts, part_count, COUNTBENCH_ON_DEVICE,
                                  call.stream));
    check([&] {
        nb::gil_scoped_release unlocked;
        return countbench_python_synchronize(call.stream);
    }());
    countbench_extent whole = parts[0];
    for (countbench_extent *part = parts; part < parts + part_count; part++) {
        if (isnan(part->least))
            return *part;
        whole = {std::min(whole.least, part->least), std::max(whole.greatest, part->greatest)};
    }
    return whole;
}

order_check::order_check(const session &call, array edges, nb::handle given) : call(call), given(given)
{
    auto *in_order = static_cast<uint32_t *>(verdict.memory);
    *in_order = PENDING;
    check(countbench_check_edges(edges.flat(), in_order, COUNTBENCH_ON_DEVICE, call.stream));
}

// The memory must not be used again before the kernel has written to it.
order_check::~order_check()
{
    await();
}

countbench_status order_check::await() const
{
    nb::gil_scoped_release unlocked;
    return countbench_python_await(static_cast<uint32_t *>(verdict.memory), PENDING, call.stream);
}

void order_check::finish()
{
    check(await());
    if (!*static_cast<volatile uint32_t *>(verdict.memory))
        raise(PyExc_ValueError, "`bins` must increase monotonically, when an array");
    call.owner.calls.attr("note_in_order")(given);
}
