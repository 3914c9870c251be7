"""Makes events of the program's functions, for `nestlog run --python-functions`."""
from __future__ import annotations

import atexit
import os
import sys
from fnmatch import fnmatchcase
from types import FrameType

from . import _native, _report

CO_OPTIMIZED = 1  # the flag of a function's code, which the body of a class lacks
FREE_TOOL_IDS = 4, 3  # of sys.monitoring

_standard_library = os.path.dirname(os.__file__) + os.sep
_patterns = os.environ.get("NESTLOG_PYTHON_MODULES", "").replace(",", " ").split()


def _past_importlib(frame: FrameType | None) -> FrameType | None:
    """This frame, or else its nearest caller that is no part of the machinery of imports."""
    while frame and frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame


def _module_of(frame: FrameType) -> str:
    """A worker that was not forked runs the main script again, under another name."""
    name = str(frame.f_globals.get("__name__"))
    return "__main__" if name == "__mp_main__" else name


def _is_wanted(frame: FrameType) -> bool:
    module, file = _module_of(frame), frame.f_code.co_filename
    if module.partition(".")[0] == "nestlog":
        return False
    if file.startswith("<"):  # generated code, or that of `python -c`
        return module == "__main__" and frame.f_globals.get("__file__", file) == file
    if any(fnmatchcase(module, pattern) or fnmatchcase(module, f"{pattern}.*") for pattern in _patterns):
        return True
    is_installed = file.startswith(_standard_library) or "/site-packages/" in file or "/dist-packages/" in file
    return module != "sitecustomize" and not is_installed


def _qualified_name(frame: FrameType) -> str:
    code = frame.f_code
    if sys.version_info >= (3, 11):
        return code.co_qualname.replace("<locals>.", "")
    for value in list(frame.f_globals.values()):
        method = vars(value).get(code.co_name) if issubclass(type(value), type) else None
        if getattr(getattr(method, "__func__", method), "__code__", None) is code:
            return f"{value.__qualname__}.{code.co_name}"
    return code.co_name


def _name_of(frame: FrameType) -> str | None:
    """Of the event that this code is."""
    code, module, caller = frame.f_code, _module_of(frame), frame.f_back
    if code.co_name == "<module>":
        importer = _past_importlib(caller)
        return f"import {module}" if importer and importer is not caller and _is_wanted(importer) else None
    is_named_function = code.co_flags & CO_OPTIMIZED and not code.co_name.startswith("<")
    has_own_mark = caller and _module_of(caller) == "nestlog._decorators"
    if not is_named_function or has_own_mark or not _is_wanted(frame):
        return None
    return _qualified_name(frame) if module == "__main__" else f"{module}.{_qualified_name(frame)}"


def _identify() -> int:
    frame = sys._getframe(1)
    if frame.f_code.co_name == "<module>" and _is_wanted(frame):
        _native.start()
    if frame.f_code.co_name == "<module>" and _module_of(frame) == "greenlet":
        _native.warn_of_greenlets()
    name = _name_of(frame)
    return _native.event(name, category="python")._id if name else 0


def _time_exit() -> None:
    """Taking down large packages can be a good part of a short run."""
    if not _report.has_failed():
        _native.time_exit(_native.event("Python's exit", category="python")._id)


def record() -> None:
    """From now on, on this thread and on those that start later."""
    atexit.register(_time_exit)
    monitoring = getattr(sys, "monitoring", None)
    tool = next((tool for tool in FREE_TOOL_IDS if monitoring and not monitoring.get_tool(tool)), None)
    if not monitoring or not tool:
        import functools
        import threading
        # With a hook set, a call of the built-in itself would give the next profiler a return that had no call.
        setattr(sys, "setprofile", functools.update_wrapper(functools.partial(sys.setprofile), sys.setprofile))
        _native.prepare_hooks(_identify, None)
        atexit.register(_native.warn_of_unhooked_threads)
        threading.setprofile(_native.on_profile)
        sys.setprofile(_native.on_profile)
        return
    events = monitoring.events
    hooks = {events.PY_START: _native.on_start, events.PY_RESUME: _native.on_start, events.PY_THROW: _native.on_throw,
             events.PY_RETURN: _native.on_stop, events.PY_YIELD: _native.on_stop, events.PY_UNWIND: _native.on_unwind}
    _native.prepare_hooks(_identify, monitoring.DISABLE)
    monitoring.use_tool_id(tool, "nestlog")
    for event, hook in hooks.items():
        monitoring.register_callback(tool, event, hook)
    monitoring.set_events(tool, sum(hooks))
