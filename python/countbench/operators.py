"""Importing this registers the PyTorch operators `torch.ops.countbench.*`, which traced and saved programs call.

Their kernels are the eager calls, which also do the checking. Each call has three: one with a fixed size, one that
waits for the device and so must stay out of CUDA graphs, and one that adds to `out`.
"""

import functools
from collections.abc import Callable, Sequence
from operator import index
from typing import Any, NamedTuple

import torch

from . import _batching, _inductor
from ._bins import Bins, list_edges
from ._dtypes import dtype_name
from ._edges import even_dtype, native_bins
from ._frameworks import CALLERS, refuse_kind
from ._histogram import common_dtype
from ._keys import SEQUENCES

_CALLER: Any = CALLERS[torch.Tensor]
_LIBRARY = torch.library.Library("countbench", "DEF")
_WAITS = (torch.Tag.cudagraph_unsafe,) if hasattr(torch.Tag, "cudagraph_unsafe") else ()


class _Operators(NamedTuple):
    fixed: Any
    waiting: Any
    into: Any


def _define(schema: str, kernel: Callable[..., Any], shapes: Callable[..., Any], *tags: Any) -> Any:
    name = _LIBRARY.define(schema, tags=(torch.Tag.pt2_compliant_tag, *tags))
    operator = getattr(torch.ops.countbench, name).default
    _LIBRARY.impl(name, kernel, "CompositeExplicitAutograd")  # on any device, so as to refuse the others
    torch.library.register_fake(operator, _inductor.calling_directly(operator, kernel, shapes), lib=_LIBRARY)
    _LIBRARY.impl(name, torch.library.fallthrough_kernel, "Autograd")  # no gradient flows back
    _batching.register(operator, _LIBRARY)
    return operator


def _define_all(
    name: str, arguments: str, results: str, kernel: Callable[..., Any], shapes: Callable[..., Any], *tags: Any
) -> _Operators:
    """An operator may return none of its inputs, so of its results the one with `out` keeps only any ranks."""
    ranks = name == "rank"

    def into_kernel(*given: Any) -> Any:
        made = kernel(*given)
        return made[0] if ranks else None

    def into_shapes(x: Any, *given: Any) -> Any:
        torch.autograd.graph.increment_version(given[-1])
        return x.new_empty(x.shape, dtype=given[-1].dtype) if ranks else None

    into = f"{name}_into({arguments}, Tensor(a!) totals) -> {'Tensor' if ranks else '()'}"
    return _Operators(
        _define(f"{name}({arguments}) -> {results}", kernel, shapes),
        _define(f"{name}_waiting({arguments}) -> {results}", kernel, shapes, *tags, *_WAITS),
        _define(into, into_kernel, into_shapes),
    )


def _check_tensors(name: str, *arrays: Any) -> None:
    for array in arrays:
        if array is not None and not isinstance(array, torch.Tensor):
            refuse_kind(array, name, "torch")


def _integer(value: Any) -> Any:
    return value if isinstance(value, (int, torch.SymInt)) else index(value)


def _integers(given: Any, repeats: int = 1) -> list[Any] | None:
    if given is None:
        return None
    return [_integer(each) for each in given] if isinstance(given, SEQUENCES) else [_integer(given)] * repeats


def _row_shape(first: Any, axis: list[int] | None) -> list[Any]:
    if axis is None:
        return []
    return [size for i, size in enumerate(first.shape) if i not in axis and i - first.ndim not in axis]


def _bincount_kernel(
    x: list[Any], weights: Any, axis: Any, minlength: Any, length: Any, reproducible: bool, out: Any = None
) -> Any:
    return _CALLER.bincount(x, weights, minlength, length, axis, reproducible, out)


def _bincount_shapes(x: list[Any], weights: Any, axis: Any, minlength: Any, length: Any, reproducible: bool) -> Any:
    if length is None:
        length = [torch.library.get_ctx().new_dynamic_size() for _ in x]
        if weights is not None and x[0].numel() == 0:
            weights = None
    dtype = torch.int64 if weights is None else torch.float64
    return x[0].new_empty([*_row_shape(x[0], axis), *length], dtype=dtype)


