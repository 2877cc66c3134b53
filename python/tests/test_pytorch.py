"""Autograd, the tracers and the compiler get what eager calls do."""

import io
import subprocess
import sys

import numpy as np
import pytest
from countbench import bincount, histogram, histogram2d, histogramdd, rank


@pytest.mark.parametrize("how", ["bincount", "histogram", "through float64", "view", "compiled"])
def test_a_gradient_that_needs_the_old_totals_raises(torch, how):
    ids, totals = torch.tensor([0, 2, 2], device="cuda"), torch.ones(3, dtype=torch.int64, device="cuda")
    if how == "through float64":
        totals = totals.float()
    loss = (torch.ones(3, device="cuda", requires_grad=True) * totals).sum()
    {
        "bincount": lambda: bincount(ids, out=totals),
        "histogram": lambda: histogram(ids, range=(0, 3), out=totals),
        "through float64": lambda: histogram(ids, range=(0, 3), weights=ids.float(), out=totals),
        "view": lambda: bincount(ids, out=totals[1:]),
        "compiled": torch.compile(lambda: bincount(ids, out=totals), fullgraph=True),
    }[how]()
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_it_adds_to_totals_in_inference_mode(torch):
    with torch.inference_mode():
        ids = torch.tensor([0, 2, 2], device="cuda")
        assert bincount(ids, out=bincount(ids)).tolist() == [2, 0, 4]


