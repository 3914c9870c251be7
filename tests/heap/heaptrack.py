"""What heaptrack and nestlog say that each function held at the peak, with all that it called."""
import collections
import re

from support.harness import NESTLOG, run


def by_function(folded):
    """Names lose their marks, parameters and files."""
    sums = collections.Counter()
    for stack, _, weight in (line.rpartition(" ") for line in folded.splitlines()):  # heaptrack repeats stacks
        for name in {re.sub(r" ?[(<].*", "", frame).lstrip("~") for frame in stack.split(";")}:
            sums[name] += int(weight)
    return sums


def ours(command, folder):
    """PETSc's events would take the place of some functions."""
    run([NESTLOG, "run", "--memory", "--without", "petsc", "-o", "run.xml", "--", *command], cwd=folder)
    return by_function(run([NESTLOG, "convert", "run.xml", "--metric", "heap/at_peak", "--threshold", 0, "-o",
                            "folded:-"], cwd=folder).stdout)


def theirs(command, folder):
    run(["heaptrack", "-o", "theirs", *command], cwd=folder, timeout=300)
    run(["heaptrack_print", *folder.glob("theirs.*"), "--flamegraph-cost-type", "peak", "-F", "peak.txt"], cwd=folder,
        timeout=300)
    return by_function((folder / "peak.txt").read_text())
