"""What python_benchmark.py times: each public call, and the ways to its result in PyTorch and CuPy.

The peers get int32 and float32 totals where they can, which are their fastest, and whatever can be made beforehand.
Values lie in the middle of their bins, so that no way depends on rounding.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import countbench
import cupy
import torch

Draw = Callable[[int], Any]  # int64 keys below a limit


class Job(NamedTuple):
    """Each way takes the arrays: as CuPy's if its name starts with "cupy". One whose name ends in "*" waits."""

    arrays: tuple[Any, ...]
    ours: Callable[..., Any]
    peers: dict[str, Callable[..., Any]]
    waits: bool = False


def ones_like(ids: Any) -> Any:
    return torch.ones(1, dtype=torch.int32, device=ids.device).expand(ids.shape)


def add_at(totals: Any, ids: Any, amounts: Any = 1) -> Any:
    cupy.add.at(totals, ids, amounts)
    return totals


def index_ways(size: int, ones: Any, in_torch: Callable[..., Any], in_cupy: Callable[..., Any]) -> dict[str, Any]:
    """Those that work out an index from the arrays, and count it."""
    return {
        "scatter_add_": lambda *x: ones.new_zeros(size).scatter_add_(0, in_torch(*x).long(), ones),
        "index_add_": lambda *x: ones.new_zeros(size).index_add_(0, in_torch(*x), ones),
        "torch.histc": lambda *x: torch.histc(in_torch(*x), size, 0, size),
        "cupy.add.at": lambda *x: add_at(cupy.zeros(size, "int32"), in_cupy(*x)),
    }


def ids(draw: Draw, size: int, dtype: Any = torch.int64) -> Job:
    keys = draw(size).to(dtype)
    peers = index_ways(size, ones_like(keys), lambda x: x.int() if x.itemsize < 4 else x, lambda x: x)
    peers["torch.bincount*"] = lambda x: torch.bincount(x, minlength=size)
    return Job((keys,), lambda x: countbench.bincount(x, length=size), peers)


def found_size(draw: Draw) -> Job:
    keys = draw(256)
    peers: dict[str, Any] = {
        "torch.bincount*": torch.bincount,
        "torch.histc*": lambda x: torch.histc(x, size := int(x.max()) + 1, 0, size),
        "cupy.bincount*": cupy.bincount,
    }
    return Job((keys,), countbench.bincount, peers, waits=True)


def added(draw: Draw, size: int) -> Job:
    keys = draw(size)
    ones = ones_like(keys)
    peers = {
        "index_add_": lambda x, out: out.index_add_(0, x, ones),
        "scatter_add_": lambda x, out: out.scatter_add_(0, x, ones),
        "cupy.add.at": lambda x, out: add_at(out, x),
    }
    return Job((keys, ones.new_zeros(size)), lambda x, out: countbench.bincount(x, out=out), peers)


def weighted(draw: Draw, size: int, dtype: Any, reproducible: bool = False) -> Job:
    def deterministic(x: Any, w: Any) -> Any:
        torch.use_deterministic_algorithms(True)
        sums = w.new_zeros(size).index_add_(0, x, w)
        torch.use_deterministic_algorithms(False)
        return sums

    wide = torch.float32 if dtype.itemsize == 2 else dtype  # sums in 16 bits stop growing
    peers: dict[str, Any] = {
        "index_add_": lambda x, w: w.new_zeros(size, dtype=wide).index_add_(0, x, w.to(wide)),
        "scatter_add_": lambda x, w: w.new_zeros(size, dtype=wide).scatter_add_(0, x, w.to(wide)),
        "torch.bincount*": lambda x, w: torch.bincount(x, w, size),
    }
    return Job(
        (draw(size), (draw(2**20) % 2).to(dtype)),
        lambda x, w: countbench.bincount(x, w, length=size, reproducible=reproducible),
        {"deterministic index_add_*": deterministic} if reproducible else peers,
    )


