"""Seeds `random` and `numpy.random` for a game."""

from __future__ import annotations

import random
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable


def numpy_generator() -> Any:
    """The RandomState behind numpy.random's functions, or None if numpy has not been imported."""
    try:
        return sys.modules["numpy"].random.mtrand._rand if "numpy" in sys.modules else None
    except AttributeError:  # another thread is still importing it
        return None


class Streams:
    """The random streams of one game, in a process that plays one at a time."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.numpy: Any = None  # the bit generator, once it is seeded
        self.begin()

    def begin(self) -> None:
        random.seed(self.seed)

    def close(self) -> None:
        pass

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        shared = numpy_generator()
        if shared and self.numpy is None:
            shared.seed(self.seed % 2**32)
            self.numpy = shared._bit_generator
        elif shared:  # this drops a normal deviate that was left over, as swapping does
            shared.__init__(shared._bit_generator)
        return function(*arguments)
