#!/usr/bin/env python3
"""Time countbench beside PyTorch and CuPy on uniform keys, eagerly and in a CUDA graph, and print CSV.

Each time is the median of up to five batches of calls back to back, from the first call until the device is done, over
the number of calls. Every result is checked first. A call that waits for the device has no time in a graph.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import countbench
import cupy
import torch

BATCH_S, BATCH_CALLS_MAX, BATCHES, ENOUGH_S = 0.002, 100, 5, 0.03


class Contender(NamedTuple):
    name: str
    call: Callable[[], Any]
    waits: bool = False


def cupy_add_at(totals: Any, ids: Any, amounts: Any) -> Any:
    cupy.add.at(totals, ids, amounts)
    return totals


# In each job the first contender gives the expected result. The peers get int32 and float32 totals where they can,
# which are their fastest.
def ids_job(ids: Any, size: int) -> Iterator[Contender]:
    ones, cupy_ids = ids.new_ones(1, dtype=torch.int32).expand(len(ids)), cupy.asarray(ids)
    yield Contender("torch.bincount", lambda: torch.bincount(ids, minlength=size), waits=True)
    yield Contender("torch.histc", lambda: torch.histc(ids, size, 0, size))
    yield Contender("index_add_", lambda: ones.new_zeros(size).index_add_(0, ids, ones))
    yield Contender("cupy.bincount", lambda: cupy.bincount(cupy_ids, minlength=size), waits=True)
    yield Contender("cupy.add.at", lambda: cupy_add_at(cupy.zeros(size, "int32"), cupy_ids, 1))
    yield Contender("countbench minlength", lambda: countbench.bincount(ids, minlength=size), waits=True)
    yield Contender("countbench", lambda: countbench.bincount(ids, length=size))


def floats_job(ids: Any, size: int) -> Iterator[Contender]:
    values = ids.float() + 0.5
    cupy_values = cupy.asarray(values)
    yield Contender("cupy.histogram", lambda: cupy.histogram(cupy_values, size, (0, size))[0], waits=True)
    yield Contender("torch.histc", lambda: torch.histc(values, size, 0, size))
    yield Contender("countbench", lambda: countbench.histogram(values, size, (0, size))[0])


def weights_job(ids: Any, size: int) -> Iterator[Contender]:
    weights = torch.rand(len(ids), device="cuda")
    cupy_ids, cupy_weights = cupy.asarray(ids), cupy.asarray(weights)
    yield Contender("cupy.bincount", lambda: cupy.bincount(cupy_ids, cupy_weights, size), waits=True)
    yield Contender("torch.bincount", lambda: torch.bincount(ids, weights, size), waits=True)
    yield Contender("index_add_", lambda: weights.new_zeros(size).index_add_(0, ids, weights))
    yield Contender("cupy.add.at", lambda: cupy_add_at(cupy.zeros(size, "float32"), cupy_ids, cupy_weights))
    yield Contender("countbench", lambda: countbench.bincount(ids, weights, length=size))


def accumulate_job(ids: Any, size: int) -> Iterator[Contender]:
    ones, cupy_ids = ids.new_ones(1, dtype=torch.int32).expand(len(ids)), cupy.asarray(ids)
    theirs, ours, cupys = ones.new_zeros(size), ones.new_zeros(size), cupy.zeros(size, "int32")
    yield Contender("index_add_", lambda: theirs.index_add_(0, ids, ones))
    yield Contender("cupy.add.at", lambda: cupy_add_at(cupys, cupy_ids, 1))
    yield Contender("countbench", lambda: countbench.bincount(ids, out=ours))


JOBS = [(ids_job, 256), (ids_job, 50_000), (floats_job, 256), (weights_job, 256), (accumulate_job, 10_000_000)]


def seconds_for(call: Callable[[], Any], calls: int) -> float:
    torch.cuda.synchronize()
    started = time.perf_counter()
    for _ in range(calls):
        call()
    torch.cuda.synchronize()
    return time.perf_counter() - started


def median_s(call: Callable[[], Any], calls: int) -> float:
    times: list[float] = []
    while len(times) < BATCHES and sum(times) < ENOUGH_S:
        times.append(seconds_for(call, calls))
    return statistics.median(times) / calls


def times_us(contender: Contender) -> str:
    calls = max(1, min(BATCH_CALLS_MAX, int(BATCH_S / seconds_for(contender.call, 1))))
    eager = f"{1e6 * median_s(contender.call, calls):.2f}"
    if contender.waits:
        return f"{eager},"
    graph = torch.cuda.CUDAGraph()
    graph.capture_begin()
    for _ in range(calls):
        contender.call()
    graph.capture_end()
    replays = max(1, min(BATCH_CALLS_MAX, int(BATCH_S / seconds_for(graph.replay, 1))))
    return f"{eager},{1e6 * median_s(graph.replay, replays) / calls:.2f}"


def measure(powers: list[int]) -> int:
    print("job,counters,events,contender,eager_us,graph_us")
    for job, size in JOBS:
        name = job.__name__.removesuffix("_job")
        for power in powers:
            expected = None
            for contender in job(torch.randint(size, (1 << power,), device="cuda"), size):
                result = torch.as_tensor(contender.call(), device="cuda").to(torch.float64, copy=True)
                expected = result if expected is None else expected
                if not torch.allclose(result, expected, rtol=1e-3 if job is weights_job else 0, atol=0):
                    print(f"{contender.name} disagrees on {name}, 2^{power} keys", file=sys.stderr)
                    return 1
                print(f"{name},{size},{1 << power},{contender.name},{times_us(contender)}", flush=True)
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("powers", nargs="*", type=int, default=[13, 16, 20, 24, 28], help="2^POWER keys")
    powers = parser.parse_args().powers
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, CuPy {cupy.__version__}", file=sys.stderr)
    torch.manual_seed(1)
    with cupy.cuda.Stream(non_blocking=True) as stream, torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr)):
        return measure(powers)


if __name__ == "__main__":
    sys.exit(main())
