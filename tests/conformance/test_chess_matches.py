"""Real books and python-chess's endings through whole matches, and their PGN in pgn-extract."""

import json
import re

import pytest
from outside import python
from test_chess_rules import CHESS, ENDINGS, VARIANTS, cases_in, pgn_extract, probe  # noqa: F401

# Plays the move that its file has for the history so far, or else resigns.
BOT = """
import json, sys
lines = json.load(open("lines.json"))
for line in sys.stdin:
    message = json.loads(line)
    answer = "okay"
    if message == "name":
        answer = {"name": "bot", "wants": ["history"]}
    elif "start-game" in message:
        moves = lines.pop(0)
    elif "take-turn" in message:
        rest = moves[len(message["history"]["steps"]):]
        answer = {"turn": rest[0], "score": -12, "depth": 3} if rest else {"resign": True}
    print(json.dumps(answer), flush=True)
"""


def export(arena):
    arena("export", "--format", "pgn", "--out", "games.pgn")
    return arena.folder / "games.pgn"


def moves_in(path):
    games = pgn_extract("-Wuci", "--notags", "--noresults", "--nocomments", path).split("\n\n")
    return [game.split() for game in games if game.strip()]


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_referee_ends_games_where_python_chess_does(arena, probe, variant):  # noqa: F811
    cases = [case for case in cases_in("endings.jsonl", variant) if case["moves"]]
    twice = [case for case in cases for _ in range(2)]
    arena.write("lines.json", json.dumps([case["moves"] for case in twice]))
    bot = python(arena.write("bot.py", BOT))
    book = arena.write("book", "\n".join(case["fen"] for case in cases))
    arena.match(f"chess:variant={variant}", bot, bot, len(twice), "--openings-order", "file",
                "--openings", book,
                "--threads", 1)
    assert arena.sql("SELECT ending, moves FROM games ORDER BY game_index") == [
        (ENDINGS[case["reason"]].replace("unfinished", "resignation"), len(case["moves"]))
        for case in twice]
    results = re.findall(r'\[Result "(.*)"', pgn_extract(export(arena)))
    for case, result in zip(twice, results, strict=True):
        assert case["result"] in ("*", result)
    assert probe("pgn", variant, arena.folder / "games.pgn") == [case["moves"] for case in twice]
    text = re.sub(r"\s+", " ", export(arena).read_text())
    reasons = re.findall(r"(?:{|, )([A-Z][^{}]*)} (?:1-0|0-1|1/2-1/2) ", text)
    for case, reason in zip(twice, reasons, strict=True):
        assert {"mate": "mates", "threefold": "Draw by 3-fold repetition", "none": "resigns"}.get(
            case["reason"], f"Draw by {case['reason']}") in reason


@pytest.mark.parametrize("name, variant", [("4mvs_+90_+99.epd", "standard"),
                                           ("FRC_openings.epd", "960")])
def test_each_line_of_an_epd_book_starts_its_pair(arena, name, variant):
    book = CHESS / "books" / name
    boards = [line.split()[0] for line in book.read_text().splitlines()]
    arena.match(f"chess:variant={variant}", "random", "random", 2 * len(boards),
                "--openings-order", "file", "--openings", book,
                "--max-moves", 2)
    text = export(arena).read_text()
    assert re.findall(r'\[FEN "(\S+)', text)[::2] == boards
    assert pgn_extract(arena.folder / "games.pgn").count("[Event ") == 2 * len(boards)


def test_each_game_of_a_pgn_book_opens_its_pair(arena):
    book = CHESS / "books/8moves_v3-first500.pgn"
    arena.match("chess", "random", "random", 1000, "--openings-order", "file",
                "--openings", book, "--max-moves", 2)
    assert [game[:16] for game in moves_in(export(arena))[::2]] == moves_in(book)