_bincount = _define_all(
    "bincount",
    "Tensor[] x, Tensor? weights, int[]? axis, SymInt[] minlength, SymInt[]? length, bool reproducible",
    "Tensor",
    _bincount_kernel,
    _bincount_shapes,
    torch.Tag.dynamic_output_shape,
)


def call_bincount(x: Any, weights: Any, minlength: Any, length: Any, axis: Any, reproducible: bool, out: Any) -> Any:
    keys = list(x) if isinstance(x, SEQUENCES) else [x]
    _check_tensors("x", *keys)
    _check_tensors("weights", weights)
    _check_tensors("out", out)
    sizes = _integers(minlength, len(keys)), _integers(length, len(keys))
    arguments = keys, weights, _integers(axis), *sizes, reproducible
    if out is None:
        return _bincount.waiting(*arguments) if length is None else _bincount.fixed(*arguments)
    _bincount.into(*arguments, out)
    return out


def _rank_kernel(x: Any, length: int | None, stable: bool, out: Any = None) -> Any:
    return _CALLER.rank(x, length, stable, out)


def _rank_shapes(x: Any, length: Any, stable: bool) -> Any:
    size = torch.library.get_ctx().new_dynamic_size() if length is None else length
    return x.new_empty(x.shape, dtype=torch.int64), x.new_empty(size, dtype=torch.int64)


_rank = _define_all(
    "rank",
    "Tensor x, SymInt? length, bool stable",
    "(Tensor, Tensor)",
    _rank_kernel,
    _rank_shapes,
    torch.Tag.dynamic_output_shape,
)


def call_rank(x: Any, length: Any, stable: bool, out: Any) -> tuple[Any, Any]:
    _check_tensors("out", out)
    arguments = x, None if length is None else _integer(length), stable
    if out is not None:
        return _rank.into(*arguments, out), out
    ranks, counts = _rank.waiting(*arguments) if length is None else _rank.fixed(*arguments)
    return ranks, counts


# A schema has no lists of tuples, so each dimension's Bins are spread over several lists. `kinds` has a word for each:
# "edges", "found" for a range that the values give, or else the dtype of the range's bounds.
_BINS = "SymInt[] bins, float[] ranges, str kinds, int? low_rest, int? high_rest"


def _gathered(numbers: Sequence[Any], ranges: Sequence[float], kinds: str, *rests: Any) -> list[Bins | None]:
    """None stands for given edges."""
    bins: list[Bins | None] = []
    for i, kind in enumerate(kinds.split(",")):
        span = None if kind == "found" else (ranges[2 * i], ranges[2 * i + 1], kind, rests[0], rests[1])
        bins.append(None if kind == "edges" else (numbers[i], span, None))
    return bins


@functools.lru_cache(maxsize=1024)
def _native_even(dtype: str, like_histogramdd: bool, *spread: Any) -> tuple[Any, ...]:
    return tuple(bins and native_bins(dtype, bins, like_histogramdd) for bins in _gathered(*spread))


def _histogram_kernel(
    values: list[Any],
    weights: Any,
    axis: Any,
    edges: list[Any],
    numbers: list[int],
    ranges: list[float],
    kinds: str,
    low_rest: int | None,
    high_rest: int | None,
    like_histogramdd: bool,
    density: bool,
    reproducible: bool,
    out: Any = None,
) -> list[Any]:
    """Returns the totals; and if it had to find a range, also the edges that were not given."""
    dtype, finds = common_dtype(values), "found" in kinds
    bins = even = _native_even(dtype, like_histogramdd, tuple(numbers), tuple(ranges), kinds, low_rest, high_rest)
    if edges:
        bins = tuple(_filled(even, edges))
    results: list[Any] = _CALLER.histogram(
        values, bins, like_histogramdd, weights, axis, density, reproducible, out, finds
    )
    return results[:1] + [made for made, each in zip(results[1:], even, strict=True) if each] if finds else results


