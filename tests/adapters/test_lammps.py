"""A real program: the melt example of Debian's LAMMPS."""
import collections
import re
import shutil

from adapters import profiled
from adapters.profiled import MELT, MELT_INPUT, by_rank

# These neither communicate nor wait, or they start the run.
NOT_RECORDED = re.compile(r"MPI_(Init|Initialized|Finalized|Wtime|Get_.*|Type_.*|Op_.*|Comm_(rank|size)"
                          r"|Cart_(get|rank|shift))")


def thermodynamics(output):
    return re.search(r"^ *Step .*?(?=^Loop time)", output, re.MULTILINE | re.DOTALL).group().splitlines()


class Melt(profiled.Case):
    def test_same_output_and_the_calls_that_the_dynamic_linker_counts(self):
        if not (shutil.which("lmp") and MELT_INPUT.exists()):
            self.skipTest("needs Debian's lammps and lammps-examples")
        if self.mpi_of(shutil.which("lmp")) != self.mpi_of(profiled.PROGRAMS / "plain"):
            self.skipTest("LAMMPS uses another MPI than this build")
        auditor = self.program("libcount_calls.so",
                               "this machine is not x86-64 or AArch64, as the independent count needs")
        alone = self.run_here("env", f"LD_AUDIT={auditor}", "COUNT_CALLS_FROM=liblammps", *MELT, ranks=2)
        counted = [collections.Counter(name for name in path.read_text().split() if not NOT_RECORDED.fullmatch(name))
                   for path in self.folder.glob("calls.*")]

        result = self.profile(*MELT, ranks=2)
        self.assertEqual(result.stderr, "")
        self.assertEqual(thermodynamics(result.stdout), thermodynamics(alone.stdout))
        self.assertEqual(len(thermodynamics(result.stdout)), 7)
        recorded = [{path: int(row["calls"]) for path, row in paths.items() if path}
                    for paths in by_rank(self.rows(), 2)]
        self.assertCountEqual(recorded, map(dict, counted))
        self.assertGreater(recorded[0]["MPI_Send"], 1000)

        # Whatever one rank sends the other receives, though LAMMPS posts larger receives than it needs.
        paths = self.paths()
        self.assertEqual(*(sum(int(paths[f"MPI_{name}"][metric]) for name in ["Send", "Sendrecv", "Wait"])
                           for metric in ["mpi/bytes_sent", "mpi/bytes_received"]))
