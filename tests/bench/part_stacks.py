"""What sampling, and finding the callers of MPI, cost."""
from bench.figures import PINNED, Target, in_turn, printed_by, show_repeated
from support import harness

SPINNING = "sampling takes from a spinning thread"


def figures(mode, stacks="on"):
    """The rank is bound to a core, which the gathering thread has to share."""
    return printed_by([harness.BUILD / "tests/bench/bench_stacks", mode], ranks=1,
                      env={**PINNED, "NESTLOG_STACKS": stacks, "NESTLOG_OUTPUT": "none"})()


def run():
    show_repeated(lambda: figures("calls"))
    measure = in_turn({"on": "on", "off": "off"}, lambda stacks: float(figures("spin", stacks)["lost", "%"]))

    def trial():
        lost = measure()
        return {(SPINNING, "%"): lost["on"] - lost["off"]}
    show_repeated(trial, {SPINNING: Target(at_most=0.25)})
    show_repeated(lambda: figures("sleep"))
