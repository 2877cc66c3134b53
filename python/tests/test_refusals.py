"""Bad input gets an error that names the cause."""

import numpy as np
import pytest
from countbench import bincount, histogram, histogram2d, histogramdd, rank
from countbench._frameworks import CALLERS, Framework, refuse_kind
from countbench._native import Caller

IDS, FLOATS = np.int64([0, 1, 2, 2]), np.float32([0, 1, 2, 2])
ROWS = IDS.reshape(2, 2)

REFUSALS = [
    (TypeError, "must hold integers", lambda put: bincount(put(FLOATS))),
    (ValueError, "one dimension, not 2; give `axis`", lambda put: bincount(put(IDS.reshape(2, 2)))),
    (ValueError, "must not be negative", lambda put: bincount(put(IDS), minlength=-1)),
    (TypeError, "integer", lambda put: bincount(put(IDS), length=2.5)),
    (ValueError, "limit is", lambda put: bincount(put(IDS), length=2**32 + 3)),
    (ValueError, "size is fixed", lambda put: bincount(put(IDS), minlength=9, length=3)),
    (ValueError, "shape", lambda put: bincount(put(IDS), put(FLOATS[:3]))),
    (TypeError, "real numbers", lambda put: bincount(put(IDS), put(FLOATS.astype(np.complex64)))),
    (TypeError, "PyTorch or CuPy", lambda put: bincount(put(IDS), FLOATS)),
    (TypeError, "`out` must be int64", lambda put: bincount(put(IDS), out=put(FLOATS))),
    (TypeError, "`out` must be float64", lambda put: bincount(put(IDS), put(FLOATS), out=put(IDS))),
    (ValueError, "contiguous", lambda put: bincount(put(IDS), out=put(IDS)[::2])),
    (ValueError, "`length` is 3", lambda put: bincount(put(IDS), length=3, out=put(IDS))),
    (TypeError, "real numbers", lambda put: histogram(put(FLOATS.astype(np.complex64)))),
    (ValueError, "positive", lambda put: histogram(put(FLOATS), 0)),
    (TypeError, "integer or the edges", lambda put: histogram(put(FLOATS), 2.5)),
    (ValueError, "estimators", lambda put: histogram(put(FLOATS), "auto")),
    (ValueError, "monotonically", lambda put: histogram(put(FLOATS), [0, 2, 1])),
    (ValueError, "1d", lambda put: histogram(put(FLOATS), [[0, 1], [2, 3]])),
    (ValueError, "max must be larger", lambda put: histogram(put(FLOATS), range=(1, 0))),
    (ValueError, "supplied range", lambda put: histogram(put(FLOATS), range=(0, np.inf))),
    (ValueError, "needs a `range`", lambda put: histogram(put(FLOATS), out=put(IDS))),
    (ValueError, r"shape \(3,\)", lambda put: histogram(put(FLOATS), 3, (0, 1), out=put(IDS))),
    (ValueError, "densities", lambda put: histogram(put(FLOATS), 4, (0, 1), True, out=put(IDS))),
    (ValueError, "too wide for float32", lambda put: histogram(put(FLOATS), range=np.float32([-3e38, 3e38]))),
    (ValueError, "range.* float32", lambda put: histogram(put(np.float16([1])), 8192, (-4, 4))),
    (ValueError, "at least two edges", lambda put: histogram(put(FLOATS), put(FLOATS[:1]))),
    (ValueError, "limit is", lambda put: histogram(put(FLOATS), 2**64)),
    (ValueError, "out of bounds", lambda put: bincount(put(ROWS), length=3, axis=2)),
    (ValueError, "repeats", lambda put: histogram(put(ROWS), 3, (0, 1), axis=(1, -1))),
    (ValueError, "must have 2 dimensions", lambda put: bincount(put(ROWS), axis=1, out=put(IDS))),
    (ValueError, r"shape \(2, 1\)", lambda put: bincount(put(ROWS), axis=1, out=put(IDS[:, None]))),
    (ValueError, "limit is", lambda put: bincount(put(ROWS), length=2**29 + 1, axis=1)),
    (ValueError, "same shape", lambda put: bincount((put(IDS), put(IDS[1:])), length=3)),
    (ValueError, "3 sizes for 2 arrays", lambda put: bincount((put(IDS), put(IDS)), length=(3, 3, 3))),
    (ValueError, "1 to 4 arrays", lambda put: bincount([put(IDS)] * 5, length=3)),
    (ValueError, "limit is", lambda put: bincount([put(IDS)] * 4, length=2**16)),
    (TypeError, "PyTorch or CuPy", lambda put: bincount((put(IDS), IDS), length=3)),
    (ValueError, "same length", lambda put: histogram2d(put(IDS), put(IDS[1:]))),
    (ValueError, "one entry for each", lambda put: histogramdd(put(ROWS), [3, 3, 3])),
    (ValueError, "one entry for each", lambda put: histogramdd(put(ROWS), 3, [(0, 1)])),
    (ValueError, r"\(N, D\)", lambda put: histogramdd([put(ROWS)] * 2)),
    (ValueError, "D from 1 to 4", lambda put: histogramdd(put(np.zeros((3, 5))))),
    (TypeError, "must hold integers", lambda put: rank(put(FLOATS), 3)),
    (ValueError, "must be positive", lambda put: rank(put(IDS), 0)),
    (TypeError, "`out` must be int64", lambda put: rank(put(IDS), out=put(FLOATS))),
    (ValueError, "must have shape", lambda put: rank(put(IDS), 3, out=put(IDS))),
]
ON_A_DEVICE = [
    (ValueError, "negative elements", lambda put: bincount(put(-IDS))),
    (ValueError, "limit is", lambda put: bincount(put(IDS << 40))),
    (ValueError, "autodetected range", lambda put: histogram(put(np.float32([1] * 9999 + [np.nan, 2])))),
    (ValueError, "overlap", lambda put: bincount(both := put(IDS), out=both)),
    (ValueError, "overlap", lambda put: bincount(put(IDS), both := put(IDS * 1.0), out=both)),
    (ValueError, "monotonically", lambda put: histogram(put(FLOATS), put([0, 2, 1]))),
    (ValueError, "monotonically", lambda put: histogram(put(FLOATS), put([0, np.nan]))),
]


