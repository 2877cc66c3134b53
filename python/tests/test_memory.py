"""When memory is short, the library gets less scratch."""

import subprocess
import sys

import pytest
from countbench._frameworks import Framework

MIB = 1 << 20


class Cramped:
    out_of_memory = MemoryError
    dtype = str

    def __init__(self, room):
        self.room = room

    def empty(self, shape, strides, dtype):
        if shape[0] > self.room:
            raise MemoryError
        return shape[0]


@pytest.mark.parametrize(
    ("wanted", "room", "granted"),
    [(100, MIB, 100), (4096 * MIB, 8192 * MIB, 1024 * MIB), (600 * MIB, 300 * MIB, 150 * MIB), (600 * MIB, 100, 0)],
)
def test_scratch_shrinks_until_there_is_room(wanted, room, granted):
    assert Framework.scratch(Cramped(room), wanted) == granted


LIMITS = {
    "torch": """
        ids, totals = torch.arange(1 << 28, dtype=torch.int32, device="cuda"), torch.zeros(1 << 24, device="cuda").int()
        torch.cuda.empty_cache()
        total = torch.cuda.mem_get_info()[1]
        limit = lambda room: torch.cuda.set_per_process_memory_fraction((torch.cuda.memory_reserved() + room) / total)
    """,
    "cupy": """
        ids, totals = cupy.arange(1 << 28, dtype="int32"), cupy.zeros(1 << 24, "int32")
        pool = cupy.get_default_memory_pool()
        limit = lambda room: pool.set_limit(pool.used_bytes() + room)
    """,
}


@pytest.mark.parametrize("framework", LIMITS)
def test_it_counts_with_little_memory_or_none_to_spare(request, framework):
    request.getfixturevalue(framework)
    program = f"""if True:
        import countbench, {framework}
        {LIMITS[framework]}
        ids *= 40503  # which is odd, so every total gets as many
        ids &= len(totals) - 1
        for room in 0, 300 << 20:
            limit(room)
            countbench.bincount(ids, out=totals)
        print(int(totals.min()), int(totals.max()))
    """
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "32 32\n"
