"""PyTorch and CuPy behind one interface. Neither is imported here: whoever has an array has done that."""

import functools
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, NoReturn

from . import _native
from ._dtypes import dtype_name
from ._native import Array

# Beyond it the library works in pieces, which are then long enough to lose little.
SCRATCH_BYTES_MAX = 1 << 30
SCRATCH_BYTES_MIN = 1 << 20  # less is not worth another try
REQUIRED = 2  # of Framework.determinism


class Framework(ABC):
    """What it makes lies on the current device, and comes from the framework's allocator on its current stream."""

    current_device: Callable[[], int]
    stream: Callable[[int], int]  # the current one of a device
    determinism: Callable[[], int]  # 0; 1 if the user wants a warning where runs may differ; or REQUIRED
    mark_changed: Callable[[Any], None]  # since the framework cannot see a write through a pointer

    def __init__(self, module: Any, kind: type, out_of_memory: type[Exception]) -> None:
        self.module, self.kind, self.out_of_memory = module, kind, out_of_memory

    @abstractmethod
    def read(self, native: Any, name: str) -> Array:
        """The array in C order; a copy only if it is laid out otherwise."""

    @abstractmethod
    def empty(self, size: int, dtype: str, device: int) -> Array: ...

    @abstractmethod
    def upload(self, values: Sequence[float], dtype: str, device: int) -> Any: ...

    @abstractmethod
    def using(self, device: int) -> AbstractContextManager[object]: ...

    def scratch(self, wanted_bytes: int, needs_all: bool, device: int) -> Array:
        """Unless it needs all, the library makes do with what there is room for, even nothing."""
        if needs_all:
            return self.empty(wanted_bytes, "uint8", device)
        size = min(wanted_bytes, SCRATCH_BYTES_MAX)
        while size:
            try:
                return self.empty(size, "uint8", device)
            except self.out_of_memory:
                size = size // 4 if size >= 4 * SCRATCH_BYTES_MIN else 0
        return self.empty(0, "uint8", device)

    def converted(self, array: Array, dtype: str) -> Array:
        if array.dtype == dtype:
            return array
        copy = self.empty(array.size, dtype, array.device)
        _native.convert(array, copy, False, self.stream(array.device))
        return copy

    def read_beside(self, first: Array, native: Any, name: str) -> Array:
        if not isinstance(native, self.kind):
            refuse_kind(native, name, self.module.__name__)
        array = self.read(native, name)
        if array.device != first.device:
            raise ValueError(f"`{name}` is on GPU {array.device}, and the first argument on GPU {first.device}")
        return array


class Torch(Framework):
    """Some of PyTorch's calls take as long as a small count, so it uses what they wrap, and looks them up once."""

    def __init__(self, module: Any) -> None:
        super().__init__(module, module.Tensor, module.cuda.OutOfMemoryError)
        self._strided, self._empty_strided = module.strided, module.empty_strided
        self._dtype = functools.cache(functools.partial(getattr, module))
        self._device = functools.cache(functools.partial(module.device, "cuda"))
        self.determinism = module.get_deterministic_debug_mode
        self.mark_changed = module.autograd.graph.increment_version
        if module.backends.cuda.is_built():  # otherwise `read` refuses every tensor
            self.current_device, self.stream = module._C._cuda_getDevice, module._C._cuda_getCurrentRawStream

    def read(self, native: Any, name: str) -> Array:
        if not native.is_cuda:
            raise ValueError(f"`{name}` is on {native.device}, not on a CUDA device; move it with .cuda()")
        if native.layout is not self._strided or native.is_nested:
            raise TypeError(f"`{name}` must be a dense tensor, not a sparse or nested one")
        if not native.is_contiguous() or native.is_neg():
            native = native.resolve_neg().contiguous()
        return self.hold(native)

    def hold(self, native: Any) -> Array:
        return Array(native, dtype_name(native.dtype), native.data_ptr(), native.numel(), native.get_device())

    def empty(self, size: int, dtype: str, device: int) -> Array:
        native = self._empty_strided((size,), (1,), dtype=self._dtype(dtype), device=self._device(device))
        return Array(native, dtype, native.data_ptr(), size, device)

    def upload(self, values: Sequence[float], dtype: str, device: int) -> Any:
        return self.module.tensor(values, dtype=self._dtype(dtype), device=self._device(device))

    def using(self, device: int) -> AbstractContextManager[object]:
        return self.module.cuda.device(device)  # type: ignore[no-any-return]


class CuPy(Framework):
    def __init__(self, module: Any) -> None:
        super().__init__(module, module.ndarray, module.cuda.memory.OutOfMemoryError)
        self.current_device = module.cuda.runtime.getDevice
        self.stream = lambda device: module.cuda.get_current_stream(device).ptr
        self.determinism = lambda: 0
        self.mark_changed = lambda native: None

    def read(self, native: Any, name: str) -> Array:
        if not native.flags.c_contiguous:
            with native.device:
                native = native.copy(order="C")
        return Array(native, dtype_name(native.dtype), native.data.ptr, native.size, native.data.device_id)

    def empty(self, size: int, dtype: str, device: int) -> Array:
        native = self.module.empty(size, dtype)
        return Array(native, dtype, native.data.ptr, size, device)

    def upload(self, values: Sequence[float], dtype: str, device: int) -> Any:
        return self.module.asarray(values, dtype)

    def using(self, device: int) -> AbstractContextManager[object]:
        return self.module.cuda.Device(device)  # type: ignore[no-any-return]


@functools.cache
def _framework(module: str) -> Framework:
    return Torch(sys.modules[module]) if module == "torch" else CuPy(sys.modules[module])


@functools.cache
def find_framework(kind: type) -> Framework | None:
    for module, base in ("torch", "Tensor"), ("cupy", "ndarray"):
        if issubclass(kind, getattr(sys.modules.get(module), base, ())):
            return _framework(module)
    return None


def refuse_kind(native: Any, name: str, beside: str = "") -> NoReturn:
    """`beside` is the framework of the first argument, if this is another."""
    kind: type = type(native)
    if beside and find_framework(kind):
        raise TypeError(f"`{name}` must be a {beside} array, as the first argument is")
    raise TypeError(
        f"`{name}` must be a PyTorch or CuPy array on a CUDA device, not {kind.__module__}.{kind.__qualname__}"
    )
