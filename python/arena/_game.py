"""A plain class as the far end of arena's protocol for games, which your-game.md describes."""

from __future__ import annotations

import ast
import json
import math
import os
import sys

from ._stdio import take_stdout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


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


class _Variant:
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

    def board(self, position: Any) -> Any:
        board = self.game.board(position)
        return board.tolist() if hasattr(board, "tolist") else board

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
        if ask == "board":
            return {"board": self.board(position)}
        if ask == "check":
            return {"illegal": self.game.check(position, question["move"])}
        return self.describe(position)


def _has_board(game: Any) -> bool:
    """A class may have a method of that name for some use of its own."""
    def holds_cells(board: Any) -> bool:
        if isinstance(board, (list, tuple)):
            return all(map(holds_cells, board))
        return type(board) is int and -128 <= board < 128

    if not hasattr(game, "board"):
        return False
    try:
        rules = _Variant(game() if isinstance(game, type) else game)
        board = rules.board(rules.game.start())
    except Exception:
        return False
    return isinstance(board, (list, tuple)) and holds_cells(board)


def _about(game: Any) -> dict[str, Any]:
    kind = game if isinstance(game, type) else type(game)
    missing = [name for name in ("start", "turn", "moves", "play", "result")
               if not hasattr(game, name)]
    if missing:
        raise TypeError(f"the class {kind.__name__} needs the method {missing[0]}")
    options = []
    if game is kind and getattr(game, "__init__") is not object.__init__:
        import inspect
        options = [{"key": key, "default": parameter.default}
                   for key, parameter in inspect.signature(game).parameters.items()
                   if parameter.default is not parameter.empty]
    first, _, rest = (game.__doc__ or "").partition("\n")
    if rest:
        import textwrap
        first += "\n" + textwrap.dedent(rest)
    return {
        "name": getattr(game, "name", kind.__name__.lower()),
        "instructions": first.strip() or None,
        "most_points": getattr(game, "most_points", 1),
        "options": options,
        "candidates": [str(move) for move in getattr(game, "candidates", ())],
        "chance": hasattr(game, "chances"),
        "draw": hasattr(game, "draw"),
        "board": _has_board(game),
        "check": hasattr(game, "check"),
    }


class Rules:
    """Answers for a class, or for an instance of one, whose options are settled."""

    def __init__(self, game: Any) -> None:
        self.game = game
        self.variants: dict[str, _Variant] = {}
        self.failure: Exception | None = None  # of the latest question

    def variant(self, options: dict[str, Any]) -> _Variant:
        key = repr(options)
        if key not in self.variants:
            game = self.game(**options) if isinstance(self.game, type) else self.game
            self.variants[key] = _Variant(game)
        return self.variants[key]

    def answer(self, line: bytes) -> bytes:
        question = json.loads(line.decode())
        self.failure = None
        try:
            text = json.dumps(_about(self.game) if question["ask"] == "about" else
                              self.variant(question.get("options", {})).answer(question))
        except Exception as error:
            self.failure = error
            text = json.dumps({"error": _explain(error)})
        return text.encode() + b"\n"


def serve_game(game: type) -> None:
    """Serves a class that has these methods, until arena is done with it:

    start()               the first position
    turn(position)        who is to move, 0 or 1
    moves(position)       the legal moves, each of which is written as str(move)
    play(position, move)  the position after one
    result(position)      None until the game is over, and then what side 0 has won
    """
    send, rules = take_stdout(), Rules(game)
    for line in sys.stdin.buffer:
        send(rules.answer(line))
