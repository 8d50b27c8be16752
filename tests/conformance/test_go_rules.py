"""Every sequence of moves gives the board and legal moves of GNU Go, and the area of gomill."""

import json

import pytest
from harness import SHARED

# The options, and the lists of a case that together are the legal moves under them.
RULES = {
    "ko=positional": ["legal"],
    "ko=situational": ["legal", "situational_allows"],
    "ko=simple": ["legal", "superko"],
    "ko=positional,suicide": ["legal", "suicide_allows"],
}


@pytest.fixture(scope="module")
def cases():
    lines = (SHARED / "go/positions.jsonl").read_text().splitlines()
    assert len(lines) > 200
    return [json.loads(line) for line in lines]


def board_of(case):
    return "/".join(case["board"]) + " " + case["to_move"]


def moves_from(arena, game, *words):
    return {move["move"]: move["position"] for move in arena.json("moves", "--game", game, *words)}


def moves_after(arena, game, moves):
    return moves_from(arena, game, "--after", " ".join(moves)) if moves else moves_from(arena, game)


@pytest.mark.parametrize("options", RULES)
def test_legal_moves_equal_gnugos(arena, cases, options):
    for case in cases:
        game = f"go:size={case['size']},{options}"
        listed = moves_after(arena, game, case["moves"])
        if case["over"]:
            assert not listed, case["moves"]
            # The lists are as if play went on. Two passes lift a simple ko, and nothing else.
            listed = (moves_from(arena, game, "--position", board_of(case))
                      if options == "ko=simple" else moves_after(arena, game, case["moves"][:-2]))
        assert set(listed) == {"pass"}.union(*(case[key] for key in RULES[options])), case["moves"]


@pytest.mark.parametrize("rule", ["ko", "suicide"])
def test_the_checker_names_the_rule(arena, cases, rule):
    tries = [(case, point) for case in cases if not case["over"] for point in case[rule][:2]]
    assert len(tries) > 50
    for case, point in tries:
        done = arena("moves", "--game", f"go:size={case['size']},ko=simple",
                     "--after", " ".join([*case["moves"], point]), status=2)
        assert f" {rule} " in done.stderr, case["moves"]


def test_boards_equal_gnugos(arena, cases):
    for case in (case for case in cases if case["moves"]):
        *earlier, last = case["moves"]
        position = moves_after(arena, f"go:size={case['size']}", earlier)[last]
        assert position.startswith(board_of(case)), case["moves"]


def test_areas_equal_gomills(arena, cases):
    for case in cases:
        area = case["area"]
        result = f"B+{area}" if area > 0 else f"W+{-area}" if area < 0 else "0"
        done = arena("moves", "--game", f"go:size={case['size']},komi=0",
                     "--position", board_of(case), "--after", "pass pass")
        assert f"after two passes: {result}." in done.stdout, case["moves"]
