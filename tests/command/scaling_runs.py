"""Runs whose scaling is known."""
from command.cases import seconds
from command.petsc_reports import event, report
from support.harness import started


def amdahl(ranks, slowness=1, is_weak=False):
    """On one rank: 8 s that divide, 1 s of `write` on the first rank alone, and 1 s of `setup` that each repeats.
    The others wait for `write` in a barrier. On several ranks, all spend 0.5 s in an exchange."""
    def at(time):
        return seconds(time * slowness)

    solved = 1 + (8 if is_weak else 8 / ranks)
    exchanged = solved + (0.5 if ranks > 1 else 0)
    script = started().call("setup", 0, at(1)).begin("step").call("solve", at(1), at(solved))
    script.call("MPI_Alltoall", at(solved), at(exchanged), "mpi").end("step")
    script.on(0).call("write", at(exchanged), at(exchanged + 1))
    return script.begin("MPI_Barrier", "mpi").at(at(exchanged + 1)).end("MPI_Barrier").finalize().mpi_finalize()


def layout(threads, length):
    """Each rank's threads run `kernel` for `length` seconds."""
    script = started().begin("loop").here()
    for thread in range(1, threads):
        script.on(thread=thread).attach().call("kernel", 0, seconds(length))
    return script.call("kernel", 0, seconds(length)).end("loop").finalize().mpi_finalize()


def hiding(ranks, other=0.01, **percents):
    """PETSc's report of 10 s, with these events and an `other` in KSPSolve, which takes 8 s."""
    children = [event(name, percent) for name, percent in {**percents, "other": other}.items() if percent]
    return report(event("KSPSolve", 80, *children), ranks=ranks)
