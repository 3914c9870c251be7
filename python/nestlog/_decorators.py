"""A mark as a decorator. A generator or a coroutine is timed while it runs, and not while it is suspended."""
from __future__ import annotations

import functools
import inspect
from collections.abc import AsyncGenerator, Callable, Generator
from typing import Any

from . import _native


class Stretches:
    """Drives a generator or an awaitable. Between two stretches its mark is closed, with all that it has opened."""

    inner: Any

    def __init__(self, mark: _native.Mark) -> None:
        self.held: tuple[int, ...] = (mark._id,)

    def of(self, inner: Any) -> Stretches:
        self.inner = inner
        return self

    def run(self, step: Callable[..., Any], *arguments: Any) -> Any:
        depth = _native.resume(self.held)
        try:
            return step(*arguments)
        finally:
            self.held = _native.suspend(depth)

    def send(self, value: Any) -> Any:
        return self.run(self.inner.send, value)

    def throw(self, kind: Any, value: Any = None, traceback: Any = None) -> Any:
        return self.run(self.inner.throw, kind if value is None else value)

    def close(self) -> None:
        self.run(self.inner.close)

    def __next__(self) -> Any:
        return self.send(None)

    def __iter__(self) -> Any:
        return self

    __await__ = __iter__


def decorate(mark: _native.Mark, function: Any) -> Any:
    def plain(*arguments: Any, **keywords: Any) -> Any:
        with mark:
            return function(*arguments, **keywords)

    def generator(*arguments: Any, **keywords: Any) -> Generator[Any, Any, Any]:
        return (yield from Stretches(mark).of(function(*arguments, **keywords)))

    async def coroutine(*arguments: Any, **keywords: Any) -> Any:
        return await Stretches(mark).of(function(*arguments, **keywords))

    async def async_generator(*arguments: Any, **keywords: Any) -> AsyncGenerator[Any, Any]:
        inner, stretches = function(*arguments, **keywords), Stretches(mark)
        step = inner.asend(None)
        while True:
            try:
                item = await stretches.of(step)
            except StopAsyncIteration:
                return
            try:
                step = inner.asend((yield item))
            except BaseException as error:  # GeneratorExit too, which the inner one answers as it would aclose
                step = inner.athrow(error)

    if isinstance(function, (staticmethod, classmethod)):
        return type(function)(decorate(mark, function.__func__))
    if inspect.isclass(function) or not callable(function):
        raise TypeError(f"a mark decorates a function, and {function!r} is none")
    kinds: list[Any]
    kinds = [(inspect.isgeneratorfunction, generator), (inspect.iscoroutinefunction, coroutine),
             (inspect.isasyncgenfunction, async_generator)]
    wrapper = next((wrapper for is_of_kind, wrapper in kinds if is_of_kind(function)), plain)
    return functools.wraps(function)(wrapper)


def decorate_by_own_name(is_stage: bool, function: Any) -> Any:
    name = getattr(function, "__func__", function).__qualname__.replace("<locals>.", "")
    return decorate(_native.stage(name) if is_stage else _native.event(name), function)
