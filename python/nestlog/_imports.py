"""Hears of a later import of the program's."""
from __future__ import annotations

import importlib.util
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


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
