"""The code that Inductor writes has only plain tensors, so it calls our kernels as it does its own: not through the
dispatcher, which takes as long as a small count."""

import sys
from collections.abc import Callable
from typing import Any

_REGISTRY = "torch._inductor.codegen.custom_extern_kernel_codegen"


def _write_call(node: Any, writeline: Any) -> None:
    node.python_kernel_name += ".kernel"
    writeline.__self__.generate_fallback_kernel(node)


def calling_directly(operator: Any, kernel: Callable[..., Any], shapes: Callable[..., Any]) -> Callable[..., Any]:
    """Inductor takes seconds to import, so it is told when it asks for the shapes, which are returned."""
    operator.kernel = kernel

    def telling_shapes(*arguments: Any) -> Any:
        if registry := sys.modules.get(_REGISTRY):
            registry.CUSTOM_EXTERN_KERNEL_CODEGEN[f"torch.ops.{operator}"] = registry.CustomCodegen(_write_call)
        return shapes(*arguments)

    return telling_shapes
