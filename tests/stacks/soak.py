"""Makes, runs and frees frames, code and threads as fast as it can, for as many seconds as SECONDS says."""
import asyncio
import ctypes
import gc
import importlib
import os
import sys
import threading
import time

from tools import sink

END = time.monotonic() + int(os.environ["SECONDS"])


def only_under_chain():
    return sum(range(500))


def chain(depth):
    """Its frames cross the end of a chunk of Python's stack, which is mapped and unmapped each time."""
    return chain(depth - 1) if depth else only_under_chain()


def nested(depth):
    yield from nested(depth - 1) if depth else range(5)


async def waits(depth):
    await (waits(depth - 1) if depth else asyncio.sleep(0))


def fails(depth):
    try:
        return sorted([0], key=lambda _: fails(depth - 1) if depth else 1 / 0)
    finally:
        os.write(sink, b"")


class Writes:
    def __del__(self):
        os.write(sink, b"")


def new_code(number):
    exec(f"def made_{number % 50}(held):\n" + " held = [held]\n" * (number % 9) + " return sum(range(500))\n"
         f"made_{number % 50}(Writes())", {"Writes": Writes})


def on_native_thread():
    libc, thread = ctypes.CDLL(None), ctypes.c_ulong()
    start = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: new_code(1))
    libc.pthread_create(ctypes.byref(thread), None, start, None)
    libc.pthread_join(thread, None)


def churn():
    number = 0
    while time.monotonic() < END:
        number += 1
        assert [chain(depth) for depth in range(120, 200, 8)] == [124750] * 10
        assert sum(nested(number % 30)) == 10
        new_code(number)
        try:
            fails(number % 12)
        except ZeroDivisionError:
            pass
        if number % 40 == 0:
            asyncio.run(waits(20))
            on_native_thread()
            gc.collect(0)


threads = [threading.Thread(target=churn) for _ in range(2)]
sys.setswitchinterval(1e-4)
for each in threads:
    each.start()
while time.monotonic() < END:
    sys.modules.pop("colorsys", None)
    brief = threading.Thread(target=importlib.import_module, args=["colorsys"])
    brief.start()
    brief.join()
for each in threads:
    each.join()
print("done")
