"""NumPy's bincount and histogram for PyTorch and CuPy arrays on a CUDA device."""

import sys

from . import _native
from ._bincount import bincount
from ._histogram import histogram

__all__ = ["bincount", "histogram"]
__version__: str = _native.VERSION

if sys.modules.get("torch"):  # otherwise the first call that needs the operators registers them
    from . import operators as operators
