"""A petsc4py program that starts PETSc's own log late, as such programs do, and prints its count of norms."""
from petsc4py import PETSc

PETSc.Log.begin()
vector = PETSc.Vec().createMPI(10)
with PETSc.Log.Stage("Python stage") as stage, PETSc.Log.Event("python event"):
    for _ in range(4):
        vector.setRandom()
        vector.norm()
PETSc.Sys.Print(PETSc.Log.Event("VecNorm").getPerfInfo(stage.id)["count"])
