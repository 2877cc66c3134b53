"""Which calls go through PyTorch's dispatcher. Every call asks, and torch.compile traces the question."""

import sys
from typing import Any


def needs_operator(first: Any, weights: Any, out: Any, edges: Any = None) -> bool:
    """Whether a tracer, a transform or a subclass of tensors has to see the call. The rest are spared the cost."""
    torch: Any = sys.modules.get("torch")
    if torch is None:
        return False
    tensor = torch.Tensor
    if not (
        type(first) is tensor
        and (weights is None or type(weights) is tensor)
        and (out is None or type(out) is tensor)
        and (edges is None or type(edges) is tensor)
    ):
        if not issubclass(type(first), tensor):
            return False
        for array in first, weights, out, edges:
            if issubclass(type(array), tensor) and type(array) not in (tensor, torch.nn.Parameter):
                return True
    state = torch._C
    return (  # type: ignore[no-any-return]
        torch.compiler.is_dynamo_compiling()
        or state._len_torch_dispatch_stack() > 0
        or state._is_torch_function_mode_enabled()
        or state._is_tracing()
        or state._are_functorch_transforms_active()
    )
