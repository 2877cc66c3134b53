"""Dtypes go by their names, which the frameworks and NumPy share."""

import functools
import itertools

UNSIGNED = frozenset({"bool", "uint8", "uint16", "uint32", "uint64"})
INTEGERS = UNSIGNED | {"int8", "int16", "int32", "int64"}
FLOATS = frozenset({"float16", "bfloat16", "float32", "float64"})

_EXACT_IN_FLOAT16 = frozenset({"", "bool", "uint8", "int8", "float16"})
_EXACT_IN_FLOAT32 = _EXACT_IN_FLOAT16 | {"uint16", "int16", "bfloat16", "float32"}


@functools.cache
def dtype_name(dtype: object) -> str:
    return str(dtype).removeprefix("torch.")


def promoted(*dtypes: str) -> str:
    """A dtype that meets a float as all these together do in NumPy. "" is for Python's numbers, which give way."""
    names = set(dtypes)
    has_float = bool(names & FLOATS)
    if names <= _EXACT_IN_FLOAT16:
        return "float16" if has_float else ""
    if names <= _EXACT_IN_FLOAT32:
        return "float32" if has_float else "int16"
    return "float64" if has_float else "int64"


@functools.cache
def stacked(*dtypes: str) -> str:
    """The same for arrays that NumPy makes into one. It takes them in turn, so integers before a float widen first."""
    leading = set(itertools.takewhile(INTEGERS.__contains__, dtypes))
    if "uint16" in leading and leading & {"int8", "int16"}:
        return promoted("int32", *dtypes)
    return promoted("int16" if leading >= {"uint8", "int8"} else "", *dtypes)


def as_float(dtype: str) -> str:
    return dtype if dtype in FLOATS else "float64"
