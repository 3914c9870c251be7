"""A clock for the scripts under test to drive. It is atol on a text in C's memory, so it outlasts the interpreter."""
import ctypes

libc = ctypes.CDLL(None)
libc.calloc.restype = ctypes.c_void_p
text = ctypes.c_void_p(libc.calloc(32, 1))


def start():
    assert ctypes.CDLL("libnestlog.so.0").nestlog_set_clock(libc.atol, text) == 0


def spend(ns):
    now = b"%d" % (int(ctypes.string_at(text) or 0) + ns)
    ctypes.memmove(text, now, len(now))
