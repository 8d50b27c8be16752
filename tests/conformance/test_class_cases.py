"""The class's own tests of its JSON formats, each given as its author saved it."""

import json

from harness import SHARED


def cases(kind):
    lines = (SHARED / "backgammon/class-cases.jsonl").read_text().splitlines()
    chosen = [case for case in map(json.loads, lines) if case["kind"] == kind]
    assert len(chosen) > 100
    return chosen


def test_board_and_rule_checker(arena):
    for case in cases("board") + cases("check"):
        game = "backgammon:" + case.get("needs", "")
        answer = arena("referee", "--game", game, stdin=case["input"]).stdout
        assert answer == json.dumps(case["expected"], separators=(",", ":"), sort_keys=True) + "\n"


def test_turns_are_legal(arena):
    inputs = [case["input"] for case in cases("turn")]
    for player in ("random", "bop", "td"):
        turns = arena("turn", "--player", player, stdin="".join(inputs)).stdout.splitlines()
        checks = [[*json.loads(text), json.loads(turn)] for text, turn in zip(inputs, turns)]
        verdicts = arena("referee", stdin="".join(map(json.dumps, checks))).stdout.splitlines()
        assert len(verdicts) == len(inputs) and "false" not in verdicts
