"""Streams, graphs, allocators and devices."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import countbench
import pytest


@pytest.mark.parametrize("length", [256, 60_000, 1 << 22])
def test_a_graph_counts_what_the_arrays_hold_when_it_is_replayed(torch, length):
    ids = torch.zeros(1 << 23, dtype=torch.int64, device="cuda")
    values = torch.zeros(1 << 23, device="cuda")
    running = torch.zeros(length, dtype=torch.float64, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        counts = countbench.bincount(ids, length=length)
        countbench.bincount(ids, values, out=running)
        bins, edges = countbench.histogram(values, length, (0, length))
    values.copy_(ids.random_(length))
    graph.replay()
    graph.replay()
    expected = torch.bincount(ids, minlength=length)
    assert torch.equal(counts, expected)
    assert torch.equal(bins, expected)
    assert torch.equal(edges, torch.arange(length + 1, device="cuda").float())
    assert torch.equal(running, 2 * expected * edges[:-1].double())


def test_so_does_one_with_rows_dimensions_and_ranks(torch):
    def count(ids):
        values = ids.float()
        return (
            countbench.bincount(ids, length=50, axis=1),
            countbench.bincount((ids[0], ids[1]), length=50),
            *countbench.histogram(values, 5, (0, 50), density=True, axis=0),
            *countbench.histogram2d(values[0], values[1], 5, [(0, 50)] * 2),
            *countbench.rank(ids, 50),
        )

    ids, graph = torch.zeros(3, 40_000, dtype=torch.int32, device="cuda"), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        captured = count(ids)
    ids.random_(50)
    graph.replay()
    torch.testing.assert_close(captured, count(ids), rtol=0, atol=0)


def test_edges_that_have_not_changed_are_not_waited_for_again(torch):
    values, edges = torch.zeros(9, device="cuda"), torch.arange(3.0, device="cuda")
    countbench.histogram(values, edges)
    torch.cuda._sleep(200_000_000)
    slept = torch.cuda.current_stream().record_event()
    countbench.histogram(values, edges)
    assert not slept.query()


def test_the_first_call_of_a_process_can_be_captured(torch):
    program = """if True:
        import countbench, torch
        ids, graph = torch.ones(1 << 23, dtype=torch.int64, device="cuda"), torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            counts = countbench.bincount(ids, length=1 << 22)
        graph.replay()
        print(counts[:3].tolist())
    """
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == f"[0, {1 << 23}, 0]\n"


def test_a_graph_takes_edges_that_are_on_the_device(torch):
    values, edges = torch.tensor([0.5, 1.5, 9.0], device="cuda"), torch.tensor([0, 1, 10], device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        with pytest.raises(ValueError, match="on the device already"):
            countbench.histogram(values, [0, 1, 10])
        counts, _ = countbench.histogram(values, edges)
    graph.replay()
    assert counts.tolist() == [1, 2]


def test_a_graph_refuses_a_size_that_depends_on_the_keys_and_survives(torch):
    ids = torch.ones(9, dtype=torch.int64, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        with pytest.raises(RuntimeError, match="give bincount `length`"):
            countbench.bincount(ids)
        counts = countbench.bincount(ids, length=2)
    graph.replay()
    assert counts.tolist() == [0, 9]


def test_it_follows_pytorchs_stream_from_several_threads(torch):
    def count_behind_slow_work(key):
        with torch.cuda.stream(torch.cuda.Stream()):
            ids = torch.zeros(1 << 16, dtype=torch.int32, device="cuda")
            torch.cuda._sleep(20_000_000)
            return countbench.bincount(ids.fill_(key), length=10_000 * key)[key].item(), len(countbench.bincount(ids))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(count_behind_slow_work, range(1, 9))) == [(1 << 16, key + 1) for key in range(1, 9)]


LATE_WRITER = r"""
extern "C" __global__ void write_late(float *values, long long *ids, int size, int value)
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
    for (long long started = clock64(); clock64() - started < 2000000;)
        continue;
    for (int i = threadIdx.x; i < size; i += blockDim.x)
        values[i] = ids[i] = value;
}"""


@pytest.mark.parametrize("size", [1000, 50_000, 300_000])
@pytest.mark.parametrize("length", [8, 2000, 100_000])
def test_it_waits_for_a_kernel_that_lets_the_next_start_early(cupy, size, length):
    values, ids = cupy.zeros(size, "float32"), cupy.zeros(size, "int64")
    write_late = cupy.RawKernel(LATE_WRITER, "write_late")
    calls = (
        lambda out: countbench.bincount(ids, length=length),
        lambda out: countbench.bincount(ids, out=out),
        lambda out: countbench.histogram(values, length, (0, length))[0],
    )
    for value, call in enumerate(calls * 2, 1):  # the first call of each loads its kernel, which waits
        out = cupy.zeros(length, "int64")
        write_late((1,), (256,), (values, ids, cupy.int32(size), cupy.int32(value)))
        assert call(out)[value] == size


def test_it_follows_cupys_stream_into_a_graph(cupy):
    with cupy.cuda.Stream(non_blocking=True) as stream:
        ids, counts = cupy.ones(1000, "int32"), cupy.zeros(2, "int64")
        stream.begin_capture()
        countbench.bincount(ids, out=counts)
        graph = stream.end_capture()
        graph.launch()
        graph.launch()
        assert counts.tolist() == [0, 2000]


def test_cupy_can_capture_a_range_of_large_integers(cupy):
    with cupy.cuda.Stream(non_blocking=True) as stream:
        values, counts = cupy.asarray([2**60, 2**60 + 1, 2**61]), cupy.zeros(2, "int64")
        stream.begin_capture()
        countbench.histogram(values, range=(2**60 + 1, 2**61), out=counts)
        graph = stream.end_capture()
        graph.launch()
        assert counts.tolist() == [1, 1]


def test_the_keys_are_not_copied_and_the_result_is_pytorchs(torch):
    ids = torch.zeros(1 << 22, dtype=torch.int64, device="cuda")
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    counts = countbench.bincount(ids[1:], length=1024)
    assert torch.cuda.memory_allocated() - before == counts.nbytes
    assert torch.cuda.max_memory_allocated() - before < ids.nbytes // 8


def test_it_counts_on_the_arrays_device(torch):
    if torch.cuda.device_count() < 2:
        pytest.skip("needs two GPUs")
    ids = torch.tensor([0, 2, 2], device="cuda:1")
    counts = countbench.bincount(ids)
    assert (counts.device, counts.tolist(), torch.cuda.current_device()) == (ids.device, [1, 0, 2], 0)
    with pytest.raises(ValueError, match="is on GPU 0"):
        countbench.bincount(ids, out=counts.to("cuda:0"))
