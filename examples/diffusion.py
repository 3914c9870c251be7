"""Heat on a ring, in Python. Try `mpirun -n 2 python3 diffusion.py`, and again with `nestlog run --` before python3."""
from __future__ import annotations

from collections.abc import Iterator

import nestlog
from mpi4py import MPI

CELLS, STEPS = 2000, 50
world = MPI.COMM_WORLD
sent = nestlog.counter("halo/cells", description="Cells sent to the neighbours")


@nestlog.event
def halo(cells: list[float]) -> list[float]:
    left, right = (world.rank - 1) % world.size, (world.rank + 1) % world.size
    sent.add(2)
    return [world.sendrecv(cells[-1], right, source=left), *cells, world.sendrecv(cells[0], left, source=right)]


@nestlog.event("advance")
def states(cells: list[float]) -> Iterator[list[float]]:
    """A generator's event has the time that it runs, and not the time of the loop that consumes it."""
    for _ in range(STEPS):
        padded = halo(cells)
        cells = [(before + 2 * here + after) / 4 for before, here, after in zip(padded, padded[1:], padded[2:])]
        nestlog.flops(4 * CELLS)
        yield cells


with nestlog.stage("time steps"):
    for state in states([1.0] + [0.0] * (CELLS - 1)):
        nestlog.iteration()
        with nestlog.event("check"):
            heat = world.allreduce(sum(state))
            assert abs(heat - world.size) < 1e-9, "heat was lost"

profile = nestlog.snapshot()
if profile:
    print(f"{profile['time steps']['flops']} flops in {profile['time steps'].time_mean_ns / 1e6:.1f} ms")
