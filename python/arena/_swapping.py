"""Gives each of many games in flight its own `random` and `numpy.random`.

The generators' states are swapped around each call, so a function draws the numbers that it would
if its game were the only one. The process's own streams are put back afterwards.
"""

from __future__ import annotations

import contextlib
import random
import struct
import sys
import threading
from typing import Any, Callable, Iterator

from ._seeding import Streams, numpy_generator

_python: Any = random.seed.__self__  # type: ignore[attr-defined]
_lock = threading.RLock()
_spare: list[Any] = []  # numpy's bit generators are slow to make


def _state_in_place() -> memoryview | None:
    """The bytes in which CPython keeps the generator, if they prove to be where they are expected.
    Copying them is a hundred times quicker than getstate and setstate, which would take longer
    than all the rest of a move."""
    *words, index = random.getstate()[1]
    expected = struct.pack(f"i{len(words)}I", index, *words)
    if sys.implementation.name != "cpython" or \
            random.Random.__mro__[1].__basicsize__ < object.__basicsize__ + len(expected):
        return None
    try:
        import ctypes
    except ImportError:
        return None
    found = (ctypes.c_char * len(expected)).from_address(id(_python) + object.__basicsize__)
    return memoryview(found).cast("B") if found.raw == expected else None


_memory = _state_in_place()


def _save() -> Any:
    return (_memory.tobytes(), _python.gauss_next) if _memory else random.getstate()


def _load(state: Any) -> None:
    if _memory:
        _memory[:], _python.gauss_next = state
    else:
        random.setstate(state)


@contextlib.contextmanager
def lent() -> Iterator[None]:
    """Must be held around each SwappedStreams.call."""
    with _lock:
        python, shared = _save(), numpy_generator()
        own = shared and shared._bit_generator
        try:
            yield
        finally:
            _load(python)
            if shared:
                shared.__init__(own)
            elif numpy_generator():  # the function has imported it
                numpy_generator().__init__(sys.modules["numpy.random"].MT19937())


class SwappedStreams(Streams):
    use: Callable[[object], None]  # makes numpy.random draw from a bit generator

    def begin(self) -> None:
        self.python = None

    def close(self) -> None:
        with _lock:
            if self.numpy is not None:
                _spare.append(self.numpy)
            self.numpy = None

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        if self.python is None:
            random.seed(self.seed)
        else:
            _load(self.python)
        if self.numpy is not None:
            self.use(self.numpy)
        elif "numpy" in sys.modules and (shared := numpy_generator()):
            self.use = shared.__init__
            self.numpy = _spare.pop() if _spare else sys.modules["numpy.random"].MT19937(0)
            self.use(self.numpy)
            shared.seed(self.seed % 2**32)
        try:
            return function(*arguments)
        finally:
            self.python = _save()
