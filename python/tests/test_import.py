"""What holds with no GPU and neither framework."""

import importlib.metadata
import importlib.resources
import pathlib
import subprocess
import sys

import countbench
import numpy as np
import pytest


def test_importing_needs_nothing_else():
    program = "import sys, countbench; print(sorted({'torch', 'cupy', 'numpy'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


def test_the_package_is_typed_and_has_the_librarys_version():
    assert importlib.resources.files("countbench").joinpath("py.typed").is_file()
    assert countbench.__version__ == importlib.metadata.version("countbench")


def test_the_device_headers_come_with_it():
    assert pathlib.Path(countbench.get_include(), "countbench", "counter.cuh").is_file()


@pytest.mark.parametrize("call", [countbench.bincount, countbench.histogram, countbench.histogramdd, countbench.rank])
@pytest.mark.parametrize("values", [np.arange(3), [1, 2], None])
def test_what_is_on_the_host_is_refused(call, values):
    with pytest.raises(TypeError, match="PyTorch or CuPy array on a CUDA device"):
        call(values)
