"""PyTorch and CuPy behind one interface. Neither is imported here: whoever has an array has done that."""

import functools
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

from ._dtypes import dtype_name
from ._native import Array


class Framework(ABC):
    """What it makes lies on the current device, and comes from the framework's allocator on its current stream."""

    def __init__(self, module: Any) -> None:
        self.module = module

    @abstractmethod
    def read(self, native: Any, name: str) -> Array:
        """The array in C order; a copy only if it is laid out otherwise."""

    @abstractmethod
    def empty(self, size: int, dtype: str, device: int) -> Array: ...

    @abstractmethod
    def upload(self, values: Sequence[float], dtype: str, device: int) -> Any: ...

    @abstractmethod
    def cast(self, native: Any, dtype: str) -> Any: ...

    @abstractmethod
    def current_device(self) -> int: ...

    @abstractmethod
    def using(self, device: int) -> AbstractContextManager[object]: ...

    @abstractmethod
    def stream(self, device: int) -> int: ...

    def converted(self, array: Array, dtype: str) -> Array:
        return array if array.dtype == dtype else self.read(self.cast(array.native, dtype), dtype)

    def read_beside(self, first: Array, native: Any, name: str) -> Array:
        if framework_of(type(native), name) is not self:
            raise TypeError(f"`{name}` must be a {self.module.__name__} array, as the first argument is")
        array = self.read(native, name)
        if array.device != first.device:
            raise ValueError(f"`{name}` is on GPU {array.device}, and the first argument on GPU {first.device}")
        return array


class Torch(Framework):
    """torch.cuda's calls for the current device and stream take as long as a small count, so it uses what they wrap."""

    def read(self, native: Any, name: str) -> Array:
        if not native.is_cuda:
            raise ValueError(f"`{name}` is on {native.device}, not on a CUDA device; move it with .cuda()")
        if native.layout is not self.module.strided or native.is_nested:
            raise TypeError(f"`{name}` must be a dense tensor, not a sparse or nested one")
        if not native.is_contiguous() or native.is_neg():
            native = native.resolve_neg().contiguous()
        return Array(native, dtype_name(native.dtype), native.data_ptr(), native.numel(), native.get_device())

    def empty(self, size: int, dtype: str, device: int) -> Array:
        native = self.module.empty(size, dtype=getattr(self.module, dtype), device=self._device(device))
        return Array(native, dtype, native.data_ptr(), size, device)

    def upload(self, values: Sequence[float], dtype: str, device: int) -> Any:
        return self.module.tensor(values, dtype=getattr(self.module, dtype), device=self._device(device))

    def cast(self, native: Any, dtype: str) -> Any:
        return native.detach().to(getattr(self.module, dtype))

    def current_device(self) -> int:
        return int(self.module._C._cuda_getDevice())

    def using(self, device: int) -> AbstractContextManager[object]:
        return self.module.cuda.device(device)  # type: ignore[no-any-return]

    def stream(self, device: int) -> int:
        return int(self.module._C._cuda_getCurrentRawStream(device))

    @functools.cache  # noqa: B019 (there is one instance, and it stays)
    def _device(self, index: int) -> Any:
        return self.module.device("cuda", index)


class CuPy(Framework):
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

    def cast(self, native: Any, dtype: str) -> Any:
        return native.astype(dtype, copy=False)

    def current_device(self) -> int:
        return int(self.module.cuda.runtime.getDevice())

    def using(self, device: int) -> AbstractContextManager[object]:
        return self.module.cuda.Device(device)  # type: ignore[no-any-return]

    def stream(self, device: int) -> int:
        return int(self.module.cuda.get_current_stream(device).ptr)


@functools.cache
def _framework(module: str) -> Framework:
    return Torch(sys.modules[module]) if module == "torch" else CuPy(sys.modules[module])


@functools.cache
def find_framework(kind: type) -> Framework | None:
    for module, base in ("torch", "Tensor"), ("cupy", "ndarray"):
        if issubclass(kind, getattr(sys.modules.get(module), base, ())):
            return _framework(module)
    return None


def framework_of(kind: type, name: str) -> Framework:
    framework = find_framework(kind)
    if not framework:
        raise TypeError(
            f"`{name}` must be a PyTorch or CuPy array on a CUDA device, not {kind.__module__}.{kind.__qualname__}"
        )
    return framework
