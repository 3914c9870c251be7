"""Programs that we did not write, against heaptrack."""
from adapters.profiled import MELT_INPUT
from heap import heaptrack
from heap.cases import Case
from matrix.test_others import tutorial

LARGE = 0.03  # of the peak


class AgainstHeaptrack(Case):
    def assert_agree(self, command, known_prefixes):
        self.need_stacks()
        self.installed("/usr/bin/heaptrack", "heaptrack")
        ours, theirs = heaptrack.ours(command, self.folder), heaptrack.theirs(command, self.folder)
        largest = {name for sums in (ours, theirs) for name, size in sums.items()
                   if name.startswith(known_prefixes) and size >= LARGE * ours["Main Stage"]}
        self.assertGreater(len(largest), 10)
        self.assertEqual({name: (ours[name], theirs[name]) for name in largest
                          if abs(ours[name] - theirs[name]) > 0.1 * theirs[name]}, {})

    def test_lammps(self):
        script = self.installed(MELT_INPUT, "lammps-examples").read_text()
        (self.folder / "in.melt").write_text(script.replace("0 10 0 10 0 10", "0 40 0 40 0 40").replace("250", "5"))
        self.assert_agree(["lmp", "-in", "in.melt", "-log", "none"], "LAMMPS_NS::")

    def test_petsc_multigrid(self):
        solve = tutorial("ksp/ksp/tutorials/ex45.c", "-da_refine", 3, "-pc_type", "mg", "-pc_mg_galerkin")
        self.assert_agree(solve(self), ("Mat", "Vec", "DM", "PC", "KSP"))
