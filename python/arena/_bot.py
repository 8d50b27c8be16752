"""A function as the far end of arena's protocol for players, which players.md describes."""

from __future__ import annotations

import json
import os
import sys
import time
from collections import deque

from ._errors import InputError, Unavailable
from ._seeding import Streams
from ._stdio import take_stdout
from ._turn import HISTORY, Move, Reply, Seat, TextTurn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

    from ._rules import Game
    from ._turn import Turn

    Choose = Callable[[Any, Any], object]

SLICE_SECONDS = 0.02  # after which a plain function's answers so far are sent
_COROUTINE = 0x80  # inspect.CO_COROUTINE; that module is slow to import


def kind_of(choose: Any) -> str:
    """Says "plain", "async" or "batched". It sees through a partial and a callable object."""
    for function in choose, getattr(choose, "forward", None), type(choose).__call__:
        if getattr(function, "arena_batched", False) is True:
            return "batched"
        if getattr(getattr(function, "__code__", None), "co_flags", 0) & _COROUTINE:
            return "async"
    return kind_of(choose.func) if type(choose).__name__ == "partial" else "plain"


def built_in(spec: str) -> Game | None:
    """The game's rules, if this process can have them."""
    if sys.version_info < (3, 10):
        return None
    try:
        from ._rules import Game
        return Game(spec)
    except (ImportError, InputError):
        return None


def _plain(value: Any) -> Any:
    """The numbers of an array or a tensor."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"a reply holds a {type(value).__name__}, which cannot be written as JSON")
    return value.tolist()


_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False, default=_plain).encode
_quote = json.encoder.encode_basestring_ascii  # type: ignore[attr-defined]


def _parse(line: str) -> tuple[Any, list[str]]:
    """A line without the ends of its take-turns, from the history on; and those ends."""
    pieces = line.split(HISTORY)
    ends = []
    for i in range(1, len(pieces)):
        end, between, rest = pieces[i].partition(',{"id":')
        ends.append(end)
        pieces[i] = between + rest if between else "]" if line[0] == "[" else ""
    return json.loads("}".join(pieces)), ends


class Bot:
    """Answers one connection, for a plain function that has one game at a time. `hear` takes each
    line, and `think` calls the function for the turns that are `waiting`. With `knows_rules`, every
    game will be one that built_in gives."""

    streams = Streams

    def __init__(self, choose: Choose, name: str, send: Callable[[bytes], None],
                 knows_rules: bool) -> None:
        self.choose, self.name, self.write, self.knows_rules = choose, name, send, knows_rules
        self.greeting: dict[str, Any] = {"name": name, "wants": [
            "seed", "history", *(["game"] if knows_rules else ["moves", "board"])]}
        self.games: dict[str, Game | None] = {}
        self.seats: dict[int | None, Seat] = {}
        self.waiting: deque[tuple[Seat, dict[str, Any], str | None]] = deque()

    def send(self, value: object) -> None:
        self.write(_encode(value).encode() + b"\n")

    def hear(self, line: bytes) -> None:
        heard, ends = _parse(line.decode())
        if heard == "name":
            self.send(self.greeting)
            return
        unparsed = iter(ends)
        for message in heard if isinstance(heard, list) else [heard]:
            key = message.get("id")
            if "take-turn" in message:
                self.waiting.append((self.seats[key], message, next(unparsed, None)))
                continue
            if key in self.seats:
                self.leave(self.seats.pop(key))
            if "start-game" in message:
                self.seats[key] = self.sit(message)
            if key is None:
                self.send("okay")

    def sit(self, start: dict[str, Any]) -> Seat:
        spec = start.get("game", "")
        if self.knows_rules and spec not in self.games:
            self.games[spec] = built_in(spec)
        seat = Seat(start, self.games.get(spec))
        seat.streams = self.streams(start["seed"])
        return seat

    def leave(self, seat: Seat) -> None:
        seat.is_over = True
        seat.streams.close()

    def think(self) -> None:
        """Answers the turns that have waited longest: those of half of the games at most, so that
        arena plays on in them while the function thinks about the rest."""
        replies = []
        waiting, choose, clock = self.waiting, self.choose, time.monotonic
        until = clock() + SLICE_SECONDS
        for _ in range(min(len(waiting), len(self.seats) // 2 + 1)):
            seat, message, unparsed = waiting.popleft()
            position = seat.turn(message, unparsed)
            try:
                if seat.is_over:  # arena has given up the game, but counts on an answer
                    raise Unavailable
                answer = seat.streams.call(choose, position, position.moves())
            except Unavailable as trouble:
                answer = trouble
            if type(answer) is not Move and hasattr(answer, "__await__"):
                self.await_answers(answer, [position])
            else:
                replies.append(self.reply_to(position, answer))
            if clock() > until:
                break
        self.answer(replies)

    def reply_to(self, position: Turn, answer: Any) -> str:
        key = position._message.get("id")
        if type(answer) is Move and type(position) is TextTurn:  # as below, but sooner
            if key is None:
                return f'{{"turn":{_quote(answer)}}}'
            return f'{{"id":{key},"turn":{_quote(answer)}}}'
        reply = {} if key is None else {"id": key}
        if isinstance(answer, Unavailable):
            return _encode({**reply, "unavailable": str(answer) or True})
        if isinstance(answer, Reply):
            reply.update(answer.remarks)
            answer = answer.move
        if getattr(answer, "ndim", None) == 0:  # one number of an array or a tensor
            answer = answer.tolist()
        return _encode({**reply, "turn": self.written(position, answer)})

    def written(self, position: Turn, move: Any) -> object:
        return position._written(move)

    def await_answers(self, pending: Any, positions: list[Turn]) -> None:
        raise TypeError(f"{self.name} returned something to await; declare it with async def")

    def answer(self, replies: list[str]) -> None:
        if replies:
            self.write(f"[{','.join(replies)}]\n".encode() if replies[1:] else
                       f"{replies[0]}\n".encode())


def serve_bot(choose: Choose, name: str | None = None) -> None:
    """Serves choose(position, moves), which returns a move, as a player of any game.

    A plain function sees one game at a time, and an async or a batched one many. `random` and
    `numpy.random` are seeded for each game, so that a match can be repeated.
    """
    arguments = (choose, name or os.path.splitext(os.path.basename(sys.argv[0]))[0], take_stdout(),
                 built_in(os.environ.get("ARENA_GAME", "")) is not None)
    if kind_of(choose) == "plain":
        bot = Bot(*arguments)
    else:
        from ._many import ManyBot
        bot = ManyBot(*arguments)
    for line in sys.stdin.buffer:
        bot.hear(line)
        while bot.waiting:
            bot.think()
