"""The largest eigenvalue of a dense matrix whose rows are shared among the ranks. It knows nothing of nestlog."""
import numpy
from mpi4py import MPI

ROWS, ITERATIONS = 1000, 200
world = MPI.COMM_WORLD
size = ROWS * world.size


def assemble():
    first = ROWS * world.rank
    return numpy.array([[1 / (1 + abs(row - column)) for column in range(size)] for row in range(first, first + ROWS)])


def multiply(rows, vector):
    product = numpy.empty(size)
    world.Allgather(rows @ vector, product)
    return product


def solve(rows):
    vector = numpy.ones(size)
    for _ in range(ITERATIONS):
        vector = multiply(rows, vector / numpy.linalg.norm(vector))
    return numpy.linalg.norm(vector)


eigenvalue = solve(assemble())
if world.rank == 0:
    print(f"largest eigenvalue {eigenvalue:.6f}")
