#!/usr/bin/env python3
"""Time the calls from PyTorch on uniform keys, and replace the table in docs/python.md with this run's."""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

import cupy
import torch
from python_benchmark import QUICK_BATCH_S, measure
from python_jobs import JOBS

POWERS = 13, 16, 20, 26
COMPILED_JOBS, COMPILED_POWER = ("int64 ids on 256", "added to 256", "f32 in even bins"), 16  # each takes seconds
TABLE = re.compile(r"^\| Job \|.*?^Measured on .*?$", re.MULTILINE | re.DOTALL)


def figure(us: float) -> str:
    return f"{us:.1f}" if us < 100 else f"{us:,.0f}"


def entry(job: str, power: int, mode: str) -> str:
    cell = next(measure(job, "uniform", 1 << power, mode, QUICK_BATCH_S))
    both = f"{figure(cell.ours_us)} / {figure(cell.other_us)}"
    return f"**{both}**" if cell.ours_us > cell.other_us else both


def rows() -> Iterator[list[str]]:
    yield ["Job", *(f"2^{power}" for power in POWERS)]
    yield ["---", *["--:"] * len(POWERS)]
    for job in JOBS:
        yield [job, *(entry(job, power, "eager") for power in POWERS)]
    for job in COMPILED_JOBS:
        yield [f"{job}, compiled", *(entry(job, p, "compiled") if p == COMPILED_POWER else "" for p in POWERS)]


def table() -> str:
    lines = []
    for row in rows():
        lines.append(f"| {' | '.join(row)} |")
        print(lines[-1], flush=True)
    origin = f"an {torch.cuda.get_device_name()} with PyTorch {torch.__version__} and CuPy {cupy.__version__}"
    return "\n".join([*lines, "", f"Measured on {origin}."])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    page = parser.parse_args().page
    text = page.read_text()
    if not TABLE.search(text):
        parser.error(f"{page} has no table of jobs")
    torch.manual_seed(0)
    page.write_text(TABLE.sub(table(), text))


if __name__ == "__main__":
    main()
