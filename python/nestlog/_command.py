"""The command `nestlog`, which lies in the package, or in the prefix that the package was installed under."""
from __future__ import annotations

import os
import sys


def path() -> str:
    folder = os.path.dirname(os.path.realpath(__file__))
    while not os.path.isfile(command := os.path.join(folder, "bin", "nestlog")):
        if folder == os.sep:
            raise FileNotFoundError(f"there is no bin/nestlog in any folder above {__file__}")
        folder = os.path.dirname(folder)
    return command


def main() -> None:
    """Becomes the command, with the signals and the environment that were there before Python changed them."""
    import signal
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    if not os.path.exists("/proc/self/environ"):
        os.execv(path(), ["nestlog", *sys.argv[1:]])
    with open("/proc/self/environ", "rb") as file:
        entries = [entry.partition(b"=") for entry in file.read().split(b"\0")]
    os.execve(path(), ["nestlog", *sys.argv[1:]], {name: value for name, _, value in entries if name})
