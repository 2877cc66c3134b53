// What the host has to learn from the device: the extent of values, and whether edges are in order.
#pragma once

#include "framework.h"

#include <optional>

// Both ends are NaN if any element is. An empty array has none.
std::optional<countbench_extent> find_extent(const session &call, const array &values);

// Memory that a kernel writes straight to, which saves a copy.
class pinned
{
  public:
    static constexpr uint32_t PARTS = 1024;

    pinned();
    pinned(const pinned &) = delete;
    ~pinned();

    void *memory;
};

// Checks edges on the device while the host goes on to queue the count, so that the device is not left idle.
class order_check
{
  public:
    order_check(const session &call, array edges, nb::handle given);
    ~order_check();

    void finish();

  private:
    static constexpr uint32_t PENDING = 2;

    countbench_status await() const;

    const session &call;
    nb::handle given;
    pinned verdict;
};
