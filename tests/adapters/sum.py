"""Prints a sum over the ranks, and uses calls that mpi4py makes in another way if MPI lacks their large-count forms."""
from array import array

from mpi4py import MPI

world = MPI.COMM_WORLD
total, theirs = array("i", [1]), array("i", [0])
world.Allreduce(MPI.IN_PLACE, total)
world.Sendrecv(total, (world.rank + 1) % world.size, recvbuf=theirs)
if world.rank == 0:
    print(total[0], theirs[0])
