"""Which calls go through PyTorch's dispatcher. Every call asks, and torch.compile traces the question."""

from sys import modules
from typing import Any

from ._frameworks import CALLERS, refuse_kind
from ._native import Caller


def eager_caller(name: str, *arrays: Any) -> Caller | None:
    """None if a tracer, a transform or a subclass of tensors has to see the call. The rest are spared the cost."""
    compiler = modules.get("torch.compiler")
    if compiler is not None and compiler.is_dynamo_compiling() and isinstance(arrays[0], modules["torch"].Tensor):
        return None
    caller = CALLERS[type(arrays[0])] or refuse_kind(arrays[0], name)
    return None if caller.is_watched(arrays) else caller
