"""Which calls go through PyTorch's dispatcher. Every call asks, and torch.compile traces the question."""

from sys import modules
from typing import Any

from ._frameworks import CALLERS, refuse_kind
from ._native import Caller


def eager_caller(name: str, first: Any, *others: Any) -> Caller | None:
    """None if a tracer, a transform or a subclass of tensors has to see the call. The rest are spared the cost."""
    kind = type(first)
    torch: Any = modules.get("torch")
    if torch is not None:
        tensor = torch.Tensor
        if kind is tensor or issubclass(kind, tensor):
            state = torch._C
            if (
                torch.compiler.is_dynamo_compiling()
                or state._len_torch_dispatch_stack()
                or state._is_torch_function_mode_enabled()
                or state._is_tracing()
                or state._are_functorch_transforms_active()
                or (kind is not tensor and kind is not torch.nn.Parameter)
            ):
                return None
            for array in others:
                if array is not None and type(array) is not tensor:
                    if issubclass(type(array), tensor) and type(array) is not torch.nn.Parameter:
                        return None
    return CALLERS[kind] or refuse_kind(first, name)
