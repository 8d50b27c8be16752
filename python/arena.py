"""Serves a plain class as one of arena's games, or a plain function as a bot.

arena puts this file on the PYTHONPATH of the programs that it starts. It needs only the standard
library, so you may also copy it beside your own. The manual's page your-game.md describes it.
"""

from __future__ import annotations

import ast
import json
import math
import os
import random
import sys
from typing import Any, Callable

__all__ = ["Move", "serve_bot", "serve_game"]

if sys.version_info < (3, 9):
    sys.exit(f"arena's module needs Python 3.9 or later, and this is {sys.version.split()[0]}.")


def _serve(answer: Callable[[Any], object]) -> None:
    """Answers each line of stdin. Whatever else is printed goes to stderr."""
    if sys.stdin.isatty():
        sys.exit(f"This program is for arena to run; give it 'cmd:python3 {sys.argv[0]}'.")
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    for line in sys.stdin.buffer:
        replies.write(json.dumps(answer(json.loads(line.decode()))).encode() + b"\n")
        replies.flush()


def _explain(error: Exception) -> str:
    """The exception, and the last line of the author's own that it came through."""
    place, step = "", error.__traceback__
    while step:
        code = step.tb_frame.f_code
        if os.path.dirname(code.co_filename) != os.path.dirname(ast.__file__) \
                and code.co_filename != __file__:
            name = os.path.basename(code.co_filename)
            place = f" ({name}, line {step.tb_lineno}, in {code.co_name})"
        step = step.tb_next
    return f"{type(error).__name__}: {error}{place}"


def _whole_weights(chances: dict[Any, Any]) -> dict[str, int]:
    """Weights such as 0.25 or 1/6 in the same proportions. What cannot happen is left out."""
    weights = {str(outcome): weight for outcome, weight in chances.items() if weight}
    if all(isinstance(weight, int) for weight in weights.values()):
        return weights
    from fractions import Fraction
    shares = {text: Fraction(weight).limit_denominator(65535) for text, weight in weights.items()}
    scale = math.lcm(*(share.denominator for share in shares.values()))
    return {text: int(share * scale) for text, share in shares.items()}


class _Rules:
    """An instance of the author's class, with positions and moves as text."""

    def __init__(self, game: Any) -> None:
        self.game = game
        self.chances = getattr(game, "chances", lambda position: None)
        self.value = getattr(game, "value", lambda position: None)
        is_text = isinstance(game.start(), str)
        self.format = getattr(game, "format", (lambda text: text) if is_text else repr)
        parse: Any = str if is_text else self.parse_literal
        self.parse = getattr(game, "parse", parse)
        self.listed: tuple[str, dict[str, Any]] = ("", {})

    @staticmethod
    def parse_literal(text: str) -> Any:
        try:
            return ast.literal_eval(text)
        except (ValueError, SyntaxError):
            raise ValueError("a position is made of numbers, strings, tuples, lists and dicts, "
                             "unless the class has format and parse") from None

    def describe(self, position: Any) -> dict[str, Any]:
        text = self.format(position)
        result = self.game.result(position)
        if result is not None:
            return {"position": text, "result": result}
        answer = {"position": text, "value": self.value(position)}
        chances = self.chances(position)
        choices = list(chances or self.game.moves(position))
        texts = [str(choice) for choice in choices]
        self.listed = (text, dict(zip(texts, choices)))
        if chances:
            answer["chances"] = _whole_weights(chances)
        else:
            turn = self.game.turn(position)
            answer.update(turn=int(turn) if isinstance(turn, bool) else turn, moves=texts)
        return answer

    def choices(self, text: str) -> dict[str, Any]:
        """The moves or outcomes by their text. Most often the position is the latest described."""
        if self.listed[0] != text:
            position = self.parse(text)
            found = self.chances(position) or self.game.moves(position)
            self.listed = (text, {str(choice): choice for choice in found})
        return self.listed[1]

    def answer(self, question: dict[str, Any]) -> dict[str, Any]:
        ask = question["ask"]
        if ask == "start":
            return self.describe(self.game.start())
        position = self.parse(question["position"])
        if ask == "play":
            after = self.game.play(position, self.choices(question["position"])[question["move"]])
            if after is None:
                raise TypeError("play must return the position after the move")
            return self.describe(after)
        if ask == "draw":
            drawing = self.game.draw(position)
            return {"drawing": "\n".join(drawing) if isinstance(drawing, list) else drawing}
        if ask == "check":
            return {"illegal": self.game.check(position, question["move"])}
        return self.describe(position)


def _about(game: type) -> dict[str, Any]:
    missing = [name for name in ("start", "turn", "moves", "play", "result")
               if not hasattr(game, name)]
    if missing:
        raise TypeError(f"the class {game.__name__} needs the method {missing[0]}")
    options = []
    if getattr(game, "__init__") is not object.__init__:
        import inspect
        options = [{"key": key, "default": parameter.default}
                   for key, parameter in inspect.signature(game).parameters.items()
                   if parameter.default is not parameter.empty]
    first, _, rest = (game.__doc__ or "").partition("\n")
    if rest:
        import textwrap
        first += "\n" + textwrap.dedent(rest)
    return {
        "name": getattr(game, "name", game.__name__.lower()),
        "instructions": first.strip() or None,
        "most_points": getattr(game, "most_points", 1),
        "options": options,
        "candidates": [str(move) for move in getattr(game, "candidates", ())],
        "chance": hasattr(game, "chances"),
        "draw": hasattr(game, "draw"),
        "check": hasattr(game, "check"),
    }


def serve_game(game: type) -> None:
    """Serves a class that has these methods, until arena is done with it:

    start()               the first position
    turn(position)        who is to move, 0 or 1
    moves(position)       the legal moves, each of which is written as str(move)
    play(position, move)  the position after one
    result(position)      None until the game is over, and then what side 0 has won
    """
    instances: dict[str, _Rules] = {}

    def answer(question: dict[str, Any]) -> object:
        try:
            if question["ask"] == "about":
                return _about(game)
            options = question.get("options", {})
            key = repr(options)
            if key not in instances:
                instances[key] = _Rules(game(**options))
            return instances[key].answer(question)
        except Exception as error:
            return {"error": _explain(error)}

    _serve(answer)


class Move(str):
    """A legal move's text, with what it leads to. `points` and `value` are for the mover."""

    position: Any  #: the position after it
    points: int | None  #: what it wins if it ends the game, or else None
    value: int  #: the game's own opinion of that position; 0 if it ends the game

    @classmethod
    def _of(cls, choice: dict[str, Any]) -> Move:
        written = choice["move"]
        move = cls(written if isinstance(written, str) else json.dumps(written))
        move.position = choice["position"]
        move.points = choice.get("points")
        move.value = choice.get("value", 0)
        return move


def serve_bot(choose: Callable[[Any, list[Move]], object], name: str | None = None) -> None:
    """Serves choose(position, moves), which returns a move, as a player of any game.

    The module `random` is seeded before each game, so that a match can be repeated.
    """
    name = name or os.path.splitext(os.path.basename(sys.argv[0]))[0]

    def answer(message: Any) -> object:
        if message == "name":
            return {"name": name, "wants": ["seed", "moves"]}
        if "start-game" in message:
            random.seed(message["seed"])
        if "take-turn" not in message:
            return "okay"
        moves = [Move._of(choice) for choice in message["moves"]]
        as_sent = {move: choice["move"] for move, choice in zip(moves, message["moves"])}
        chosen = Move(choose(message["take-turn"][0], moves))
        return {"turn": as_sent.get(chosen, chosen)}

    _serve(answer)
