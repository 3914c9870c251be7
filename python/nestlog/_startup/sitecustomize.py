"""`nestlog run --python-functions` puts this folder on PYTHONPATH, so every Python that it starts runs this first.

Any version must be able to parse it. It leaves the search path, and the installation's own sitecustomize, as they
would be without it.
"""
import os
import sys

folder = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != folder]

ours = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError as error:
    if "sitecustomize" not in str(error):
        raise
finally:
    sys.modules.setdefault("sitecustomize", ours)


def is_subinterpreter():  # type: () -> bool
    """Only the main one may handle signals. This call changes nothing."""
    signals = __import__("_signal")
    try:
        signals.set_wakeup_fd(signals.set_wakeup_fd(-1))
    except ValueError:
        return True
    return False


obstacle = "older than 3.9" if sys.version_info < (3, 9) else "free-threaded" if "t" in sys.abiflags else None
is_first_process = os.environ.get("_NESTLOG_RUN", "").startswith("%d " % os.getpid())
if not obstacle and not is_subinterpreter():
    sys.path.insert(0, os.path.dirname(os.path.dirname(folder)))
    try:
        import nestlog._functions
    finally:
        del sys.path[0]
    nestlog._functions.record()
elif obstacle and is_first_process:  # a child's streams are not ours
    sys.stderr.write("nestlog: the functions of this Python are not recorded: it is %s\n" % obstacle)