def fixed_sizes(ids, values, edges, totals, sums):
    bincount(ids, out=totals)
    bincount(ids + 1, out=totals[2:])
    _, ends = histogram(values, range=(0, 1), weights=values, out=sums)
    return (
        bincount(ids, length=50) * 2,
        bincount(ids[::2], values[::2], length=9, reproducible=True),
        *histogram(values, 16, (0.25, 0.75), density=True),
        *histogram(ids + 2**60, 2, (2**60 + 7, 2**63)),
        *histogram(values, edges),
        *histogram(values, [0, 0.125, 1]),
        ends,
        bincount(ids[:700].view(7, 100)[:, 5:], length=9, axis=1),
        bincount((ids, ids // 7), length=(50, 4)),
        *histogram2d(values, ids, (4, edges), ((0, 1), None)),
        histogramdd(values[:600].view(-1, 3), 3, [(0, 1)] * 3)[0],
        *rank(ids, 50),
        rank(ids, out=totals)[0],
        totals + 1,
    )


def sizes_from_values(ids, values, edges, totals, sums):
    return (
        bincount(ids),
        bincount(ids, values, 3),
        *histogram(values * 2, 5),
        *histogram(values, np.array([0, 0.5, 1])),
        *histogram2d(values, ids, 3),
        *rank(ids),
    )


def make_inputs(torch, seed, size=5000):
    """The values are multiples of a power of two, whose sums are exact in any order."""
    random = np.random.default_rng(seed)
    ids, values = random.integers(0, 60 + seed, size), np.float32(random.integers(0, 64, size) / 64)
    arrays = ids, values, np.sort(random.random(6)), random.integers(0, 9, 40), np.ones(8, "float32")
    return tuple(torch.from_numpy(array).cuda() for array in arrays)


def as_module(torch, function):
    class Model(torch.nn.Module):
        def forward(self, *inputs):
            return function(*inputs)

    return Model()


def trace(torch, tracer, function, inputs):
    from torch.fx.experimental.proxy_tensor import make_fx

    torch.compiler.reset()
    if tracer.startswith("make_fx"):
        return make_fx(function, tracing_mode=tracer.split()[1], pre_dispatch="pre_dispatch" in tracer)(*inputs)
    if tracer == "jit.trace":
        return torch.jit.trace(function, inputs, check_trace=False)
    if tracer.startswith("export"):
        program = torch.export.export(as_module(torch, function), inputs, strict="strict" in tracer)
        torch.export.save(program, saved := io.BytesIO())
        return torch.export.load(saved).run_decompositions().module()
    mode = "reduce-overhead" if "reduce-overhead" in tracer else None
    return torch.compile(function, fullgraph="fullgraph" in tracer, dynamic="dynamic" in tracer or None, mode=mode)


def assert_like_eager(torch, traced, function, sizes):
    for seed, size in enumerate(sizes, 1):
        inputs, eager_inputs = make_inputs(torch, seed, size), make_inputs(torch, seed, size)
        torch.testing.assert_close(
            [*traced(*inputs), *inputs], [*function(*eager_inputs), *eager_inputs], rtol=0, atol=0
        )


TRACERS = ["make_fx real", "make_fx real pre_dispatch", "make_fx symbolic", "jit.trace", "export", "export strict"]
pytestmark = pytest.mark.filterwarnings("ignore:torch.(as_)?tensor results are registered as constants")


@pytest.mark.parametrize("tracer", [*TRACERS, "fullgraph", "fullgraph dynamic", "fullgraph reduce-overhead"])
def test_a_traced_function_counts_its_new_inputs(torch, tracer):
    traced = trace(torch, tracer, fixed_sizes, make_inputs(torch, 0))
    assert_like_eager(torch, traced, fixed_sizes, [5000, 777] if "dynamic" in tracer else [5000] * 4)


@pytest.mark.parametrize("tracer", [*TRACERS, "compile", "fullgraph", "reduce-overhead"])
def test_so_does_one_that_waits_for_a_size_or_a_range(torch, tracer):
    traced = trace(torch, tracer, sizes_from_values, make_inputs(torch, 0))
    assert_like_eager(torch, traced, sizes_from_values, [5000] * 4)


def test_reduce_overhead_replays_a_graph(torch):
    from torch._dynamo.utils import counters
    from torch._inductor.cudagraph_trees import get_manager

    ids, totals = torch.zeros(999, dtype=torch.int64, device="cuda"), torch.zeros(5, dtype=torch.int64, device="cuda")
    torch._dynamo.mark_static_address(totals)

    def step(ids):
        bincount(ids, out=totals)
        return bincount(ids, length=5), histogram(ids.float(), 5, (0, 5))[0]

    counters.clear()
    compiled = trace(torch, "fullgraph reduce-overhead", step, None)
    for key in range(5):
        assert [counts.tolist() for counts in compiled(ids + key)] == [[999 * (i == key) for i in range(5)]] * 2
    assert totals.tolist() == [999] * 5
    assert not counters["inductor"]["cudagraph_skips"]
    assert len(list(get_manager(ids.device.index).get_roots())) == 1


def test_compiled_code_skips_the_dispatcher(torch):
    from torch._inductor.utils import run_and_get_code

    compiled = trace(torch, "fullgraph", lambda ids: bincount(ids, length=3), None)
    counts, (code,) = run_and_get_code(compiled, torch.tensor([0, 2, 2], device="cuda"))
    assert counts.tolist() == [1, 0, 2]
    assert "bincount.default.kernel(" in code


def test_sizes_and_ranges_may_change_between_compiled_calls(torch):
    def count(ids, like, bins, high):
        return bincount(ids, length=like.shape[0]), *histogram(ids, bins, (0, high)), *histogram(ids, [0, bins, high])

    compiled, ids = trace(torch, "fullgraph", count, None), make_inputs(torch, 0)[0]
    for size, high in (3, 10.0), (4, 20.5), (5, 30.5), (6, 40), (7, 50):
        arguments = ids, torch.empty(size), size, high
        torch.testing.assert_close(compiled(*arguments), count(*arguments), rtol=0, atol=0)


@pytest.mark.parametrize("kind", ["float32", "int64", "tensor"])
def test_bounds_with_a_dtype_can_be_compiled_with_breaks(torch, kind):
    def count(values, bins, low, high):
        return bincount(values.long(), length=bins), *histogram(values, bins, (low, high))

    compiled, values = trace(torch, "compile", count, None), make_inputs(torch, 0)[1] * 9
    make = values.new_tensor if kind == "tensor" else getattr(np, kind)
    for high in 3.3, 7.7:
        arguments = values, np.int64(high), make(0.1), make(high)
        torch.testing.assert_close(compiled(*arguments), count(*arguments), rtol=0, atol=0)


def test_no_gradient_flows_back_through_compiled_counts(torch):
    ids, weights = torch.tensor([0, 2, 2], device="cuda"), torch.nn.Parameter(torch.ones(3, device="cuda"))
    torch.compile(lambda: (bincount(ids, weights, length=3) * weights).sum(), fullgraph=True)().backward()
    assert weights.grad.tolist() == [1, 0, 2]


def test_subclasses_and_transforms_see_the_call(torch):
    from torch.testing._internal.two_tensor import TwoTensor

    ids = torch.tensor([0, 2, 2], device="cuda")
    both = bincount(TwoTensor(ids, ids // 2), length=3)
    assert (both.a.tolist(), both.b.tolist()) == ([1, 0, 2], [1, 2, 0])
    gradient = torch.func.grad(lambda weights: (bincount(ids, weights, length=3) * weights).sum())
    assert gradient(torch.ones(3, device="cuda")).tolist() == [1, 0, 2]


def test_the_first_call_of_a_process_can_be_compiled(torch):
    program = """if True:
        import countbench, torch
        count = torch.compile(lambda ids: countbench.bincount(ids, length=3), fullgraph=True, mode="reduce-overhead")
        print([count(torch.tensor([0, key], device="cuda")).tolist() for key in range(3)])
    """
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[[2, 0, 0], [1, 1, 0], [1, 0, 1]]\n"


def test_the_operators_pass_pytorchs_own_checks(torch):
    from countbench import operators  # noqa: F401

    ids, values, edges, totals, _ = make_inputs(torch, 0)
    ops, flags = torch.ops.countbench, (None, None, False, False, True)
    for operator, arguments in [
        (ops.bincount, ([ids], values, None, [0], [9], True)),
        (ops.bincount_waiting, ([ids, ids], None, [0], [3, 3], None, False)),
        (ops.bincount_into, ([ids], None, None, [0], None, False, totals)),
        (ops.histogram, ([values], values, None, [edges], [0], [0.0, 0.0], "edges", *flags)),
        (ops.histogram_waiting, ([ids], None, None, [], [7], [0.0, 0.0], "found", *flags)),
        (ops.histogram_into, ([values], None, None, [], [40], [0.0, 1.0], "float32", *flags, totals)),
        (ops.even_edges, (values[:0], 7, 0.0, 1.0, "", False)),
        (ops.rank, (ids, 9, True)),
        (ops.rank_into, (ids, None, True, totals)),
    ]:
        assert set(torch.library.opcheck(operator, arguments).values()) == {"SUCCESS"}


MAPPED = {
    "bincount": lambda ids, values, edges: bincount(ids, values, length=50),
    "pairs": lambda ids, values, edges: bincount((ids, ids // 7), length=(50, 4)),
    "rows": lambda ids, values, edges: bincount(ids.view(5, -1), length=50, axis=0),
    "even": lambda ids, values, edges: histogram(values.view(5, -1), 8, (0, 1), density=True),
    "found": lambda ids, values, edges: histogram(values * ids[0], 8),
    "edges": lambda ids, values, edges: histogram(values, edges),
    "2d": lambda ids, values, edges: histogram2d(ids, values, 3, ((0, 60), (0, 1))),
    "rank": lambda ids, values, edges: rank(ids, 50),
    "out": lambda ids, values, edges: bincount(ids, out=ids.new_ones(9)),
}


@pytest.mark.parametrize("name", MAPPED)
@pytest.mark.parametrize("dimensions", [(0, 0, 0), (1, 1, None), (0, None, None)])
def test_vmap_gives_what_a_loop_does(torch, name, dimensions):
    examples = [make_inputs(torch, seed, 100)[:3] for seed in range(3)]
    examples = [[examples[0][i] if d is None else each[i] for i, d in enumerate(dimensions)] for each in examples]
    inputs = [each[0] if d is None else torch.stack(each, d) for *each, d in zip(*examples, dimensions, strict=True)]
    expected = torch.utils._pytree.tree_map(lambda *each: torch.stack(each), *(MAPPED[name](*e) for e in examples))
    torch.testing.assert_close(torch.vmap(MAPPED[name], dimensions)(*inputs), expected, rtol=0, atol=0)
