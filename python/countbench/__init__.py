"""NumPy's bincount and histogram for PyTorch and CuPy arrays on a CUDA device."""

from . import _native
from ._bincount import bincount
from ._histogram import histogram

__all__ = ["bincount", "histogram"]
__version__: str = _native.VERSION
