"""Small hosts that each once came to harm."""
import re

from adapters.profiled import PROGRAMS
from matrix import matrix
from matrix.matrix import Host
from support.harness import BUILD, NESTLOG, Case

HERE = BUILD / "tests/matrix"


def libraries(*names, **expected):
    return Host(lambda case: [HERE / "private_libraries", HERE, *names], **expected)


Matrix = matrix.tests(
    stubs_beside_mpi=libraries("lon_stubs", "non_nothing", "non_mpi", "nlender", calls={"MPI_Barrier": 1}, ranks=1),
    global_stubs=libraries("gon_stubs", "nlender", "non_nothing"),
    kokkos=Host(lambda case: [PROGRAMS / "kokkos_protocol", "nested", "device"], {"inner": 1}),
    shell=Host(lambda case: ["sh", "-c", "echo out; echo error >&2; echo text > file; exit 3"], status=3),
)


class Ways(Case):
    def test_every_option_is_in_one(self):
        options = set(re.findall(r"(?m)^  (--\S+)", self.run_here(NESTLOG, "run", "--help").stdout))
        self.assertEqual(options, {flag for flags, _ in matrix.WAYS.values() for flag in flags if flag[:2] == "--"})
