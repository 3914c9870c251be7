"""A DOLFINx 0.5 script without marks."""
import numpy as np
import ufl
from dolfinx import fem, mesh
from mpi4py import MPI


def make_space() -> fem.FunctionSpace:
    return fem.FunctionSpace(mesh.create_unit_square(MPI.COMM_WORLD, 96, 96), ("Lagrange", 1))


def solve(space: fem.FunctionSpace) -> fem.Function:
    edge = fem.locate_dofs_geometrical(space, lambda x: np.isclose(x[0], 0))
    u, v = ufl.TrialFunction(space), ufl.TestFunction(space)
    problem = fem.petsc.LinearProblem(ufl.dot(ufl.grad(u), ufl.grad(v)) * ufl.dx, v * ufl.dx,
                                      bcs=[fem.dirichletbc(0.0, edge, space)],
                                      petsc_options={"ksp_type": "cg", "ksp_rtol": 1e-10})
    return problem.solve()


highest = MPI.COMM_WORLD.allreduce(solve(make_space()).x.array.max(), MPI.MAX)
if MPI.COMM_WORLD.rank == 0:
    print(f"{highest:.3f}")
