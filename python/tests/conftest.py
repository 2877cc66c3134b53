"""Tests that take `gpu` run once for each framework that is installed and sees a GPU."""

import hypothesis
import numpy as np
import pytest

hypothesis.settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
# For --hypothesis-profile=quick, which also leaves a failure unshrunk.
hypothesis.settings.register_profile(
    "quick", hypothesis.settings.get_profile("seeded"), max_examples=50, phases=["explicit", "generate"]
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session")
def any_torch():
    """With or without a GPU."""
    return pytest.importorskip("torch")


@pytest.fixture(scope="session")
def torch(any_torch):
    if not any_torch.cuda.is_available():
        pytest.skip("PyTorch sees no GPU")
    return any_torch


@pytest.fixture(scope="session")
def cupy():
    module = pytest.importorskip("cupy")
    if not module.cuda.is_available():
        pytest.skip("CuPy sees no GPU")
    return module


class Gpu:
    def __init__(self, kind, upload, download):
        self.kind, self.upload, self.download = kind, upload, download

    def put(self, array):
        return None if array is None else self.upload(np.array(array))

    def get(self, array):
        assert type(array) is self.kind
        return self.download(array)

    def same(self, array, expected, tolerance=0.0):
        got = self.get(array)
        assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
        if tolerance:
            np.testing.assert_allclose(got, expected, rtol=tolerance)
        else:
            np.testing.assert_array_equal(got, expected)


@pytest.fixture(scope="session", params=["torch", "cupy"])
def gpu(request):
    module = request.getfixturevalue(request.param)
    if request.param == "torch":
        return Gpu(module.Tensor, lambda array: module.from_numpy(array).cuda(), lambda array: array.cpu().numpy())
    return Gpu(module.ndarray, module.asarray, module.asnumpy)
