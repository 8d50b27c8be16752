"""What a player's function is given, and what it may return.

In a built-in game the extension works out whatever the function looks at. In any other game, or
without the extension, arena sends it all.
"""

from __future__ import annotations

import json
import random

from ._errors import Error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from functools import cached_property as lazy
    from typing import Any

    from ._rules import Game, Position
else:
    class lazy:
        """As functools.cached_property, which before Python 3.12 takes a lock."""

        def __init__(self, function: Any) -> None:
            self.function, self.__doc__ = function, function.__doc__

        def __get__(self, instance: Any, owner: Any = None) -> Any:
            if instance is None:
                return self
            value = instance.__dict__[self.function.__name__] = self.function(instance)
            return value

SIDES = {"black": 0, "white": 1}

# A history is long and seldom wanted, so a message is left unparsed from here on until it is.
HISTORY = ',"history":{"start":'


def _as_text(written: object) -> str:
    return written if isinstance(written, str) else json.dumps(written)


class Reply:
    """A move, with more to say about it. `score` and `depth` are stored as whole numbers, and
    `info` as JSON. With `resign` no move is needed."""

    def __init__(self, move: object = None, *, score: float | None = None, depth: int | None = None,
                 info: dict[str, Any] | None = None, resign: bool = False) -> None:
        self.move = move
        self.remarks = {key: value for key, value in (
            ("score", score), ("depth", depth), ("info", info), ("resign", resign or None))
            if value is not None}


class Move(str):
    """A legal move's text, with what it leads to. `points` and `value` are for the mover."""

    __slots__ = ("_from", "__dict__", "__weakref__")
    _from: Position

    @lazy
    def position(self) -> Any:
        """The position after it."""
        after = self._from.play(self)
        return json.loads(after._json()) if self.startswith("[") else str(after)

    @lazy
    def points(self) -> int | None:
        """What it wins if it ends the game, or else None."""
        points = self._from.play(self).points
        return -points if points and self._from.side else points

    @lazy
    def value(self) -> int:
        """The game's own opinion of that position; 0 if it ends the game."""
        value = self._from.play(self).value
        return -value if self._from.side else value

    def __reduce__(self) -> tuple[Any, ...]:
        known = {key: getattr(self, key) for key in ("position", "points", "value")
                 if hasattr(self, key)}
        return Move, (str(self),), {**known, **vars(self)}


class Seat:
    """A player's place in one game, from its start-game message."""

    def __init__(self, start: dict[str, Any], rules: Game | None) -> None:
        self.start = start
        self.side = SIDES[start["start-game"][0]]
        self.rules = rules
        self.history_bars_moves = rules is not None and rules._repetition == "forbidden"
        self.followed: tuple[int, Position | None] = 0, None  # after so many steps of its history
        self.is_over = False
        self.streams: Any = None

    @lazy
    def memory(self) -> dict[Any, Any]:
        return {}

    @lazy
    def generator(self) -> random.Random:
        return random.Random(self.start["seed"])

    def turn(self, message: dict[str, Any], unparsed: str | None) -> Turn:
        written = message["take-turn"][0]
        turn: Turn
        if isinstance(written, str):
            turn = TextTurn(written)
        else:
            turn = DictTurn(written)
        turn._seat, turn._message, turn._unparsed = self, message, unparsed
        if self.rules is None or "moves" in message:
            turn._bare = None
        elif isinstance(written, str):
            turn._bare = self.rules.position(written)
        else:
            turn._bare = self.rules._read(json.dumps(message["take-turn"]), self.side)
        return turn


class Turn:
    """The `position` that a function is given. It is also a str, or in backgammon a dict."""

    _seat: Seat
    _message: dict[str, Any]
    _unparsed: str | None
    _bare: Position | None  # with no history; None if arena sent the moves

    #: As of a Position in which a move is due, so that a search can start from either.
    points: int | None = None

    @property
    def side(self) -> int:
        """The player's own, 0 or 1."""
        return self._seat.side

    @property
    def dice(self) -> list[int]:
        """In backgammon two, or four for a double; otherwise none."""
        return list(self._message["take-turn"][1])

    @property
    def seed(self) -> int:
        """The player's seed for this game."""
        return int(self._seat.start["seed"])

    @property
    def random(self) -> random.Random:
        """A generator that has that seed, and lasts for this game."""
        return self._seat.generator

    @property
    def memory(self) -> dict[Any, Any]:
        """For whatever the player wants to keep until this game ends."""
        return self._seat.memory

    @lazy
    def history(self) -> list[tuple[int | None, str]]:
        """Each step so far, as (side, move), or as (None, outcome) for chance."""
        return [(None, step["roll"]) if "roll" in step
                else (SIDES[step["color"]], _as_text(step["move"]))
                for step in self._extras["history"]["steps"]]

    @property
    def start(self) -> Any:
        """The position that the history starts from."""
        return self._extras["history"]["start"]

    @property
    def board(self) -> memoryview:
        """A buffer of int8, as the player sees the position."""
        if self._bare is not None:
            return self._bare.board
        if "board" not in self._extras:
            raise Error("this game has no board of numbers; a class gives one by a method "
                        "board(position) that returns lists of whole numbers from -128 to 127")
        cells = bytearray(cell & 255 for cell in self._extras["board"])
        return memoryview(cells).cast("b", self._seat.start["shape"])

    @lazy
    def state(self) -> Position:
        """The same position under the rules of arena.Game."""
        rules = self._seat.rules
        if rules is None or self._bare is None:
            raise Error("only a built-in game can be played ahead, and only with the package's "
                        "C extension; a move's `position`, `points` and `value` need neither")
        if rules._repetition == "free":
            return self._bare
        history = self._extras["history"]
        count, state = self._seat.followed
        if state is None or count > len(history["steps"]):
            count, state = 0, rules.position(history["start"])
        for step in history["steps"][count:]:
            state = state.play(step["roll"] if "roll" in step else step["move"])
        self._seat.followed = len(history["steps"]), state
        return state

    @property
    def value(self) -> int:
        return self.state.value

    def play(self, move: object) -> Position:
        return self.state.play(move)

    def chances(self) -> dict[str, float]:
        return {}

    def draw(self) -> str:
        return self.state.draw()

    def moves(self) -> list[Move]:
        bare = self._bare
        if bare is None:
            return [self._sent_move(choice) for choice in self._message["moves"]]
        return (self.state if self._seat.history_bars_moves else bare)._offer(Move, bare)

    @staticmethod
    def _sent_move(choice: dict[str, Any]) -> Move:
        move = Move(_as_text(choice["move"]))
        move.position = choice["position"]
        move.points = choice.get("points")
        move.value = choice.get("value", 0)
        return move

    @lazy
    def _extras(self) -> dict[str, Any]:
        if self._unparsed is None:
            return self._message
        rest = json.JSONDecoder().raw_decode("{" + HISTORY[1:] + self._unparsed)[0]
        return {**self._message, **rest}

    def _written(self, move: object) -> object:
        """A move as arena reads it. arena is the judge of one that makes no sense."""
        return str(move)


class TextTurn(Turn, str):
    __slots__ = ("_seat", "_message", "_unparsed", "_bare")  # which are quicker to set

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


class DictTurn(Turn, dict):  # type: ignore[type-arg]
    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def _written(self, move: object) -> object:
        if isinstance(move, (list, tuple)):
            return move
        text = str(move)
        if self._bare is not None and not text.startswith("["):  # as a Position writes it
            text = self._bare._json_move(text) or text
        try:
            return json.loads(text)
        except ValueError:
            return text
