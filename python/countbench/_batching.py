"""The operators under `torch.vmap`. Their first arguments are the values, the weights, the axes and any edges."""

import functools
from typing import Any

import torch
from torch.utils._pytree import tree_map


def _in_front(size: int, array: Any, dimension: int | None) -> Any:
    if array is None:
        return None
    return array.expand(size, *array.shape) if dimension is None else array.movedim(dimension, 0)


def _as_rows(operator: Any, size: int, dimensions: Any, values: list[Any], weights: Any, axis: Any, *rest: Any) -> Any:
    values = [_in_front(size, *each) for each in zip(values, dimensions[0], strict=True)]
    axes = values[0].ndim - 1
    if axis is None and axes != 1 and "bincount" in operator.name():
        raise ValueError(f"`x` must have one dimension, not {axes}; give `axis`, or flatten it with .ravel()")
    if axis is not None and not all(-axes <= each < axes for each in axis):
        raise ValueError(f"`axis` {axis} is out of bounds for an array of dimension {axes}")
    axis = list(range(1, axes + 1)) if axis is None else [each % axes + 1 for each in axis]
    if operator._schema.is_mutable:
        rest = *rest[:-1], rest[-1].movedim(dimensions[-1], 0)
    results = operator(values, _in_front(size, weights, dimensions[1]), axis, *rest)
    if isinstance(results, list):  # the rows share their edges
        return results, [0] + [None] * (len(results) - 1)
    return results, None if results is None else 0


def _one_by_one(operator: Any, size: int, dimensions: Any, *arguments: Any) -> Any:
    def pick(i: int, argument: Any, dimension: Any) -> Any:
        if isinstance(dimension, (list, tuple)):
            return [pick(i, *each) for each in zip(argument, dimension, strict=True)]
        return argument if dimension is None else argument.select(dimension, i)

    results = [operator(*pick(i, arguments, dimensions)) for i in range(size)]
    if results[0] is None:
        return None, None
    stacked = tree_map(lambda *each: torch.stack(each), *results)
    return stacked, tree_map(lambda _: 0, stacked)


def _batched(operator: Any, info: Any, dimensions: Any, *arguments: Any) -> Any:
    name = operator.name()
    if operator._schema.is_mutable and dimensions[-1] is None:
        raise ValueError("under vmap, `out` must be mapped over as well")
    has_own_edges = "histogram" in name and ("waiting" in name or any(each is not None for each in dimensions[3]))
    rule = _one_by_one if has_own_edges or "rank" in name else _as_rows
    return rule(operator, info.batch_size, dimensions, *arguments)


def register(operator: Any, library: Any) -> None:
    if hasattr(torch.library, "register_vmap"):  # from PyTorch 2.5 on
        torch.library.register_vmap(operator, functools.partial(_batched, operator), lib=library)
