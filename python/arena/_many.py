"""A function of any kind as a player that has many games in flight."""

from __future__ import annotations

import functools
import os
import sys
from typing import TYPE_CHECKING, Any, Callable, TypeVar

from ._bot import Bot, kind_of
from ._errors import Unavailable
from ._swapping import SwappedStreams, lent
from ._turn import Turn

if TYPE_CHECKING:
    from ._bot import Choose
    from ._tasks import Tasks

Function = TypeVar("Function", bound=Callable[..., object])

# A batch gains by being large, and a service that is awaited may not bear many games.
CONCURRENCY = {"plain": 128, "async": 32, "batched": 256}


def batched(function: Function) -> Function:
    """Marks function(positions, moves) as taking parallel lists, and returning a move for each."""
    @functools.wraps(function, updated=())
    def marked(*arguments: Any, **keywords: Any) -> object:
        return function(*arguments, **keywords)

    vars(marked)["arena_batched"] = True
    return marked  # type: ignore[return-value]


@functools.lru_cache(maxsize=None)
def _tasks_of_script() -> Tasks:
    def crash(error: BaseException) -> None:
        """From the loop's thread, as an exception would from the script's own."""
        sys.excepthook(type(error), error, error.__traceback__)
        sys.stderr.flush()
        os._exit(1)

    from ._tasks import Tasks
    return Tasks(crash)


class ManyBot(Bot):
    streams = SwappedStreams

    def __init__(self, choose: Choose, name: str, send: Callable[[bytes], None], knows_rules: bool,
                 tasks: Callable[[], Tasks] = _tasks_of_script) -> None:
        super().__init__(choose, name, send, knows_rules)
        self.tasks = tasks
        self.is_batched = kind_of(choose) == "batched"
        self.greeting["wants"].append("many")
        self.greeting["concurrency"] = CONCURRENCY[kind_of(choose)]

    def close(self) -> None:
        self.waiting.clear()
        while self.seats:
            self.leave(self.seats.popitem()[1])

    def think(self) -> None:
        with lent():
            if self.is_batched:
                self.think_together()
            else:
                super().think()

    def think_together(self) -> None:
        positions = [seat.turn(message, unparsed) for seat, message, unparsed in self.waiting]
        self.waiting.clear()
        try:
            answers = positions[0]._seat.streams.call(
                self.choose, list(positions), [position.moves() for position in positions])
        except Unavailable as trouble:
            answers = trouble
        if hasattr(answers, "__await__"):
            self.await_answers(answers, positions)
        else:
            self.answer_all(positions, answers)

    def await_answers(self, pending: Any, positions: list[Turn]) -> None:
        from ._tasks import Stepped

        async def finish() -> None:
            try:
                answers = await Stepped(pending, positions[0]._seat.streams)
            except Unavailable as trouble:
                answers = trouble
            self.answer_all(positions, answers if self.is_batched else [answers])

        self.tasks().start(finish())

    def answer_all(self, positions: list[Turn], answers: Any) -> None:
        if isinstance(answers, Unavailable):
            answers = [answers] * len(positions)
        if isinstance(answers, str) or not hasattr(answers, "__iter__"):
            raise TypeError(f"{self.name} is batched, and must return a list, not {answers!r}")
        answers = list(answers)
        if len(answers) != len(positions):
            raise ValueError(f"{self.name} returned {len(answers)} moves for "
                             f"{len(positions)} positions")
        self.answer(list(map(self.reply_to, positions, answers)))
