"""Importing this registers the PyTorch operators `torch.ops.countbench.*`, which traced and saved programs call.

Their kernels are the eager calls. Each call has three: one with a fixed size, one that waits for the device and so must
stay out of CUDA graphs, and one that adds to `out`.
"""

from collections.abc import Callable
from operator import index
from typing import Any, NamedTuple, cast

import torch

from . import _bincount, _edges, _histogram
from ._bins import Range, list_edges
from ._dtypes import dtype_name
from ._frameworks import Torch, refuse_kind
from ._native import Array


class _Shape(NamedTuple):
    """What the checks ask of an Array, for a tensor that has no memory and whose size may be a symbol."""

    native: Any
    dtype: str
    size: int
    device: int

    def overlaps(self, other: Array) -> bool:
        return False


class _Shapes(Torch):
    def hold(self, native: Any) -> Array:
        return cast(Array, _Shape(native, dtype_name(native.dtype), native.numel(), native.device.index))


_SHAPES = _Shapes(torch)
_LIBRARY = torch.library.Library("countbench", "DEF")
_WAITS = (torch.Tag.cudagraph_unsafe,) if hasattr(torch.Tag, "cudagraph_unsafe") else ()


def _define(schema: str, kernel: Callable[..., Any], shapes: Callable[..., Any], *tags: Any) -> Any:
    name = _LIBRARY.define(schema, tags=(torch.Tag.pt2_compliant_tag, *tags))
    operator = getattr(torch.ops.countbench, name).default
    torch.library.register_kernel(operator, None, kernel, lib=_LIBRARY)  # on any device, so as to refuse the others
    torch.library.register_fake(operator, shapes, lib=_LIBRARY)
    _LIBRARY.impl(name, torch.library.fallthrough_kernel, "Autograd")  # no gradient flows back
    return operator


def _check_tensors(**arguments: Any) -> None:
    for name, array in arguments.items():
        if array is not None and not isinstance(array, torch.Tensor):
            refuse_kind(array, name, "torch")


def _size(value: Any) -> Any:
    return value if value is None or isinstance(value, (int, torch.SymInt)) else index(value)


def _bincount_shapes(x: Any, weights: Any, minlength: int, length: int | None, reproducible: bool) -> Any:
    _bincount.check(_SHAPES, x, weights, minlength, length, None)
    if length is None:
        length = torch.library.get_ctx().new_dynamic_size()
        if weights is not None and x.numel() == 0:
            weights = None
    return x.new_empty(length, dtype=torch.int64 if weights is None else torch.float64)


def _bincount_into_kernel(*arguments: Any) -> None:
    _bincount.run(*arguments)


def _bincount_into_shapes(x: Any, weights: Any, minlength: int, length: int | None, _: bool, out: Any) -> None:
    _bincount.check(_SHAPES, x, weights, minlength, length, out)
    _SHAPES.mark_changed(out)


_KEYS = "Tensor x, Tensor? weights, SymInt minlength, SymInt? length, bool reproducible"
_bincount_fixed = _define(f"bincount({_KEYS}) -> Tensor", _bincount.run, _bincount_shapes)
_bincount_waiting = _define(
    f"bincount_waiting({_KEYS}) -> Tensor", _bincount.run, _bincount_shapes, torch.Tag.dynamic_output_shape, *_WAITS
)
_bincount_into = _define(
    f"bincount_into({_KEYS}, Tensor(a!) totals) -> ()", _bincount_into_kernel, _bincount_into_shapes
)


def call_bincount(x: Any, weights: Any, minlength: Any, length: Any, reproducible: bool, out: Any) -> Any:
    _check_tensors(weights=weights, out=out)
    arguments = x, weights, _size(minlength), _size(length), bool(reproducible)
    if out is None:
        return _bincount_waiting(*arguments) if length is None else _bincount_fixed(*arguments)
    _bincount_into(*arguments, out)
    return out


def _histogram_operator(body: Callable[..., tuple[Any, Any]]) -> Callable[..., Any]:
    """From the schema's flat arguments to those of `_histogram.run`. An operator may return none of its inputs."""

    def operator(
        a: Any,
        weights: Any,
        bins: int | None,
        given: Any,
        ends: list[float] | None,
        precision: str,
        low_rest: int | None,
        high_rest: int | None,
        density: bool,
        reproducible: bool,
        out: Any = None,
    ) -> Any:
        span = None if ends is None else Range(ends[0], ends[1], precision, low_rest, high_rest)
        counts, edges = body(a, weights, bins, given, span, density, reproducible, out)
        if given is not None:
            edges = edges.detach().clone(memory_format=torch.contiguous_format)
        return (counts, edges) if out is None else edges

    return operator


def _histogram_shapes(
    a: Any, weights: Any, bins: int | None, given: Any, span: Range | None, density: bool, _: bool, out: Any
) -> tuple[Any, Any]:
    has_ends = given is not None or span is not None
    values, weight_array, _totals, bins = _histogram.check(_SHAPES, a, weights, bins, has_ends, density, out)
    if given is None:
        edges = a.new_empty(bins + 1, dtype=getattr(torch, _edges.even_dtype(values.dtype, span)))
    else:
        edges = _edges.read_edges(_SHAPES, values, given).native
    if out is not None:
        _SHAPES.mark_changed(out)
        return out, edges
    dtype = "float64" if density else _histogram.dtype_for(weight_array)
    return a.new_empty(edges.numel() - 1, dtype=getattr(torch, dtype)), edges


_VALUES = (
    "Tensor a, Tensor? weights, int? bins, Tensor? edges, float[]? range, str precision, int? low_rest, "
    "int? high_rest, bool density, bool reproducible"
)
_BODIES = _histogram_operator(_histogram.run), _histogram_operator(_histogram_shapes)
_histogram_fixed = _define(f"histogram({_VALUES}) -> (Tensor, Tensor)", *_BODIES)
_histogram_waiting = _define(f"histogram_waiting({_VALUES}) -> (Tensor, Tensor)", *_BODIES, *_WAITS)
_histogram_into = _define(f"histogram_into({_VALUES}, Tensor(a!) totals) -> Tensor", *_BODIES)


def _edges_beside(a: Any, given: Any) -> Any:
    if isinstance(given, torch.Tensor):
        return given if given.is_cuda else given.to(a.device)
    if hasattr(given, "__array__"):  # whose values torch.compile does not know
        return torch.as_tensor(given).to(a.device)
    listed, dtype = list_edges(given)
    return torch.tensor(listed, dtype=getattr(torch, dtype), device=a.device)


def call_histogram(
    a: Any, weights: Any, bins: int | None, given: Any, span: Range | None, density: bool, reproducible: bool, out: Any
) -> tuple[Any, Any]:
    _check_tensors(weights=weights, out=out)
    edges = None if given is None else _edges_beside(a, given)
    ends = (None, "", None, None) if span is None else ([span.low, span.high], *span[2:])
    arguments = a, weights, bins, edges, *ends, density, bool(reproducible)
    if out is not None:
        return out, _histogram_into(*arguments, out)
    counts, edges = _histogram_waiting(*arguments) if edges is None and span is None else _histogram_fixed(*arguments)
    return counts, edges
