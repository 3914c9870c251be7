"""Programs that we did not write, and the tools that users put around theirs."""
import re
import shutil
from pathlib import Path

from adapters.profiled import MELT_INPUT, PROGRAMS, SOURCES
from matrix import matrix
from matrix.matrix import Host
from matrix.test_ours import libraries
from support.harness import run

TUTORIALS = next(Path("/usr/share/petsc").glob("*/share/petsc/examples/src"), Path("/nowhere"))
FIRST_CALL = [PROGRAMS / "first_call", "allgather"]


def tutorial(name, *arguments):
    def command(case):
        source = case.installed(TUTORIALS / name, "libpetsc3.18-dev-examples")
        flags = case.run_here("pkg-config", "--cflags", "--libs", "PETSc", "hdf5-openmpi").stdout.split()
        return [case.compile("mpicc.openmpi", source, *flags, "-lm"), *arguments]
    return command


def lammps(case):
    script = case.installed(MELT_INPUT, "lammps-examples").read_text() + "\nwrite_dump all atom melt.dump\n"
    (case.folder / "in.melt").write_text(script)
    return [shutil.which("lmp"), "-in", case.folder / "in.melt", "-log", "none"]


def user_namespace(case):
    if case.run_here("unshare", "-U", "true", status=None).returncode:
        case.skipTest("this machine does not allow user namespaces")
    return ["unshare", "-U", "true"]


def nothing(text):
    return None


Matrix = matrix.tests(
    lammps=Host(lammps, {"MPI_Send": None}, ranks=2,
                steady=lambda text: re.search(r"(?ms)^ *Step .*?^Loop time", text)[0]),
    petsc=Host(tutorial("ksp/ksp/tutorials/ex2.c", "-ksp_monitor", "-ksp_view_solution", "binary:x.bin"),
               {"KSPSolve": None}, ranks=2),
    petsc_that_fails=Host(tutorial("ksp/ksp/tutorials/ex2.c", "-ksp_type", "none such", "-error_output_none"), ranks=2,
                          status=86, steady_errors=nothing),
    parallel_hdf5=Host(tutorial("vec/vec/tutorials/ex19.c"), {"MPI_File_open": None}, ranks=2,
                       read=lambda file: run(["h5dump", file.name], cwd=file.parent).stdout),
    trilinos=Host(lambda case: [case.built("bin/jacobi_kokkos")], {"sweep": 40}, ranks=2),
    address_sanitizer=Host(
        lambda case: [case.compile("mpicc.openmpi", SOURCES / "first_call.c", "-fsanitize=address"), "dup"],
        {"MPI_Comm_dup": 2}, ranks=2),
    valgrind=Host(lambda case: [case.installed("/usr/bin/valgrind", "valgrind"), "-q", PROGRAMS / "kokkos_protocol",
                                "nested"], {"inner": 1}),
    user_namespace=Host(user_namespace),
    wrappers=Host(lambda case: ["timeout", "60", case.installed("/usr/bin/time", "time"), "-o", "/dev/null", "nice",
                                *FIRST_CALL], {"MPI_Allgather": 2}, ranks=2),
    launcher=Host(lambda case: ["mpirun", "-n", "2", *FIRST_CALL], {"MPI_Allgather": 2}),
    deep_binding=libraries("gon_stubs", "don_mpi", ranks=1),
    mpi_before_stubs=libraries("non_mpi", "non_stubs", "nlender", calls={"MPI_Barrier": 1}, ranks=1),
)
