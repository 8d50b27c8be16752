"""Games of Go out to SGF, and back in as openings."""

import re

import pytest
from engines import gtp_mock

GAME = "go:size=5,komi=0.5"
BOOK = "(;GM[1]SZ[5]C[one];B[cc];W[bb](;B[db])(;B[aa]))\n(;SZ[5]AB[aa][ee]PL[W];W[cc];B[])\n"


def values(sgf, name):
    return re.findall(rf"(?<![A-Z]){name}\[((?:[^]\\]|\\.)*)\]", sgf)


def points(sgf):
    """As GTP has them, on a board of size 5."""
    return ["ABCDE"[ord(at[0]) - ord("a")] + str(5 - ord(at[1]) + ord("a")) if at else "pass"
            for at in values(sgf, "[BW]")]


def starts(arena, book, *flags, n=4):
    run = arena.match(GAME, "greedy", "random", n, "--openings", arena.write("book", book), *flags)
    return [arena.json("replay", run["run"], game)["plies"][0]["position"]
            for game in range(0, n, 2)]


def test_each_game_has_its_moves_players_and_margin(arena):
    arena.match(GAME, "mcts:sims=50", "greedy", 2, "--opening-moves", 2, "--a-name", "a]\\")
    arena("export", "--out", "all.sgf")
    arena("export", "--format", "sgf", "--out", "games/")
    files = [(arena.folder / f"games/1-{game}.sgf").read_text() for game in range(2)]
    assert "".join(files) == (arena.folder / "all.sgf").read_text()
    for index, sgf in enumerate(files):
        game = arena.json("replay", 1, index)
        assert points(sgf)[2:] == [ply["move"] for ply in game["plies"]]
        assert values(sgf, "PW" if index else "PB") == ["a\\]\\\\"]
        lead = -game["margin"] if index else game["margin"]
        assert values(sgf, "RE") == [f"B+{lead}" if lead > 0 else f"W+{-lead}"]
    assert points(files[0])[:2] == points(files[1])[:2]


@pytest.mark.parametrize("response, flags, results", [
    ("= resign", [], ["W+R", "B+R"]), ("hang", ["--tc", "0.1"], ["W+T", "B+T"]),
    ("= Z9", [], ["W+F", "B+F"]), ("= A1", ["--max-moves", 1], ["0", "0"])])
def test_a_game_that_ends_early_says_how(arena, response, flags, results):
    arena.match(GAME, gtp_mock(f"genmove={response}"), "greedy", 2, *flags)
    assert values(arena("export", "--format", "sgf").stdout, "RE") == results


def test_clocks_and_disputes_are_written(arena):
    arena.match(GAME, gtp_mock("final_score== B+3"), gtp_mock(), 1, "--tc", "600+100",
                "--a-name", "new", "--b-name", "old")
    sgf = arena("export", "--format", "sgf").stdout
    assert [values(sgf, name) for name in ("TM", "OT", "RE")] == [["600"], ["600+100"], ["W+0.5"]]
    assert [700 < float(left) <= 800 for left in values(sgf, "[BW]L")] == [True, True]
    assert "White (old) by 0.5; Black (new) disputes it, and counts Black (new) by 3" in sgf


@pytest.mark.parametrize("option, rules, komi", [
    ("suicide=off", "Chinese", "0.5"), ("suicide", "Tromp-Taylor", "3.5")])
def test_a_reader_counts_a_handicap_as_the_referee_did(arena, option, rules, komi):
    """Black has all 81 points. Chinese rules pay White for the stones; Tromp-Taylor's do not."""
    arena.match(f"go:size=9,handicap=3,{option}", gtp_mock(), gtp_mock(), 1)
    sgf = arena("export", "--format", "sgf").stdout
    assert [values(sgf, name) for name in ("RU", "KM", "RE")] == [[rules], [komi], ["B+77.5"]]


@pytest.mark.parametrize("book", [BOOK, "\ufeffFrom: a friend\r\n" + BOOK.replace(";", "\r\n;")])
def test_each_game_of_a_file_is_an_opening(arena, book):
    assert starts(arena, book) == ["...../.O.X./..X../...../..... w moves=3",
                                   "X..../...../..O../...../....X w passes=1 moves=2"]
    assert points(arena("export", "--format", "sgf", "--limit", 1).stdout)[:3] == ["C3", "B4", "D4"]


