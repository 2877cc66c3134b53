"""Dtypes go by their names, which the frameworks and NumPy share."""

import functools

UNSIGNED = frozenset({"bool", "uint8", "uint16", "uint32", "uint64"})
INTEGERS = UNSIGNED | {"int8", "int16", "int32", "int64"}
HALVES = frozenset({"float16", "bfloat16"})
FLOATS = HALVES | {"float32", "float64"}
EXACT_IN_FLOAT32 = HALVES | {"float32", "bool", "uint8", "int8", "uint16", "int16"}
COUNTS = ("int64", "uint64", "int32", "uint32")


@functools.cache
def dtype_name(dtype: object) -> str:
    return str(dtype).removeprefix("torch.")