class StandIn(np.ndarray):
    """Passes for an array on a GPU, for calls that are refused before they reach one."""


class StandIns(Framework):
    kind, dtype, using = StandIn, np.dtype, None
    current_device, current_stream = int, int

    def empty(self, shape, strides, dtype):
        return StandIn(shape, dtype)

    def address_of(self, native):
        return native.ctypes.data

    def describe(self, native, name):
        if not isinstance(native, StandIn):
            refuse_kind(native, name)
        return native, native.ctypes.data, native.dtype.name, 0, native.shape, native.strides, native.itemsize

    def arranged(self, native, order):
        return native.transpose(order).copy()


@pytest.mark.parametrize(("error", "words", "call"), REFUSALS)
def test_refused_before_the_device_is_used(monkeypatch, error, words, call):
    monkeypatch.setitem(CALLERS, StandIn, Caller(StandIns()))
    with pytest.raises(error, match=words):
        call(lambda array: np.array(array).view(StandIn))


@pytest.mark.parametrize(("error", "words", "call"), REFUSALS + ON_A_DEVICE)
def test_refused(gpu, error, words, call):
    with pytest.raises(error, match=words):
        call(gpu.put)


def test_tensors_that_are_elsewhere_or_sparse(torch):
    ids = torch.tensor(IDS)
    with pytest.raises(ValueError, match="`x` is on cpu"):
        bincount(ids)
    with pytest.raises(ValueError, match="`out` is on cpu"):
        bincount(ids.cuda(), out=ids)
    with pytest.raises(TypeError, match="dense"):
        bincount(ids.to_sparse().cuda())


def test_a_misaligned_array(cupy):
    with pytest.raises(ValueError, match="not aligned"):
        bincount(cupy.zeros(17, "uint8")[1:].view("int64"))


def test_frameworks_do_not_mix(torch, cupy):
    with pytest.raises(TypeError, match="must be a torch array"):
        bincount(torch.tensor(IDS).cuda(), cupy.asarray(FLOATS))


def test_edges_are_checked_again_once_they_have_changed_and_a_refusal_leaves_out_alone(gpu):
    values, edges, out = gpu.put(FLOATS), gpu.put([0.0, 1, 2]), gpu.put([0, 0])
    for _ in range(2):
        histogram(values, edges, out=out)
    edges[1] = 3
    with pytest.raises(ValueError, match="monotonically"):
        histogram(values, edges, out=out)
    gpu.same(out, np.int64([2, 6]))
