"""PyTorch and CuPy, as the binding asks for them. Neither is imported here: whoever has an array has done that."""

import functools
import sys
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from operator import attrgetter
from typing import Any, NoReturn

from ._dtypes import dtype_name
from ._native import Caller

# Beyond it the library works in pieces, which are then long enough to lose little.
SCRATCH_BYTES_MAX = 1 << 30
SCRATCH_BYTES_MIN = 1 << 20  # less is not worth another try

# The array, or a copy that holds its values; its address, dtype, device, shape and strides; and the strides' unit.
Description = tuple[Any, int, str, int, tuple[int, ...], tuple[int, ...], int]


class Framework(ABC):
    """What it makes lies on the current device, and comes from the framework's allocator on its current stream."""

    kind: type
    out_of_memory: type[Exception]
    current_device: Callable[[], int]
    current_stream: Callable[[int], int]
    using: Callable[[int], AbstractContextManager[object]]
    dtype: Callable[[str], Any]
    empty: Callable[[tuple[int, ...], tuple[int, ...], Any], Any]  # from a shape, the strides of C order and a dtype
    address_of: Callable[[Any], int]
    watchers: tuple[Callable[[], object], ...] = ()  # each says whether a tracer or a transform is at work
    plain_subclass: type | None = None  # if there is one, the other subclasses of `kind` have to see every call

    @abstractmethod
    def describe(self, native: Any, name: str) -> Description: ...

    @abstractmethod
    def arranged(self, native: Any, order: tuple[int, ...]) -> Any:
        """A copy in C order, with the axes in that order."""

    def is_deterministic(self) -> bool:
        return False

    def will_change(self, out: Any) -> None:  # noqa: B027
        """The framework cannot see a write through a pointer."""

    def is_in_order(self, edges: Any) -> bool:
        """Whether they are known to be as they were when they were last checked."""
        return False

    def note_in_order(self, edges: Any) -> None:  # noqa: B027
        """After they were checked."""

    def scratch(self, wanted_bytes: int) -> Any:
        """As much as there is room for, even nothing."""
        size = min(wanted_bytes, SCRATCH_BYTES_MAX)
        while True:
            try:
                return self.empty((size,), (1,), self.dtype("uint8"))
            except self.out_of_memory:
                if not size:
                    raise
                size = size // 4 if size >= 4 * SCRATCH_BYTES_MIN else 0


class Torch(Framework):
    """Some of PyTorch's calls take as long as a small count, so it uses what they wrap, as compiled code does."""

    def __init__(self, torch: Any) -> None:
        self.kind, self.out_of_memory, self.using = torch.Tensor, torch.cuda.OutOfMemoryError, torch.cuda.device
        self.dtype, self.address_of = functools.partial(getattr, torch), torch.Tensor.data_ptr
        self.empty = torch._C._dynamo.guards._empty_strided_cuda
        self.plain_subclass = torch.nn.Parameter
        self.watchers = (
            torch._C._len_torch_dispatch_stack,
            torch._C._is_torch_function_mode_enabled,
            torch._C._is_tracing,
            torch._C._are_functorch_transforms_active,
        )
        # A build without CUDA lacks these, and `describe` refuses all its tensors.
        self.current_device = getattr(torch._C, "_cuda_getDevice", int)
        self.current_stream = getattr(torch._C, "_cuda_getCurrentRawStream", int)
        self._torch, self._increment_version = torch, torch.autograd.graph.increment_version
        self._in_order: dict[int, tuple[int, object]] = {}

    def describe(self, native: Any, name: str) -> Description:
        if not isinstance(native, self._torch.Tensor):
            refuse_kind(native, name, "torch")
        if not native.is_cuda:
            raise ValueError(f"`{name}` is on {native.device}, not on a CUDA device; move it with .cuda()")
        if native.layout is not self._torch.strided or native.is_nested:
            raise TypeError(f"`{name}` must be a dense tensor, not a sparse or nested one")
        native = native.resolve_neg()
        dtype = dtype_name(native.dtype)
        return native, native.data_ptr(), dtype, native.get_device(), native.shape, native.stride(), 1

    def arranged(self, native: Any, order: tuple[int, ...]) -> Any:
        return native.permute(order).contiguous()

    def is_deterministic(self) -> bool:
        return bool(self._torch.are_deterministic_algorithms_enabled())

    def will_change(self, out: Any) -> None:
        if out.requires_grad:
            raise ValueError("`out` requires a gradient, which counting does not give")
        self._increment_version(out)

    def is_in_order(self, edges: Any) -> bool:
        noted = self._in_order.get(id(edges))
        return noted is not None and noted[0] == edges._version

    def note_in_order(self, edges: Any) -> None:
        if not edges.is_inference():  # those have no version
            key, noted = id(edges), self._in_order
            noted[key] = edges._version, weakref.ref(edges, lambda _: noted.pop(key, None))


class CuPy(Framework):
    def __init__(self, cupy: Any) -> None:
        ndarray, get_current_stream = cupy.ndarray, cupy.cuda.get_current_stream
        self.kind, self.out_of_memory, self.using = ndarray, cupy.cuda.memory.OutOfMemoryError, cupy.cuda.Device
        self.dtype, self.address_of = cupy.dtype, attrgetter("data.ptr")
        self.empty = lambda shape, strides, dtype: ndarray(shape, dtype)
        self.current_device = cupy.cuda.runtime.getDevice
        self.current_stream = lambda device: get_current_stream(device).ptr

    def describe(self, native: Any, name: str) -> Description:
        if not issubclass(type(native), self.kind):
            refuse_kind(native, name, "cupy")
        memory, dtype = native.data, native.dtype
        return native, memory.ptr, dtype_name(dtype), memory.device_id, native.shape, native.strides, dtype.itemsize

    def arranged(self, native: Any, order: tuple[int, ...]) -> Any:
        with native.device:
            return native.transpose(order).copy(order="C")


@functools.cache
def _caller(module: str) -> Caller:
    return Caller(Torch(sys.modules[module]) if module == "torch" else CuPy(sys.modules[module]))


class _Callers(dict[type, Caller | None]):
    def __missing__(self, kind: type) -> Caller | None:
        found = None
        for module, base in ("torch", "Tensor"), ("cupy", "ndarray"):
            if issubclass(kind, getattr(sys.modules.get(module), base, ())):
                found = _caller(module)
        return self.setdefault(kind, found)


CALLERS = _Callers()  # by the type of an array


def refuse_kind(native: Any, name: str, beside: str = "") -> NoReturn:
    """`beside` is the framework of the first argument, if this is another."""
    kind: type = type(native)
    if beside and CALLERS[kind]:
        raise TypeError(f"`{name}` must be a {beside} array, as the first argument is")
    raise TypeError(
        f"`{name}` must be a PyTorch or CuPy array on a CUDA device, not {kind.__module__}.{kind.__qualname__}"
    )