def _filled(gapped: Sequence[Any], fillings: Sequence[Any]) -> list[Any]:
    rest = iter(fillings)
    return [next(rest) if each is None else each for each in gapped]


def _histogram_shapes(values: list[Any], weights: Any, axis: Any, edges: list[Any], *rest: Any) -> list[Any]:
    bins, (like_histogramdd, density, _) = _gathered(*rest[:5]), rest[5:]
    first, common = values[0], common_dtype(values)
    sizes = _filled([each and each[0] for each in bins], [given.numel() - 1 for given in edges])
    dtype = torch.float64 if like_histogramdd or density else torch.int64 if weights is None else weights.dtype
    results = [first.new_empty([*_row_shape(first, axis), *sizes], dtype=dtype)]
    for number, span, _ in filter(None, bins if "found" in rest[2] else ()):
        results.append(first.new_empty(number + 1, dtype=getattr(torch, even_dtype(common, span, like_histogramdd))))
    return results


_histogram = _define_all(
    "histogram",
    f"Tensor[] values, Tensor? weights, int[]? axis, Tensor[] edges, {_BINS}, bool like_histogramdd, bool density, "
    "bool reproducible",
    "Tensor[]",
    _histogram_kernel,
    _histogram_shapes,
)


def _even_edges_kernel(like: Any, number: int, low: float, high: float, bounds: str, like_histogramdd: bool) -> Any:
    bins = native_bins(dtype_name(like.dtype), (number, (low, high, bounds, None, None), None), like_histogramdd)
    return _CALLER.histogram(like, (bins,), False, None, None, False, False, None, True)[1]


def _even_edges_shapes(like: Any, number: Any, low: float, high: float, bounds: str, like_histogramdd: bool) -> Any:
    dtype = even_dtype(dtype_name(like.dtype), (low, high, bounds, None, None), like_histogramdd)
    return like.new_empty(number + 1, dtype=getattr(torch, dtype))


# Apart from the count, so that a compiler drops it unless the edges are used.
_even_edges = _define(
    "even_edges(Tensor like, SymInt bins, float low, float high, str bounds, bool like_histogramdd) -> Tensor",
    _even_edges_kernel,
    _even_edges_shapes,
)


def _edges_beside(first: Any, given: Any) -> Any:
    if isinstance(given, torch.Tensor):
        return given if given.is_cuda else given.to(first.device)
    if hasattr(given, "__array__"):  # whose values torch.compile does not know
        return torch.as_tensor(given).to(first.device)
    listed, dtype = list_edges(given)
    return torch.tensor(listed, dtype=getattr(torch, dtype), device=first.device)


def call_histogram(
    values: Sequence[Any],
    bins: list[Bins],
    like_histogramdd: bool,
    weights: Any,
    axis: Any,
    density: bool,
    reproducible: bool,
    out: Any,
) -> list[Any]:
    _check_tensors("sample", *values)
    _check_tensors("weights", weights)
    _check_tensors("out", out)
    edges = [None if given is None else _edges_beside(values[0], given) for _, _, given in bins]
    kinds = ["edges" if given is not None else "found" if span is None else span[2] for _, span, given in bins]
    spans = [span or (0.0, 0.0, "", None, None) for _, span, _ in bins]
    options = (
        [each for each in edges if each is not None],
        [0 if number is None else _integer(number) for number, _, _ in bins],
        [end for span in spans for end in span[:2]],
        ",".join(kinds),
        *spans[0][3:],
        like_histogramdd,
        density,
        reproducible,
    )
    if "found" in kinds:
        totals, *found = _histogram.waiting(list(values), weights, _integers(axis), *options)
        return [totals, *_filled(edges, found)]
    if out is None:
        out = _histogram.fixed(list(values), weights, _integers(axis), *options)[0]
    else:
        _histogram.into(list(values), weights, _integers(axis), *options, out)
    like = torch.empty(0, dtype=values[0].dtype, device=values[0].device)
    even = [_even_edges(like, _integer(number), *span[:3], like_histogramdd) for number, span, _ in bins if span]
    return [out, *_filled(edges, even)]
