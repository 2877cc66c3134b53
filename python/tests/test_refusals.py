"""Bad input gets an error that names the cause."""

import numpy as np
import pytest
from countbench import bincount, histogram

IDS, FLOATS = np.int64([0, 1, 2, 2]), np.float32([0, 1, 2, 2])

REFUSALS = [
    (TypeError, "must hold integers", lambda put: bincount(put(FLOATS))),
    (ValueError, "negative elements", lambda put: bincount(put(-IDS))),
    (ValueError, "one dimension", lambda put: bincount(put(IDS.reshape(2, 2)))),
    (ValueError, "must not be negative", lambda put: bincount(put(IDS), minlength=-1)),
    (TypeError, "integer", lambda put: bincount(put(IDS), length=2.5)),
    (ValueError, "limit is", lambda put: bincount(put(IDS << 40))),
    (ValueError, "limit is", lambda put: bincount(put(IDS), length=2**32 + 3)),
    (ValueError, "size is fixed", lambda put: bincount(put(IDS), minlength=9, length=3)),
    (ValueError, "shape", lambda put: bincount(put(IDS), put(FLOATS[:3]))),
    (TypeError, "real numbers", lambda put: bincount(put(IDS), put(FLOATS.astype(np.complex64)))),
    (TypeError, "PyTorch or CuPy", lambda put: bincount(put(IDS), FLOATS)),
    (TypeError, "`out` must be int64", lambda put: bincount(put(IDS), out=put(FLOATS))),
    (TypeError, "`out` must be float64", lambda put: bincount(put(IDS), put(FLOATS), out=put(IDS))),
    (ValueError, "contiguous", lambda put: bincount(put(IDS), out=put(IDS)[::2])),
    (ValueError, "`length` is 3", lambda put: bincount(put(IDS), length=3, out=put(IDS))),
    (ValueError, "overlap", lambda put: bincount(both := put(IDS), out=both)),
    (ValueError, "overlap", lambda put: bincount(put(IDS), both := put(IDS * 1.0), out=both)),
    (TypeError, "float16", lambda put: histogram(put(FLOATS.astype(np.float16)))),
    (ValueError, "positive", lambda put: histogram(put(FLOATS), 0)),
    (TypeError, "integer or the edges", lambda put: histogram(put(FLOATS), 2.5)),
    (ValueError, "estimators", lambda put: histogram(put(FLOATS), "auto")),
    (ValueError, "monotonically", lambda put: histogram(put(FLOATS), [0, 2, 1])),
    (ValueError, "1d", lambda put: histogram(put(FLOATS), [[0, 1], [2, 3]])),
    (ValueError, "max must be larger", lambda put: histogram(put(FLOATS), range=(1, 0))),
    (ValueError, "supplied range", lambda put: histogram(put(FLOATS), range=(0, np.inf))),
    (ValueError, "autodetected range", lambda put: histogram(put(np.float32([1] * 9999 + [np.nan, 2])))),
    (ValueError, "needs a `range`", lambda put: histogram(put(FLOATS), out=put(IDS))),
    (ValueError, "3 bins", lambda put: histogram(put(FLOATS), 3, (0, 1), out=put(IDS))),
    (ValueError, "densities", lambda put: histogram(put(FLOATS), 4, (0, 1), True, out=put(IDS))),
    (TypeError, "float64 weights reproducibly", lambda put: bincount(put(IDS), put(IDS * 1.0), reproducible=True)),
    (TypeError, "int64 weights reproducibly", lambda put: bincount(put(IDS), put(IDS), reproducible=True)),
]


@pytest.mark.parametrize(("error", "words", "call"), REFUSALS)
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
