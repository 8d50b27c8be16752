"""Chess against python-chess's positions and endings, real books, and pgn-extract."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from harness import PROGRAM, SHARED

PROBE = Path(PROGRAM).parent / "tests/conformance/chess_probe"
CHESS = SHARED / "chess"
VARIANTS = ["standard", "960"]
ENDINGS = {"mate": "checkmate", "stalemate": "stalemate", "insufficient": "insufficient material",
           "fifty": "fifty moves", "threefold": "repetition", "none": "unfinished"}


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    """Runs chess_probe.c."""
    folder = tmp_path_factory.mktemp("chess")

    def run(mode, variant, source, without=""):
        if not isinstance(source, Path):
            (folder / "input").write_text("\n".join(source))
            source = folder / "input"
        env = {**os.environ, "GLIBC_TUNABLES": f"glibc.cpu.hwcaps={without}"}
        output = subprocess.check_output([PROBE, mode, variant, source], env=env)
        return [json.loads(line) for line in output.splitlines()]
    return run


def cases_in(name, variant):
    cases = map(json.loads, (CHESS / name).read_text().splitlines())
    cases = [case for case in cases if case["chess960"] == (variant == "960")]
    assert cases
    return cases


def pgn_extract(*words):
    done = subprocess.run(["/usr/games/pgn-extract", "-s", "--quiet", *words],
                          capture_output=True, text=True, check=True)
    assert done.stderr == ""  # it exits with 0 whatever it finds
    return done.stdout


@pytest.mark.parametrize("variant", VARIANTS)
def test_positions(probe, variant):
    cases = cases_in("positions.jsonl", variant)
    answers = probe("position", variant, [case["fen"] for case in cases])
    for case, answer in zip(cases, answers, strict=True):
        tags = set(case["tags"])
        assert sorted(answer["listed"]) == [
            [uci, san, True] for uci, san in zip(case["uci"], case["san"])], case["fen"]
        assert sorted(answer["accepted"]) == case["uci"], case["fen"]
        assert answer["perft3"] == case["perft3"], case["fen"]
        assert answer["xfen"] == case.get("xfen", case["fen"])
        assert answer["check"] == bool(tags & {"check", "double-check", "mate"}), case["fen"]
        assert (answer["ending"] == "checkmate") == ("mate" in tags), case["fen"]
        assert (answer["ending"] == "stalemate") == ("stalemate" in tags), case["fen"]
    xfens = [case.get("xfen", case["fen"]) for case in cases]
    for without in ["", "-AVX2"]:  # the order of the moves must match too
        assert probe("position", variant, xfens, without) == answers


@pytest.mark.parametrize("variant", VARIANTS)
def test_endings(probe, variant):
    cases = cases_in("endings.jsonl", variant)
    answers = probe("game", variant, [f"{case['fen']};{' '.join(case['moves'])}" for case in cases])
    for case, answer in zip(cases, answers, strict=True):
        assert (answer["plies"], answer["ending"], answer["final"]) == (
            len(case["moves"]), ENDINGS[case["reason"]], case["final"])


@pytest.mark.parametrize("name, variant", [("4mvs_+90_+99.epd", "standard"),
                                           ("FRC_openings.epd", "960")])
def test_epd_books(probe, name, variant):
    book = CHESS / "books" / name
    for line, [fen] in zip(book.read_text().splitlines(), probe("epd", variant, book), strict=True):
        unusable_en_passant_dropped = re.sub(" [a-h][36] ", " - ", line.strip())
        assert fen in (line.strip(), unusable_en_passant_dropped)


def test_a_pgn_book_reads_as_in_pgn_extract(probe):
    book = CHESS / "books/8moves_v3-first500.pgn"
    games = pgn_extract("-Wuci", "--notags", "--noresults", book).split("\n\n")
    expected = [game.split() for game in games if game.strip()]
    assert len(expected) == 500
    assert probe("pgn", "standard", book) == expected
