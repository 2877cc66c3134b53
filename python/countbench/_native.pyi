from collections.abc import Callable
from typing import Any, TypeAlias

VERSION: str
DIMENSIONS_MAX: int

def check_size(totals: float) -> None: ...

class EvenBins:
    """The edges are worked out in `precision`, and returned as `dtype`."""

    def __init__(self, bins: int, low: float, high: float, dtype: str, precision: str) -> None: ...
    def rise(self) -> bool:
        """Whether every bin has a width."""
    def edge(self, i: int) -> float: ...
    def keep(self, first: int, last: int) -> None:
        """Leaves out the 64-bit integers outside these, which are given modulo 2**64."""

# Edges on the host are their bytes and their dtype. A function gets the values' extent, or None if there are none.
_Known: TypeAlias = EvenBins | tuple[bytes, str]
_Bins: TypeAlias = _Known | Callable[[tuple[float, float] | None], _Known] | Any

class Caller:
    """It checks the arrays and the sizes, allocates the results, and queues the work."""

    def __init__(self, framework: object) -> None: ...
    def is_watched(self, arrays: tuple[Any, ...]) -> bool:
        """Whether a call with these arguments has to go through PyTorch's dispatcher."""
    def bincount(
        self, x: Any, weights: Any, minlength: Any, length: Any, axis: Any, reproducible: bool, out: Any
    ) -> Any: ...
    def rank(self, x: Any, length: Any, stable: bool, out: Any) -> tuple[Any, Any]: ...
    def histogram(
        self,
        values: Any,
        bins: tuple[_Bins, ...],
        like_histogramdd: bool,
        weights: Any,
        axis: Any,
        density: bool,
        reproducible: bool,
        out: Any,
        with_edges: bool,
    ) -> list[Any]:
        """Returns the totals, and then any edges of each dimension. Other `bins` are edges on the device."""
