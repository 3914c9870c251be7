"""Takes the place of _native in a free-threaded Python, which cannot load it. Marks do nothing."""
from __future__ import annotations

import os
from typing import Any

version = "unknown"
_has_said = False


def _say_once() -> None:
    global _has_said
    if not _has_said:
        _has_said = True
        os.write(2, b"nestlog: the marks of this Python are not recorded: it is free-threaded\n")


class Mark:
    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        pass

    def __call__(self, function: Any) -> Any:
        return function


class Metric:
    def add(self, amount: float) -> None:
        pass


def event(name: Any, *, category: str | None = None) -> Any:
    _say_once()
    return name if callable(name) else Mark()


def counter(*arguments: object, **options: object) -> Metric:
    _say_once()
    return Metric()


stage, gauge = event, counter


def __getattr__(name: str) -> Any:
    """Every other function does nothing."""
    if name.startswith("__"):
        raise AttributeError(name)
    return lambda *arguments: None