def even(draw: Draw, dtype: Any, bins: int = 128) -> Job:
    values = (2 * draw(bins) + 1).to(dtype)
    peers = index_ways(bins, ones_like(values), lambda x: (x * 0.5).long(), lambda x: (x * 0.5).astype("int32"))
    peers["torch.histc"] = lambda x: torch.histc(x.float() if x.itemsize < 4 else x, bins, 0, 2 * bins)
    return Job((values,), lambda x: countbench.histogram(x, bins, (0, 2 * bins))[0], peers)


def found_range(draw: Draw) -> Job:
    values = draw(128) + 0.5
    values[:2] = torch.tensor([0, 128])
    peers = {"torch.histc*": lambda x: torch.histc(x, 128), "cupy.histogram*": lambda x: cupy.histogram(x, 128)[0]}
    return Job((values,), lambda x: countbench.histogram(x, 128)[0], peers, waits=True)


def density(draw: Draw) -> Job:
    peers = {"torch.histc": lambda x: (counts := torch.histc(x, 128, 0, 128)) / counts.sum()}
    return Job((draw(128) + 0.5,), lambda x: countbench.histogram(x, 128, (0, 128), density=True)[0], peers)


def weighted_even(draw: Draw) -> Job:
    peers = {"index_add_": lambda x, w: w.new_zeros(128).index_add_(0, (x * 0.5).long(), w)}
    arrays = 2.0 * draw(128) + 1, draw(2**20) % 2.0
    return Job(arrays, lambda x, w: countbench.histogram(x, 128, (0, 256), weights=w)[0], peers)


def uneven(draw: Draw, dtype: Any, listed: bool = False) -> Job:
    values, edges = (draw(100) ** 2 + 0.5).to(dtype), (torch.arange(101, device="cuda") ** 2).to(dtype)
    on_host = edges.tolist()
    peers = index_ways(
        101,
        ones_like(values),
        lambda x, e: torch.bucketize(x, x.new_tensor(on_host) if listed else e),
        lambda x, e: cupy.searchsorted(cupy.asarray(on_host, x.dtype) if listed else e, x),
    )
    peers = {name + "*" * listed: partial(lambda way, *x: way(*x)[1:], way) for name, way in peers.items()}
    return Job((values, edges), lambda x, e: countbench.histogram(x, on_host if listed else e)[0], peers, waits=listed)


