#include "framework.h"

#include "runtime.h"

#include <nanobind/ndarray.h>

#include <numeric>

// DLPack's DLPackExchangeAPI, as far as it is used. It reads a tensor in less time than Python asks for one attribute.
struct exchange_api {
    uint32_t major_version, minor_version;
    void *earlier_version, *allocate, *from_python, *to_python;
    int (*view_from_python)(void *object, nb::dlpack::dltensor *view);
};

framework::framework(nb::object given)
    : calls(given), kind(calls.attr("kind")), current_device(calls.attr("current_device")),
      current_stream(calls.attr("current_stream")), is_deterministic(calls.attr("is_deterministic")),
      will_change(calls.attr("will_change")), is_negated(nb::getattr(kind, "is_neg", nb::none())),
      describes(calls.attr("describe")), allocates(calls.attr("empty")), address_of(calls.attr("address_of")),
      plain_subclass(calls.attr("plain_subclass"))
{
    for (nb::handle watcher : calls.attr("watchers"))
        watchers.push_back(watcher);
    const char *name = "dlpack_exchange_api";
    nb::object capsule = nb::getattr(kind, "__dlpack_c_exchange_api__", nb::none());
    if (PyCapsule_IsValid(capsule.ptr(), name)) {
        auto *offered = static_cast<const exchange_api *>(PyCapsule_GetPointer(capsule.ptr(), name));
        exchanges = offered->major_version == 1 && offered->view_from_python ? offered : nullptr;
    }
}

static bool is_subclass(nb::handle type, nb::handle base)
{
    return PyType_IsSubtype(reinterpret_cast<PyTypeObject *>(type.ptr()), reinterpret_cast<PyTypeObject *>(base.ptr()));
}

bool framework::is_watched(const nb::tuple &arrays) const
{
    for (nb::handle watcher : watchers)
        if (PyObject_IsTrue(watcher().ptr()))
            return true;
    if (!plain_subclass.is_none())
        for (nb::handle given : arrays)
            if (nb::handle type = given.type(); !type.is(kind) && !type.is(plain_subclass) && is_subclass(type, kind))
                return true;
    return false;
}

static countbench_type type_of(nb::dlpack::dtype dtype)
{
    using code = nb::dlpack::dtype_code;
    auto of_kind = [&](type_kind kind) {
        for (size_t type = 1; type < std::size(DTYPES); type++)
            if (DTYPES[type].kind == kind && DTYPES[type].bytes * 8 == dtype.bits)
                return countbench_type(type);
        return COUNTBENCH_NONE;
    };
    switch (code(dtype.code)) {
    case code::Int:
        return of_kind(KIND_SIGNED);
    case code::UInt:
        return of_kind(KIND_UNSIGNED);
    case code::Float:
        return of_kind(KIND_FLOAT);
    case code::Bfloat:
        return COUNTBENCH_BF16;
    case code::Bool:
        return COUNTBENCH_BOOL;
    default:
        return COUNTBENCH_NONE;
    }
}

// Whether it is an ordinary array on a GPU. What is wrong with any other is for `describe` to say.
bool framework::exchange(nb::handle native, array &read) const
{
    nb::dlpack::dltensor view;
    if (!exchanges || !is_subclass(native.type(), kind))
        return false;
    if (exchanges->view_from_python(native.ptr(), &view)) {
        PyErr_Clear();
        return false;
    }
    if (view.device.device_type != nb::device::cuda::value || (view.ndim && !view.strides))
        return false;
    read = {nb::borrow(native),
            static_cast<char *>(view.data) + view.byte_offset,
            type_of(view.dtype),
            view.device.device_id,
            shape_of(view.shape, view.shape + view.ndim),
            shape_of(view.strides, view.strides + view.ndim)};
    return is_integer(read.type) || is_negated.is_none() || !is_negated(native).is(Py_True);
}

array framework::describe(nb::handle native, const char *name) const
{
    constexpr int NATIVE = 0, ADDRESS = 1, DTYPE = 2, DEVICE = 3, SHAPE = 4, STRIDES = 5, UNIT = 6;
    nb::tuple facts = nb::cast<nb::tuple>(describes(native, name));
    array read = {facts[NATIVE], reinterpret_cast<char *>(nb::cast<uintptr_t>(facts[ADDRESS])),
                  dtype_named(nb::cast<const char *>(facts[DTYPE])), nb::cast<int>(facts[DEVICE])};
    int64_t unit = nb::cast<int64_t>(facts[UNIT]);
    for (nb::handle length : nb::handle(facts[SHAPE]))
        read.shape.push_back(nb::cast<int64_t>(length));
    for (nb::handle step : nb::handle(facts[STRIDES])) // as 0, a stride of part of an element leads to a copy
        read.strides.push_back(nb::cast<int64_t>(step) % unit ? 0 : nb::cast<int64_t>(step) / unit);
    return read;
}

