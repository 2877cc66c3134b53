#!/usr/bin/env python3
"""Time each of countbench's calls, from PyTorch and from CuPy, beside the other ways to its result in either.

It prints CSV, a line for each cell with its fastest other way, and then the cells where countbench is behind, the worst
first. A time is the median of batches of calls back to back, from the first call until the device is done, over the
number of calls. Every result is checked first.
"""

import argparse
import csv
import random
import re
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import cupy
import torch
from python_jobs import JOBS, Job

BATCH_CALLS_MAX, BATCHES = 100, 5
BATCH_S, QUICK_BATCH_S = 0.004, 0.001
HOT_SHARE = 0.9


class Cell(NamedTuple):
    job: str
    keys: str
    values: int
    caller: str
    ours_us: float
    other_us: float
    other: str


def seconds_for(call: Callable[[], Any], calls: int) -> float:
    torch.cuda.synchronize()
    started = time.perf_counter()
    for _ in range(calls):
        call()
    torch.cuda.synchronize()
    return time.perf_counter() - started


def calls_in(batch_s: float, call: Callable[[], Any]) -> int:
    calls = 2
    for _ in range(2):  # the first calls are slow
        calls = max(1, min(BATCH_CALLS_MAX, int(calls * batch_s / seconds_for(call, calls))))
    return calls


def eager_us(ways: dict[str, Callable[[], Any]], batch_s: float) -> dict[str, float]:
    """The ways take turns, so that a busy spell of the host slows them alike."""
    calls = {way: calls_in(batch_s, call) for way, call in ways.items()}
    times: dict[str, list[float]] = {way: [] for way in ways}
    for _ in range(BATCHES):
        for way, call in ways.items():
            if sum(times[way]) < 2 * BATCHES * batch_s:
                seconds_for(call, calls[way] // 4)  # the way before has cooled the host's caches
                times[way].append(seconds_for(call, calls[way]))
    return {way: 1e6 * statistics.median(times[way]) / calls[way] for way in ways}


def graph_us(ways: dict[str, Callable[[], Any]], batch_s: float) -> dict[str, float]:
    times = {}
    for way, call in ways.items():
        calls, graph = calls_in(batch_s, call), torch.cuda.CUDAGraph()
        graph.capture_begin()
        for _ in range(calls):
            call()
        graph.capture_end()
        times[way] = eager_us({way: graph.replay}, batch_s)[way] / calls
    return times


def ways_of(job: Job, mode: str) -> Iterator[tuple[str, Callable[[], Any]]]:
    """The peers come first. A graph and the compiler take only what does not wait, and of PyTorch's."""
    suits_cupy = mode == "eager" and all(x.dtype is not torch.bfloat16 for x in job.arrays)
    in_cupy = [cupy.asarray(x) for x in job.arrays] if suits_cupy else []
    for name, way in {**job.peers, "from torch": job.ours, "from cupy": job.ours}.items():
        if "cupy" in name:
            if in_cupy:
                yield name, partial(way, *in_cupy)
        elif mode == "eager" or not (job.waits or name.endswith("*")):
            if mode == "compiled" and name in ("scatter_add_", "from torch", next(iter(job.peers))):
                yield name, partial(torch.compile(way, fullgraph=True, dynamic=False), *job.arrays)
            elif mode != "compiled":
                yield name, partial(way, *job.arrays)


def check(job: Job, ways: dict[str, Callable[[], Any]], title: str) -> None:
    before, expected = [x.clone() for x in job.arrays], None
    for name, call in reversed(ways.items()):
        result = torch.as_tensor(call(), device="cuda").to(torch.float64, copy=True).ravel()
        expected = result if expected is None else expected
        exact = expected < 2**24 if name in job.peers else ...  # where a peer's float32 totals still grow
        if not torch.allclose(result[exact], expected[exact], rtol=1e-6, atol=0):
            sys.exit(f"{name} disagrees with countbench on {title}")
        for array, original in zip(job.arrays, before, strict=True):
            array.copy_(original)


def draw_keys(values: int, hot: bool, limit: int) -> Any:
    keys = torch.randint(limit, (values,), device="cuda")
    return keys.masked_fill_(torch.rand(values, device="cuda") < HOT_SHARE, limit // 3) if hot else keys


def measure(name: str, keys: str, values: int, mode: str, batch_s: float) -> Iterator[Cell]:
    if mode == "compiled":
        torch.compiler.reset()
    job = JOBS[name](partial(draw_keys, values, keys == "hot"))
    ways = dict(ways_of(job, mode))
    check(job, ways, f"{name}, {values} {keys} values")
    times = {way: round(us, 2) for way, us in (graph_us if mode == "graph" else eager_us)(ways, batch_s).items()}
    others = [(us, way.removesuffix("*")) for way, us in times.items() if way in job.peers]
    for way, us in times.items():
        if others and way not in job.peers:
            yield Cell(name, keys, values, way.removeprefix("from "), us, *min(others))


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("powers", nargs="*", type=int, help="about 2^POWER values (default: 13 16 20 24 26)")
    parser.add_argument("--seed", type=int, default=1, help="draws each size from 0.7 to 1.4 times that; 0 keeps it")
    parser.add_argument("--mode", choices=["eager", "graph", "compiled"], default="eager")
    parser.add_argument("--jobs", default="", metavar="REGEX", help=f"which to time, of: {', '.join(JOBS)}")
    parser.add_argument("--keys", nargs="+", choices=["uniform", "hot"], default=["uniform", "hot"])
    parser.add_argument("--quick", action="store_true", help="shorter batches, and by default the powers 13 16 20")
    options = parser.parse_args()
    options.powers = options.powers or ([13, 16, 20] if options.quick else [13, 16, 20, 24, 26])
    options.names = [name for name in JOBS if re.search(options.jobs, name)]
    if not options.names or min(options.powers) < 13:
        parser.error("--jobs must match a job, and the powers must be at least 13")
    return options


def main() -> None:
    options = read_options()
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, CuPy {cupy.__version__}", file=sys.stderr)
    torch.manual_seed(options.seed)
    sizes, cells, table = random.Random(options.seed), list[Cell](), csv.writer(sys.stdout, lineterminator="\n")
    batch_s = QUICK_BATCH_S if options.quick else BATCH_S
    table.writerow(Cell._fields)
    with torch.cuda.stream(torch.cuda.Stream() if options.mode == "graph" else None):  # the default cannot be captured
        for name in options.names:
            for power in options.powers:
                values = int(2 ** (power + (sizes.uniform(-0.5, 0.5) if options.seed else 0)))
                for keys in options.keys:
                    measured = list(measure(name, keys, values, options.mode, batch_s))
                    table.writerows(measured)
                    sys.stdout.flush()
                    cells += measured
    behind = sorted((cell for cell in cells if cell.ours_us > cell.other_us), key=lambda c: c.other_us / c.ours_us)
    print(f"countbench is behind in {len(behind)} of {len(cells)} cells", file=sys.stderr)
    for cell in behind:
        print(
            f"{cell.ours_us / cell.other_us:5.2f} times as long as {cell.other}: {cell.job}, {cell.values} {cell.keys} "
            f"values, from {cell.caller} ({cell.ours_us} and {cell.other_us} us)",
            file=sys.stderr,
        )


if __name__ == "__main__":
    main()
