"""A program that we did not write, at its time limit."""
import re
import shutil

from adapters.profiled import MELT_INPUT
from endings import cases
from support.harness import NESTLOG, said

# Each step then has the same calls.
STEADY = "neigh_modify every 1 delay 0 check no\nthermo 1\nthermo_modify flush yes\nrun {}\n"


class Lammps(cases.Case):
    def command(self, steps):
        script = re.sub(r"(?m)^run.*", "", self.installed(MELT_INPUT, "lammps-examples").read_text())
        (self.folder / "in.melt").write_text(script + STEADY.format(steps))
        return [shutil.which("lmp"), "-in", "in.melt", "-log", "log", "-screen", "none"]

    def steps_made(self):
        log = self.folder / "log"
        return int(([0] + re.findall(r"(?m)^ +(\d+)(?: +\S+){5} *\n", log.read_text() if log.exists() else ""))[-1])

    def sends(self, steps):
        self.profile(*self.command(steps), ranks=2)
        return self.calls()["MPI_Send"] // 2

    def test_every_rank_has_the_calls_of_the_steps_that_were_made(self):
        at_first, in_a_step = self.sends(0), (self.sends(20) - self.sends(10)) // 10
        process = self.start(NESTLOG, "run", *self.command(10**7), ranks=2)
        self.eventually(lambda: self.steps_made() > 100)
        process.terminate()
        line, = said(self.finish(process))
        self.assertRegex(line, "got SIGTERM, so ranks leave their recordings in .*/nestlog.spool;")
        (self.folder / "nestlog.spool").rename(self.folder / "run.spool")
        sends = self.calls_by_rank("MPI_Send")
        self.assertEqual(list(sends), [0, 1])
        for count in sends.values():  # the last step may have been under way, or made and not yet printed
            self.assertAlmostEqual((count - at_first) / in_a_step, self.steps_made() + 0.5, delta=1.5)
