// PyTorch or CuPy, through the calls that countbench/_frameworks.py gathers.
#pragma once

#include "array.h"

struct exchange_api;

class framework
{
  public:
    explicit framework(nb::object calls);

    bool is_watched(const nb::tuple &arrays) const;

    // The array where it lies. Only one with a stride of 0 or less is copied.
    array read(nb::handle native, const char *name) const;

    // A contiguous copy, with its axes in this order.
    array arranged(const array &from, const shape_of &order) const;

    // On the current device.
    array empty(shape_of shape, countbench_type type);

    [[noreturn]] void refuse_dtype(const array &given, const char *name, const char *wanted) const;

    nb::object calls;
    nb::object kind, current_device, current_stream, is_deterministic, will_change; // of `calls`, looked up once

  private:
    bool exchange(nb::handle native, array &read) const;
    array describe(nb::handle native, const char *name) const;

    const exchange_api *exchanges = nullptr;
    nb::object is_negated, describes, allocates, address_of, plain_subclass, dtypes[std::size(DTYPES)];
    std::vector<nb::handle> watchers; // which `calls` keeps alive
};

// For the length of a call, its first array's device is the current one.
class session
{
  public:
    session(framework &owner, int device);
    session(const session &) = delete;
    ~session();

    // Empty for None.
    array read(nb::handle native, const char *name) const;

    array empty(shape_of shape, countbench_type type) const;
    array contiguous(array from) const;
    array converted(array from, countbench_type type) const;

    // Both frameworks hand freed memory only to later work on the same stream, so it may go once the job is queued.
    void count(countbench_job &job) const;

    framework &owner;
    const int device;
    void *stream;

  private:
    nb::object context;
};