def rows(draw: Draw, length: int, size: int, floats: bool = False) -> Job:
    keys = draw(size)
    keys = keys[: len(keys) // length * length].view(-1, length)
    ones, offsets = ones_like(keys), torch.arange(len(keys), device="cuda")[:, None] * size
    peers = {
        "scatter_add_": lambda x: ones.new_zeros(len(ones), size).scatter_add_(1, x.long(), ones),
        "torch.histc": lambda x: torch.histc(x.long() + offsets, len(ones) * size, 0, len(ones) * size),
    }
    if floats:
        return Job((keys + 0.5,), lambda x: countbench.histogram(x, size, (0, size), axis=1)[0], peers)
    return Job((keys,), lambda x: countbench.bincount(x, length=size, axis=1), peers)


def confusion(draw: Draw, dtype: Any) -> Job:
    labels, guesses = draw(19).to(dtype), draw(19).to(dtype)
    peers = index_ways(
        19 * 19, ones_like(labels), lambda a, b: b.add(a.long(), alpha=19), lambda a, b: a * cupy.int32(19) + b
    )
    return Job((labels, guesses), lambda a, b: countbench.bincount((a, b), length=(19, 19)), peers)


def plane(draw: Draw, dtype: Any) -> Job:
    xs, ys, span = (draw(100) + 0.5).to(dtype), (draw(100) + 0.5).to(dtype), ((0, 100), (0, 100))
    peers = index_ways(
        100 * 100,
        ones_like(xs),
        lambda x, y: y.long().add_(x.long(), alpha=100),
        lambda x, y: x.astype("int32") * 100 + y.astype("int32"),
    )
    return Job((xs, ys), lambda x, y: countbench.histogram2d(x, y, 100, span)[0], peers)


def space(draw: Draw) -> Job:
    points, span = torch.stack([draw(16) + 0.5 for _ in range(3)], 1), [(0, 16)] * 3
    steps = torch.tensor([256, 16, 1], device="cuda")
    peers = index_ways(
        16**3,
        ones_like(points[:, 0]),
        lambda x: (x.long() * steps).sum(1),
        lambda x: cupy.ravel_multi_index(tuple(x.T.astype("int32")), (16,) * 3, mode="clip"),
    )
    return Job((points,), lambda x: countbench.histogramdd(x, 16, span)[0], peers)


def ranks(draw: Draw, stable: bool) -> Job:
    keys = draw(256)
    places = torch.arange(len(keys), device="cuda")

    def by_sorting(x: Any) -> Any:
        ordered, order = x.sort(stable=True)
        counts = torch.histc(x, 256, 0, 256)
        return torch.empty_like(x).scatter_(0, order, places - (counts.cumsum(0) - counts)[ordered]), counts

    part = 0 if stable else 1  # of the result, that can be compared
    return Job((keys,), lambda x: countbench.rank(x, 256, stable=stable)[part], {"sort": lambda x: by_sorting(x)[part]})


JOBS: dict[str, Callable[[Draw], Job]] = {
    "int64 ids on 256": partial(ids, size=256),
    "int64 ids on 50000": partial(ids, size=50_000),
    "int32 ids on 10^6": partial(ids, size=10**6, dtype=torch.int32),
    "uint8 ids on 200": partial(ids, size=200, dtype=torch.uint8),
    "ids of unknown size": found_size,
    "added to 256": partial(added, size=256),
    "added to 10^7": partial(added, size=10**7),
    "f32 weights on 256": partial(weighted, size=256, dtype=torch.float32),
    "f32 weights on 2^23": partial(weighted, size=2**23, dtype=torch.float32),
    "f64 weights on 10^4": partial(weighted, size=10**4, dtype=torch.float64),
    "bf16 weights on 256": partial(weighted, size=256, dtype=torch.bfloat16),
    "int64 weights on 256": partial(weighted, size=256, dtype=torch.int64),
    "reproducible f32 weights": partial(weighted, size=256, dtype=torch.float32, reproducible=True),
    "f32 in even bins": partial(even, dtype=torch.float32),
    "f64 in even bins": partial(even, dtype=torch.float64),
    "f16 in even bins": partial(even, dtype=torch.float16),
    "bf16 in even bins": partial(even, dtype=torch.bfloat16),
    "uint8 in even bins": partial(even, dtype=torch.uint8, bins=32),
    "int64 in even bins": partial(even, dtype=torch.int64),
    "f32 of unknown range": found_range,
    "f32 densities": density,
    "f32 with f32 weights": weighted_even,
    "f32 in uneven bins": partial(uneven, dtype=torch.float32),
    "f64 in uneven bins": partial(uneven, dtype=torch.float64),
    "f32 in listed bins": partial(uneven, dtype=torch.float32, listed=True),
    "rows of 1024 ids on 64": partial(rows, length=1024, size=64),
    "rows of 4096 ids on 32000": partial(rows, length=4096, size=32_000),
    "rows of 1024 f32 in 64 bins": partial(rows, length=1024, size=64, floats=True),
    "19 x 19 int64 pairs": partial(confusion, dtype=torch.int64),
    "19 x 19 uint8 pairs": partial(confusion, dtype=torch.uint8),
    "histogram2d of f32": partial(plane, dtype=torch.float32),
    "histogram2d of f64": partial(plane, dtype=torch.float64),
    "histogramdd of f32": space,
    "stable ranks": partial(ranks, stable=True),
    "any ranks": partial(ranks, stable=False),
}