def test_finished_games_are_openings_once_they_are_cut(arena):
    arena.match(GAME, "mcts:sims=5", "mcts:sims=5", 2)
    book = arena("export", "--format", "sgf").stdout
    refused = arena("--game", GAME, "--a", "random", "--b", "random", "--openings",
                    arena.write("book", book), status=2)
    assert "--openings-plies" in refused.stderr
    assert starts(arena, book, "--openings-plies", 6) == [
        arena.json("replay", 1, game)["plies"][6]["position"] for game in range(2)]


def test_a_game_is_written_whole(arena):
    arena.match("go:size=9,handicap=2", gtp_mock(), gtp_mock(), 1, "--a-name", "a];B[aa",
                "--b-name", "C:\\bot",
                "--openings", arena.write("book", "(;SZ[9]HA[2];W[ai];B[ia])"))
    sgf = re.sub(r"(?<=AP\[|DT\[|\]C\[)(?!The op)[^]]*", "",
                 arena("export", "--format", "sgf").stdout)
    assert sgf == r"""(;FF[4]GM[1]CA[UTF-8]AP[]SZ[9]KM[0.5]HA[2]RU[Chinese]
GC[Area scoring with every stone alive, positional superko, no suicide]
PB[a\];B[aa]PW[C:\\bot]EV[Run 1]RO[0]DT[]RE[W+0.5]C[]
AB[cg][gc]PL[W]
;W[ai]
;B[ia]C[The opening ends.];W[];B[])
"""


@pytest.mark.parametrize("options", [
    "size=3,suicide", "size=4,ko=situational,suicide", "size=9,handicap=5", "size=19"])
def test_what_is_written_is_read_back(arena, options):
    game = f"go:{options}"
    arena.match(game, "mcts:sims=2", "greedy", 12, "--max-moves", 4, "--a-name", "[]\\();Bé\\")
    arena("export", "--out", "all.sgf")
    arena.match(game, "random", "random", 24, "--openings", "all.sgf", "--openings-plies", 2,
                "--openings-order", "file", "--max-moves", 1)
    first, second = ([re.findall(r"AB\[.*|;[BW]\[(?:..)?\]", sgf)[:2 + ("handicap" in game)]
                      for sgf in arena("export", "--run", run, "--format", "sgf")
                      .stdout.split("(;FF")[1:]]
                     for run in (1, 2))
    assert second[::2] == first and len({tuple(moves) for moves in first}) > 3


@pytest.mark.parametrize("encoding, name", [
    ("Shift_JIS", "表"), ("Shift_JIS", "評"), ("GBK", "乗"), ("Big5", "許"), ("ISO-2022-JP", "毅"),
    ("ISO-2022-JP", "歸歹"), ("latin1", "é")])
def test_a_game_is_read_in_the_encoding_that_it_names(arena, encoding, name):
    games = (f"(;GM[1]PW[{name}]CA[{encoding}]SZ[9]C[{name * 3000}]PB[{name}];B[ee];W[cc])"
             f"(;SZ[9]CA[{encoding}]PB[{name}];B[aa])")
    arena.match("go:size=9", "random", "random", 4, "--max-moves", 1, "--openings-order", "file",
                "--openings", arena.write("book", games.encode(encoding)))
    assert [arena.json("replay", 1, game)["opening"] for game in (0, 2)] == [["E5", "C7"], ["A9"]]


def test_plain_books_may_be_joined(arena):
    first, second = "X..../...../...../...../..... w", ".X.../...../...../...../..... w"
    assert sorted(starts(arena, f"\ufeff{first}\r\n\ufeff{second}\r\n", n=4)) == [second, first]


def test_a_book_of_positions_may_mention_sgf(arena):
    position = "X..../...../...../...../..... w"
    assert starts(arena, f"# from (;B[aa])\n{position}\n", n=2) == [position]


@pytest.mark.parametrize("book, words", [
    (BOOK + "(;SZ[9])", "book:3: this game is on a board of size 9"),
    (BOOK + "(;SZ[5];B[aa]\n;W[aa])", "book:4: move 2, White at A5, is illegal"),
    (b"(;SZ[5]CA[Shift_JIS]\nPB[\x81 ];B[aa])", "book:2: the text here is not in the encoding"),
    (b"(;SZ[5]CA[Runes]PB[\x81];B[aa])", "book:1: CA[Runes] names no encoding"),
    (BOOK[:-3], "book:2: a [ here is never closed")])
def test_a_fault_is_found_by_its_line(arena, book, words):
    arena.write("book", book)
    assert words in arena("--game", GAME, "--a", "random", "--b", "random", "--openings", "book",
                          status=2).stderr
