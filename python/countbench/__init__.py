"""NumPy's bincount and histograms for PyTorch and CuPy arrays on a CUDA device, and ranks."""

import os
import sys

from . import _native
from ._histogram import histogram, histogram2d, histogramdd
from ._keys import bincount, rank

__all__ = ["bincount", "get_include", "histogram", "histogram2d", "histogramdd", "rank"]
__version__: str = _native.VERSION


def get_include() -> str:
    """The folder to give nvcc or NVRTC with `-I`, for a kernel that includes `<countbench/counter.cuh>`."""
    return os.path.join(os.path.dirname(_native.__file__), "include")


if sys.modules.get("torch"):  # otherwise the first call that needs the operators registers them
    from . import operators as operators
