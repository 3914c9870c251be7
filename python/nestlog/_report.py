"""Who writes the report, and when.

The library writes it in MPI_Finalize, or else as the process ends. To merge the ranks it needs one collective init,
which a script should not have to make. So this makes it, but only where it is certain that every rank will.
A script with an init of its own is left to that, since a smaller communicator could not take the report from ours.
"""
from __future__ import annotations

import atexit
import os
import sys
from typing import Protocol

from . import _imports, _native

ALONE = 0


class Communicator(Protocol):
    """One of mpi4py's."""

    def Get_rank(self) -> int: ...


_owes_init = False


def handle_of(comm: Communicator | None) -> int:
    if comm is None:
        return _native.world()
    mpi = sys.modules.get("mpi4py.MPI")
    if mpi is None or not isinstance(comm, mpi.Comm):
        raise TypeError(f"a communicator must be one of mpi4py's, not {comm!r}")
    return int(mpi._handleof(comm)) if comm else ALONE


def init(comm: Communicator | None = None) -> None:
    """Makes `comm`, or else MPI_COMM_WORLD, the communicator of the report, unless a larger one is. Collective."""
    _native.init(handle_of(comm))


def view(comm: Communicator | None = None, outputs: str | os.PathLike[str] = "") -> None:
    """Writes the profile so far to `outputs`, a list like NESTLOG_OUTPUT's, or else to that setting's.

    Collective on `comm`, or else on MPI_COMM_WORLD if MPI is running. Recording is not disturbed.
    """
    _native.view(handle_of(comm), os.fsencode(outputs))


def _join_ranks() -> None:
    global _owes_init
    if _owes_init and _native.world():
        _owes_init = False
        if _native.world_size() > 1:  # one rank needs no init until it has recorded something
            _native.init(_native.world())


def _write_own_file() -> None:
    rank = sys.modules["mpi4py.MPI"].COMM_WORLD.Get_rank()
    _native.view(ALONE, b"nestlog.rank%r.xml")
    print(f"nestlog: the job is about to be aborted, so rank {rank} wrote nestlog.rank{rank}.xml", file=sys.stderr)


def has_failed() -> bool:
    """Whether an exception has reached the top."""
    return hasattr(sys, "last_value")


def _before_exit() -> None:
    """After an exception the process may end by a signal or by MPI_Abort, and the library would hear of neither."""
    if has_failed() and _native.world_size() == 1:
        _native.finalize_all()
    elif has_failed() and "mpi4py.run" in sys.modules and "mpi4py.MPI" in sys.modules:
        _write_own_file()
    else:
        _join_ranks()  # if something other than mpi4py has started MPI
    if not _native.has_started() and not _native.has_mpi_adapter():
        _native.view(ALONE, b"none")  # or the library would tell a script that only reads profiles to call init


def arrange() -> None:
    """As the package is imported."""
    global _owes_init
    atexit.register(_before_exit)
    if _native.has_mpi_adapter():
        return
    _native.open_root()
    importers = _imports.unconditional_importers(sys._getframe(1))
    _owes_init = bool(importers) and not any(_imports.mentions(code, "nestlog", "init") for code in importers[1:])
    if "mpi4py.MPI" not in sys.modules:
        _imports.call_after("mpi4py.MPI", _join_ranks)
    _join_ranks()
