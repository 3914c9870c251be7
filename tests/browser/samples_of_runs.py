"""The comparisons and scaling studies among the samples that need runs of their own."""
from command.petsc_reports import event, report
from command.scaling_runs import hiding, layout
from heap.test_reports import BY_EVENT, replicated, spike_and_leak
from support.harness import SECOND, alone

LONG = "exchange_the_ghost_cells_of_every_field_with_all_neighbours"


def counting(flops, length, calls=1):
    """`dot` does that many Gflop in `length` seconds, and `axpy` 1 Gflop in 1 s and so many calls."""
    script = alone().begin("dot").add("flops", flops * 1e9, "flop").at(length * SECOND).end("dot")
    for _ in range(calls):
        script.begin("axpy").add("flops", 1e9 / calls, "flop").at((length + 1) * SECOND).end("axpy")
    return script.finalize()


def twins(ranks):
    """Three paths that do not scale at all, and end in the same two long names."""
    inner = event(LONG, 30, event(f"wait_for_{LONG}", 30))
    return report(*(event(name, 30, inner) for name in ("pressure", "velocity", "energy")), ranks=ranks)


def write(folder, play, nestlog):
    for flops in 2, 3, 4:
        play(f"flops{flops}", counting(flops, 5))
    play("flops6", counting(6, 1, calls=2))
    baselines = "--baseline", "flops2.xml", "flops3.xml", "flops4.xml"
    nestlog("diff", *baselines, "flops6.xml", "--metric", "flops", "-o", "flops.html")
    nestlog("diff", "flops2.xml", "flops6.xml", "--metric", "calls", "-o", "calls.html")
    nestlog("diff", "functions.xml", "job.xml", "-o", "half_sampled.html")
    for ranks in 1, 2, 4:
        play(f"layout{ranks}", layout(4 // ranks, ranks + 1), ranks)
    nestlog("scale", "layout1.xml", "layout2.xml", "layout4.xml", "-o", "layouts.html")
    reports = {"hiding1": hiding(1, MatMult=40, VecNorm=10), "hiding2": hiding(2, MatMult=40, VecScatterEnd=30),
               "twins1": twins(1), "twins2": twins(2)}
    for name, text in reports.items():
        (folder / f"{name}.xml").write_text(text)
    nestlog("diff", "hiding1.xml", "hiding2.xml", "-o", "hiding_diff.html")
    nestlog("scale", "hiding1.xml", "hiding2.xml", "-o", "hiding_scaling.html")
    nestlog("scale", "twins1.xml", "twins2.xml", "-o", "twins.html")
    nestlog("scale", "size1.xml", "size4.xml", "--subtree", "step", "-o", "subtree.html")
    play("memory", spike_and_leak(), 2, **BY_EVENT)
    for ranks in 1, 4:
        play(f"heap{ranks}", replicated(ranks), ranks, **BY_EVENT)
    nestlog("scale", "heap1.xml", "heap4.xml", "--metric", "heap/at_peak", "-o", "heap_scaling.html")
