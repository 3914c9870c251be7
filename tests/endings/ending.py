"""As ending.c, and always on rank 1."""
import array
import ctypes
import os
import sys

from mpi4py import MPI

world, how = MPI.COMM_WORLD, sys.argv[1]
total = array.array("i", [0])
for _ in range(5):
    world.Allreduce(MPI.IN_PLACE, total)
world.Barrier()
if world.rank == 0:
    print("ready", flush=True)
if world.rank == 1:
    if how == "crash":
        ctypes.string_at(0)
    elif how == "mpi_abort":
        world.Abort(7)
    elif how == "mpi_error":
        world.Set_errhandler(MPI.ERRORS_ARE_FATAL)
        world.Send(total, 9999)
    elif how == "exit":
        os._exit(7)
    elif how == "exception":
        raise ValueError("no")
world.Recv(total)
