"""NumPy's own tests, with its functions replaced by ours."""

import importlib

import countbench
import numpy as np
import pytest

SUITES = {
    "TestBincount": "test_function_base",
    "TestHistogram": "test_histograms",
    "TestHistogramdd": "test_histograms",
    "TestHistogram2d": "test_twodim_base",
}
ABOUT_HOST_ARRAYS = {"test_dispatch", "test_subclass_dropped"}


def through(gpu, name):
    def put(values):
        array = np.asarray(values)
        if array.dtype.kind in "OMmSU" or array.dtype == np.longdouble:
            pytest.skip(f"a GPU array cannot hold {array.dtype}")
        return gpu.put(array.astype(array.dtype.newbyteorder("=").name))

    def get(result):
        return type(result)(map(get, result)) if isinstance(result, (tuple, list)) else gpu.get(result)

    def call(first, *arguments, **named):
        if name == "bincount" and arguments:
            named, arguments = named | dict(zip(("weights", "minlength"), arguments, strict=False)), ()
        if name == "histogram2d":
            arguments = put(arguments[0]), *arguments[1:]
        if isinstance(named.get("bins"), str) or np.iscomplexobj(named.get("weights")):
            pytest.skip("estimators and complex weights are not offered")
        if getattr(named.get("range"), "dtype", None) == np.longdouble:
            pytest.skip("a GPU array cannot hold long doubles")
        if named.get("weights") is not None:
            named["weights"] = put(named["weights"])
        separate = name == "histogramdd" and isinstance(first, (tuple, list)) and np.ndim(first) == 2
        first = [put(each) for each in first] if separate else put(first)
        return get(getattr(countbench, name)(first, *arguments, **named))

    return call


@pytest.fixture
def replaced(gpu, monkeypatch):
    for name in "bincount", "histogram", "histogram2d", "histogramdd":
        for module in np, *MODULES.values():
            monkeypatch.setattr(module, name, through(gpu, name), raising=False)


pytest.importorskip("numpy.lib.tests.test_histograms")
MODULES = {suite: importlib.import_module(f"numpy.lib.tests.{module}") for suite, module in SUITES.items()}
for suite, module in MODULES.items():
    ours = type(suite, (getattr(module, suite),), dict.fromkeys(ABOUT_HOST_ARRAYS))
    globals()[suite] = pytest.mark.usefixtures("replaced")(ours)
del ours
