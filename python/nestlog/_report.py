"""Who writes the report, and when.

The library writes it in MPI_Finalize, or else as the process ends. An import may happen on some ranks only,
so it never communicates: each rank leaves its recording on disk, and the last joins them.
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


def has_failed() -> bool:
    """Whether an exception has reached the top."""
    return hasattr(sys, "last_value")


def _before_exit() -> None:
    """After an exception the process may end by a signal, which would leave a folder in place of the report."""
    _native.join_ranks()  # something other than mpi4py may have started MPI
    if has_failed() and _native.world_size() == 1:
        _native.finalize_all()
    if not _native.has_started() and not _native.has_mpi_adapter():
        _native.view(ALONE, b"none")  # or the library would tell a script that only reads profiles to call init


def _before_fork() -> None:
    """A worker starts to record at its first event."""
    caller = sys._getframe().f_back
    if caller and caller.f_globals.get("__name__") in ("multiprocessing.popen_fork", "multiprocessing.forkserver"):
        _native.expect_worker()


def arrange() -> None:
    """As the package is imported."""
    atexit.register(_before_exit)
    os.register_at_fork(before=_before_fork, after_in_child=_native.forget_start)
    if _native.has_mpi_adapter():
        return
    _native.open_root()
    _native.join_ranks()
    if "mpi4py.MPI" not in sys.modules:
        _imports.call_after("mpi4py.MPI", _native.join_ranks)
