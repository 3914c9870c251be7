"""Hosts that handle signals, or end early. Whoever handles a crash must print the same frames as without us."""
import re
import signal

from endings.cases import PROGRAMS
from matrix import matrix
from matrix.matrix import Host
from matrix.test_python import script

FAULTHANDLER = """
import ctypes, faulthandler, sys
faulthandler.enable()
sum(range(10**7))
ctypes.string_at(0)
"""
PYTHONS_OWN = """
import os, signal, sys
sum(range(10**7))
print(signal.getsignal(signal.SIGTERM), signal.getsignal(signal.SIGINT))
old = signal.signal(signal.SIGTERM, lambda *_: print("handled"))
os.kill(os.getpid(), signal.SIGTERM)
signal.signal(signal.SIGTERM, old)
try:
    signal.raise_signal(signal.SIGINT)
except KeyboardInterrupt:
    print("interrupted", flush=True)
os.kill(os.getpid(), signal.SIGTERM)
"""
DUMPING = 'ulimit -c 1024; "$0" "$@"; echo $?; rm -f core*'


def without_numbers(text):
    """Addresses and process ids differ between any two runs, and so do the blanks that pad them on either side."""
    return re.sub(r" *(0x[0-9a-f]+|\d+) *", "#", text)


def scene(name, status=0):
    return Host(lambda case: [PROGRAMS / "handlers", name], {"MPI_Barrier": 1}, status=status)


def dying(program, *arguments):
    """The shell says whether there was a core."""
    return Host(lambda case: ["sh", "-c", DUMPING, case.built(f"tests/endings/{program}"), *arguments],
                steady_errors=without_numbers, has_helpers=True)


Matrix = matrix.tests(
    **{name: scene(name) for name in ("ask", "early", "late", "ignore", "recover", "suspend", "children", "chain")},
    once=scene("once", -signal.SIGTERM),
    worker=scene("worker", -signal.SIGTERM),
    raise_again=scene("raise_again", -signal.SIGTERM),
    exit_in_handler=scene("exit", signal.SIGTERM),
    mpis_own_handler=dying("ending", "crash", "0"),
    overflow=dying("ending", "overflow", "0"),
    gfortrans_handler=dying("ending_in_fortran", "crash"),
    faulthandler=script(FAULTHANDLER, status=-signal.SIGSEGV, steady_errors=without_numbers),
    pythons_handlers=script(PYTHONS_OWN, status=-signal.SIGTERM),
)
