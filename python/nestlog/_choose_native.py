"""Imported first, since a free-threaded Python would load the extension module and crash."""
import sys

if "t" in sys.abiflags:
    from . import _unrecorded
    sys.modules[f"{__package__}._native"] = _unrecorded