static shape_of same_order(const array &of)
{
    shape_of order(of.shape.size());
    std::iota(order.begin(), order.end(), 0);
    return order;
}

array framework::read(nb::handle native, const char *name) const
{
    array read;
    if (!exchange(native, read))
        read = describe(native, name);
    for (size_t axis = 0; axis < read.shape.size(); axis++)
        if (read.shape[axis] > 1 && read.strides[axis] < 1 && read.size())
            return arranged(read, same_order(read));
    return read;
}

array framework::arranged(const array &from, const shape_of &order) const
{
    return read(calls.attr("arranged")(from.native, as_tuple(order)), "a copy");
}

array framework::empty(shape_of shape, countbench_type type)
{
    array made = {{}, nullptr, type, 0, std::move(shape)};
    made.strides.assign(made.shape.size(), 1);
    for (size_t axis = made.shape.size(); axis-- > 1;)
        made.strides[axis - 1] = made.strides[axis] * std::max<int64_t>(made.shape[axis], 1);
    if (!dtypes[type].is_valid())
        dtypes[type] = calls.attr("dtype")(DTYPES[type].name);
    made.native = allocates(as_tuple(made.shape), as_tuple(made.strides), dtypes[type]);
    made.data = reinterpret_cast<char *>(nb::cast<uintptr_t>(address_of(made.native)));
    return made;
}

void framework::refuse_dtype(const array &given, const char *name, const char *wanted) const
{
    nb::object dtype = nb::str(nb::handle(given.native.attr("dtype"))).attr("removeprefix")("torch.");
    raise(PyExc_TypeError, "`%s` must %s, not %S", name, wanted, dtype.ptr());
}

session::session(framework &owner, int device) : owner(owner), device(device)
{
    stream = reinterpret_cast<void *>(nb::cast<uintptr_t>(owner.current_stream(device)));
    if (nb::cast<int>(owner.current_device()) != device) {
        context = owner.calls.attr("using")(device);
        context.attr("__enter__")();
    }
}

session::~session()
{
    try {
        if (context.is_valid())
            context.attr("__exit__")(nb::none(), nb::none(), nb::none());
    } catch (nb::python_error &error) {
        error.discard_as_unraisable(context);
    }
}

array session::read(nb::handle native, const char *name) const
{
    array read = native.is_none() ? array() : owner.read(native, name);
    if (read && read.device != device)
        raise(PyExc_ValueError, "`%s` is on GPU %d, and the first argument on GPU %d", name, read.device, device);
    return read;
}

array session::empty(shape_of shape, countbench_type type) const
{
    array made = owner.empty(std::move(shape), type);
    made.device = device;
    return made;
}

array session::contiguous(array from) const
{
    return from.is_contiguous() ? std::move(from) : owner.arranged(from, same_order(from));
}

array session::converted(array from, countbench_type type) const
{
    if (from.type == type)
        return from;
    array to = empty(from.shape, type);
    from = contiguous(std::move(from));
    check(countbench_convert(from.flat(), to.flat(), COUNTBENCH_ON_DEVICE, stream));
    return to;
}

// An H100 counts so many in about the time that the host takes to make the call.
constexpr uint64_t HOST_BOUND_EVENTS = 1 << 21;
// For so few, asking for scratch and allocating it would take longer than it could save.
constexpr uint64_t SCRATCHLESS_EVENTS = 1 << 17;

void session::count(countbench_job &job) const
{
    job.size = sizeof job;
    job.flags |= COUNTBENCH_ON_DEVICE;
    job.stream = stream;
    if (job.events <= HOST_BOUND_EVENTS && !countbench_python_is_capturing(stream))
        job.flags |= COUNTBENCH_HOST_BOUND;
    bool needs_all = job.flags & COUNTBENCH_REPRODUCIBLE || job.rank_order == COUNTBENCH_RANKS_STABLE;
    if (needs_all || job.events > SCRATCHLESS_EVENTS)
        check(countbench_scratch_bytes(&job, &job.scratch_bytes));
    array scratch;
    if (job.scratch_bytes) {
        scratch = needs_all ? empty({int64_t(job.scratch_bytes)}, COUNTBENCH_U8)
                            : owner.read(owner.calls.attr("scratch")(job.scratch_bytes), "scratch");
        job.scratch = scratch.data;
        job.scratch_bytes = scratch.size();
    }
    check([&] {
        nb::gil_scoped_release unlocked; // a launch waits when the driver's queue is full
        return countbench_count(&job);
    }());
}
