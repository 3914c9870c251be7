"""Where the time of an MPI program went, and on which ranks.

    with nestlog.stage("solve"), nestlog.event("assemble"):
        nestlog.flops(2e6)

A script with such marks prints its profile as it ends, or writes it where NESTLOG_OUTPUT says.
"""
from . import _choose_native  # noqa: F401
from . import _native, _report
from ._native import Mark, Metric, counter, event, flops, gauge, iteration, reset, set_metadata, stage
from ._profile import Node, Profile, read, snapshot
from ._report import init, view

__all__ = ["Mark", "Metric", "Node", "Profile", "counter", "event", "flops", "gauge", "init", "iteration", "read",
           "reset", "set_metadata", "snapshot", "stage", "view"]
__version__: str = _native.version

_report.arrange()
