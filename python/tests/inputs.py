"""What the property tests draw from."""

import numpy as np
from hypothesis import strategies as st

INTEGERS = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64"]
seeds = st.integers(0, 2**32).map(np.random.default_rng)
sizes = st.sampled_from([0, 1, 3, 100, 4097, 70_001])
weight_dtypes = st.sampled_from([None, None, "float32", "float64", "uint32", "int32", "int64", "uint8", "int16"])


def make_weights(random, dtype, size):
    """Small multiples of a power of two, whose sums are exact in any order."""
    if dtype is None:
        return None
    weights = random.integers(0 if dtype[0] == "u" else -50, 100, size)
    return (weights / 8 if dtype[0] == "f" else weights).astype(dtype)


def make_keys(random, dtype, least, most, size):
    limits = (0, 1) if dtype == "bool" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    keys = random.integers(max(least, limits[0]), min(most, limits[1]), size, endpoint=True).astype(dtype)
    return [keys, np.sort(keys), np.where(random.random(size) < 0.9, keys[:1], keys)][random.integers(3)]


tops = st.sampled_from([1, 7, 255, 4096, 60_000, 300_000])
key_dtypes = st.sampled_from([*INTEGERS, "bool"])


def make_values(random, dtype, low, high, bins, size):
    """Many of them on an edge, or next to one."""
    values = random.uniform(low - (high - low) / 8, high + (high - low) / 8, size)
    values[::2] = random.choice(np.linspace(low, high, bins + 1), len(values[::2]))
    if dtype in INTEGERS:
        return np.clip(values, np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype)
    values = values.astype(dtype)
    return np.nextafter(values, values + random.integers(-1, 2, size).astype(dtype))
