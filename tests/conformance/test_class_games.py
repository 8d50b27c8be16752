"""Every expectation of the class's tests for subtract-square, chopsticks and Stonehenge."""

import json
import re

import pytest
from harness import SHARED

DATA = json.loads((SHARED / "games/class-cases.json").read_text())


class Position:
    """A position, as `arena moves` shows it."""

    def __init__(self, arena, game, text):
        self.arena, self.game, self.text = arena, game, text

    def ask(self, *words, **options):
        return self.arena("moves", "--game", self.game, "--position", self.text, *words, **options)

    def children(self):
        return {row["move"]: Position(self.arena, self.game, row["position"])
                for row in json.loads(self.ask("--json").stdout)}

    def to_move(self):
        count = re.search(r"moves: (\d+)", self.text)
        return "p2" if self.text.endswith("p2") or count and int(count[1]) % 2 else "p1"

    def hands(self):
        return [int(n) for pair in re.findall(r"(\d) - (\d)", self.text) for n in pair]

    def rough_outcome(self):
        """In these games the last move wins."""
        children = self.children().values()
        if any(not child.children() for child in children):
            return 1
        replies = (child.children().values() for child in children)
        return -1 if all(any(not after.children() for after in row) for row in replies) else 0

    def choices(self, player):
        """The first moves that `player` makes from here, over several seeds."""
        return {self.first_move(player, seed) for seed in range(4)}

    def first_move(self, player, seed):
        self.arena.write("openings.txt", self.text)
        run = self.arena.match(self.game, player, player, 1, "--openings", "openings.txt",
                               "--keep-moves", seed=seed)["run"]
        return self.arena.json("replay", run, 0)["plies"][0]["move"]


def reach(arena, case):
    if case["game"] == "stonehenge":
        board = DATA["stonehenge_boards"][str(case["start"])]
        text = f"{''.join(board['row'])} {'@' * len(board['marker_order'])} {case['first']}"
        position = Position(arena, f"stonehenge:side={case['start']}", text)
    elif case["game"] == "chopsticks":
        assert case["first"] == "p1"
        position = Position(arena, "chopsticks", "Player 1: 1 - 1; Player 2: 1 - 1")
    else:
        position = Position(arena, "subtract-square", f"{case['start']} {case['first']}")
    for move in case["moves"]:
        position = position.children()[move]
    return position


def winner_of(arena, case):
    """The winner as the referee scores it, from the position before the last move."""
    if reach(arena, case).children():
        return None
    if not case["moves"]:
        game = f"subtract-square:start={case['start']}"
    else:
        game = reach(arena, case).game
        arena.write("last.txt", reach(arena, {**case, "moves": case["moves"][:-1]}).text)
    words = ["--openings", "last.txt"] if case["moves"] else []
    result = arena.match(game, "greedy", "greedy", 1, *words)
    assert result["moves"] == min(1, len(case["moves"])) and result["draws"] == 0
    return "p1" if result["wins"] else "p2"


@pytest.mark.parametrize("case", DATA["cases"])
def test_case(arena, case):
    position = reach(arena, case)
    observers = {
        "value": lambda: int(position.text.split()[0]),
        "hands": position.hands,
        "p2_left": lambda: position.hands()[2],
        "cells": lambda: position.text.split()[0],
        "ley_lines": lambda: position.text.split()[1],
        "to_move": position.to_move,
        "over": lambda: not position.children(),
        "winner": lambda: winner_of(arena, case),
        "legal_moves": lambda: list(position.children()),
        "rough_outcome": position.rough_outcome,
    }
    for key, expected in {**case["derived"], **case["expect"]}.items():
        if key == "illegal_moves":
            for move in expected:
                assert "is illegal" in position.ask("--after", move, status=2).stderr
        elif key == "minimax_move_in":
            assert position.choices("minimax:depth=20") <= set(expected)
        elif key == "winning_moves":
            assert position.choices("perfect") | position.choices("mcts") <= set(expected)
        elif key in ("same_state_as", "different_state_from"):
            other = reach(arena, {**case, **expected})
            assert (other.text == position.text) == (key == "same_state_as")
        else:
            assert observers[key]() == expected, key


def test_illegal_squares_still_read_as_moves(arena):
    for move in 5, 25:
        assert "is illegal" in Position(arena, "subtract-square", "20").ask(
            "--after", move, status=2).stderr


@pytest.mark.parametrize("side", DATA["stonehenge_boards"])
def test_stonehenge_lines(arena, side):
    """Plays games to their end, and keeps the markers from the class's list of lines."""
    board = DATA["stonehenge_boards"][side]
    for stride in range(1, 8):
        position = reach(arena, {"game": "stonehenge", "start": side, "first": "p1", "moves": []})
        held = {"1": set(), "2": set()}
        markers = dict.fromkeys(board["marker_order"], "@")
        while children := position.children():
            assert max(list(markers.values()).count(who) for who in held) < board["lines_to_win"]
            who = position.to_move()[1]
            move = list(children)[stride * stride * len(held[who]) % len(children)]
            held[who].add(move)
            for line in markers:
                if markers[line] == "@" and 2 * len(held[who] & set(line)) >= len(line):
                    markers[line] = who
            position = children[move]
            assert position.text.split()[1] == "".join(markers.values())
        assert list(markers.values()).count(who) >= board["lines_to_win"]
