#!/usr/bin/env python3
"""Time torch.bincount and cupy.bincount on the keys of the headline grid, and print CSV.

Optional: it needs nvcc, PyTorch and CuPy, and countbench needs none of it. Both libraries pass over the keys to find
their range before they count, and return int64 totals, so they do more work than the strategies do.
"""

import ctypes
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cupy
import torch

EVENTS = 1 << 28
COUNTERS = (1, 32, 256, 4096, 60000, 1 << 18, 1 << 20, 1 << 24)
DISTRIBUTIONS = ("uniform", "zipf", "hot", "sorted")  # in the order of enum distribution
SAMPLES = 5
ENOUGH_MS = 50.0

# The keys come from the benchmark's own generator, so that they cannot differ.
FILL = """
#include "kernels/generator.h"
__global__ void generate(uint32_t *keys, key_generator generator, uint64_t events)
{
    for (uint64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < events; i += gridDim.x * blockDim.x)
        keys[i] = generator_key(&generator, i);
}
extern "C" int fill(uint32_t *keys, int which, uint32_t counters, uint64_t events)
{
    generate<<<1024, 256>>>(keys, generator_make(distribution(which), counters, events, 1), events);
    cudaError_t error = cudaGetLastError();
    return error ? error : cudaDeviceSynchronize();
}
"""


def build_fill(folder: Path) -> ctypes.CDLL:
    source, library = folder / "fill.cu", folder / "fill.so"
    source.write_text(FILL)
    root = Path(__file__).resolve().parent.parent
    subprocess.run(
        ["nvcc", "-arch=native", "-shared", "-Xcompiler", "-fPIC", "-I", str(root), str(source), "-o", str(library)],
        check=True,
    )
    return ctypes.CDLL(str(library))


def median_ms(count: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < SAMPLES and sum(times) < ENOUGH_MS:
        start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        start.record()
        count()
        stop.record()
        stop.synchronize()
        times.append(start.elapsed_time(stop))
    return statistics.median(times)


def main() -> int:
    keys = torch.empty(EVENTS, dtype=torch.int32, device="cuda")
    with tempfile.TemporaryDirectory() as folder:
        fill = build_fill(Path(folder)).fill
    print("gpu,library,version,distribution,counters,events,time_ns,events_per_s")
    for counters in COUNTERS:
        for which, distribution in enumerate(DISTRIBUTIONS[: 1 if counters == 1 else None]):
            if fill(ctypes.c_void_p(keys.data_ptr()), which, counters, ctypes.c_uint64(EVENTS)):
                print("peers.py: cannot generate the keys", file=sys.stderr)
                return 4
            calls = {
                torch: partial(torch.bincount, keys, minlength=counters),
                cupy: partial(cupy.bincount, cupy.asarray(keys), minlength=counters),
            }
            first, second = (torch.as_tensor(call(), device="cuda") for call in calls.values())  # also the warm-up
            if not torch.equal(first, second) or first.sum() != EVENTS:
                print(f"peers.py: the totals disagree on {distribution} keys, {counters} counters", file=sys.stderr)
                return 1
            for library, call in calls.items():
                ns = 1e6 * median_ms(call)
                print(
                    f"{torch.cuda.get_device_name()},{library.__name__},{library.__version__},{distribution},"
                    f"{counters},{EVENTS},{ns:.0f},{1e9 * EVENTS / ns:.0f}",
                    flush=True,
                )
    return 0


if __name__ == "__main__":
    sys.exit(main())
