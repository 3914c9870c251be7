"""What can be known of the program's imports."""
from __future__ import annotations

import dis
import importlib.util
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import CodeType, FrameType, ModuleType
from typing import Any


def past_importlib(frame: FrameType | None) -> FrameType | None:
    """This frame, or else its nearest caller that is no part of the machinery of imports."""
    while frame and frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame


def _may_skip_statement(frame: FrameType) -> bool:
    """Whether the module has a way around the statement that it is running, other than an exception."""
    for instruction in dis.get_instructions(frame.f_code):
        if instruction.offset >= frame.f_lasti:
            break
        is_jump = "JUMP" in instruction.opname or instruction.opname == "FOR_ITER"
        if (is_jump and instruction.argval > frame.f_lasti) or instruction.opname.startswith("RETURN"):
            return True
    return False


def unconditional_importers(frame: FrameType | None) -> list[CodeType]:
    """The modules from this frame's up to the main script. Empty if a function, a loop or an `if` is on the way."""
    modules = []
    while frame and frame.f_code.co_name == "<module>" and not _may_skip_statement(frame):
        modules.append(frame.f_code)
        if frame.f_globals.get("__name__") == "__main__":
            return modules
        frame = past_importlib(frame.f_back)
    return []


def mentions(code: CodeType, module: str, name: str) -> bool:
    """Whether this code, or a function in it, has `module.name` or `from module import name`."""
    operands = [instruction.argval for instruction in dis.get_instructions(code)] if name in code.co_names else []
    return (module, name) in zip(operands, operands[1:]) or any(
        mentions(inner, module, name) for inner in code.co_consts if isinstance(inner, CodeType))


class _Watcher:
    """A finder that lets the others find the module, and hears when it has run."""

    def __init__(self, name: str, action: Callable[[], None]) -> None:
        self.name, self.action, self.is_searching = name, action, False

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != self.name or self.is_searching:
            return None
        self.is_searching = True
        try:
            spec: Any = importlib.util.find_spec(name)
        finally:
            self.is_searching = False
        if spec and isinstance(spec.loader, importlib.machinery.ExtensionFileLoader):  # which serves that one alone
            execute = spec.loader.exec_module

            def execute_and_tell(module: ModuleType) -> None:
                execute(module)
                self.action()

            setattr(spec.loader, "exec_module", execute_and_tell)
        return spec or None


def call_after(name: str, action: Callable[[], None]) -> None:
    """Calls `action` when this extension module has been imported."""
    sys.meta_path.insert(0, _Watcher(name, action))
