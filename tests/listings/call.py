"""Runs the Python that `advise` printed, with functions that have only the signatures of the package's."""

import ast
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

package, lines = map(Path, sys.argv[1:])
functions: dict[str, object] = {}
for file in ("_keys.py", "_histogram.py"):
    module = ast.parse((package / file).read_text())
    module.body = [node for node in module.body if isinstance(node, ast.FunctionDef)]
    for function in module.body:
        function.body = ast.parse("return 0, 0").body  # type: ignore[attr-defined]
    exec("from __future__ import annotations\n" + ast.unparse(module), functions)

sys.modules["countbench"] = SimpleNamespace(**functions)  # type: ignore[assignment]
sys.modules["numpy"] = MagicMock()
exec(lines.read_text(), {name: MagicMock() for name in "keys x y z edges edges_1 edges_2 weights totals".split()})
