"""What PyTorch's tracers see. Fake tensors stand in for those on a GPU, so it needs none."""

import subprocess
import sys

import numpy as np
import pytest
from countbench import bincount, histogram, histogram2d, histogramdd, rank


@pytest.fixture
def fake(any_torch):
    """Makes tensors, within a mode in which sizes may depend on values."""
    from torch.fx.experimental.symbolic_shapes import ShapeEnv

    def make(dtype, size=100, device="cuda"):
        return any_torch.empty(size, dtype=getattr(any_torch, dtype), device=device)

    with any_torch._subclasses.FakeTensorMode(shape_env=ShapeEnv()):
        yield make


SHAPES = [
    ("int64[7]", lambda new: [bincount(new("uint8"), length=np.int32(7))]),
    ("float64[7]", lambda new: [bincount(new("int64"), new("bfloat16"), length=7, reproducible=True)]),
    ("int32[5]", lambda new: [bincount(new("int64"), out=new("int32", 5))]),
    ("int64[10] float32[11]", lambda new: histogram(new("float32", (4, 5)))),
    ("int64[4] float64[5]", lambda new: histogram(new("uint64"), 4, (0, 2**64 - 1))),
    ("int64[4] float64[5]", lambda new: histogram(new("float32"), 4, (np.float64(0), 1))),
    ("int64[4] float32[5]", lambda new: histogram(new("uint8"), 4, (np.float32(0), 1))),
    ("uint32[4] float64[5]", lambda new: histogram(new("int8"), 4, weights=new("uint32"))),
    ("float64[2] int16[3]", lambda new: histogram(new("float32"), new("int16", 3), density=True)),
    ("int32[6] float32[7]", lambda new: histogram(new("float32"), range=(0, 1), out=new("int32", 6))),
    ("int64[4] float16[5]", lambda new: histogram(new("float16"), 4, (0, 1))),
    ("int64[4] float32[5]", lambda new: histogram(new("bfloat16"), 4)),
    ("int64[2, 4, 7]", lambda new: [bincount(new("uint8", (2, 3, 4)), length=7, axis=-2)]),
    ("int64[19, 5]", lambda new: [bincount((new("uint8"), new("int64")), length=(19, 5))]),
    ("int64[3, 7, 7]", lambda new: [bincount([new("uint8", (3, 9))] * 2, length=7, axis=1)]),
    ("int64[3, 6] float32[7]", lambda new: histogram(new("float32", (2, 3, 4)), 6, (0, 1), axis=(0, 2))),
    ("float64[3, 2] float32[4] int8[3]", lambda new: histogram2d(new("float32"), new("uint8"), (3, new("int8", 3)))),
    ("float64[10, 10, 10]", lambda new: histogramdd(new("float32", (9, 3)))[:1]),
    (
        "float64[3] float64[5]",
        lambda new: histogramdd(new("float32", (9, 2)), None, [(0, 1)] * 2, out=new("int64", (2, 4)))[1],
    ),
    ("int64[4, 2] int64[7]", lambda new: rank(new("int32", (4, 2)), length=7)),
    ("int32[100] int32[7]", lambda new: rank(new("int64"), stable=False, out=new("int32", 7))),
]


@pytest.mark.parametrize(("expected", "call"), SHAPES)
def test_results_have_their_shapes(fake, expected, call):
    results = call(fake)
    assert " ".join(f"{result.dtype}{list(result.shape)}" for result in results).replace("torch.", "") == expected
    assert all(result.is_cuda for result in results)


def test_a_size_that_depends_on_the_keys_is_a_symbol(any_torch, fake):
    assert isinstance(bincount(fake("int64")).numel(), any_torch.SymInt)


def test_out_is_declared_as_changed_and_waiting_as_unfit_for_graphs(any_torch):
    import countbench.operators  # noqa: F401

    for call in "bincount", "histogram", "rank":
        fixed, waiting, into = (
            getattr(any_torch.ops.countbench, call + end).default for end in ("", "_waiting", "_into")
        )
        assert [operator._schema.is_mutable for operator in (fixed, waiting, into)] == [False, False, True]
        unfit = [any_torch.Tag.cudagraph_unsafe in operator.tags for operator in (fixed, waiting, into)]
        assert unfit == [False, True, False]


@pytest.mark.parametrize("modules", ["countbench, torch", "torch, countbench"])
def test_the_first_call_of_a_process_can_be_traced_by_dynamo(any_torch, modules):
    program = f"""if True:
        import {modules}
        class Model(torch.nn.Module):
            def forward(self, ids, totals):
                countbench.bincount(ids, out=totals)
                return countbench.histogram(ids, 4, (0, 2**63))
        with torch._subclasses.FakeTensorMode():
            inputs = tuple(torch.empty(size, dtype=torch.int64, device="cuda") for size in (9, 3))
        graph = torch.export.export(Model(), inputs, strict=True).graph
        print(*(str(node.target).split(".")[1] for node in graph.nodes if "countbench" in str(node.target)))
    """
    called = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert called == "bincount_into histogram even_edges\n"
