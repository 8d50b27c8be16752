"""The rules of the games without dice: published counts and rates, edge cases, and their text."""

import math

import pytest

EMPTY_ROWS = "......./" * 5


def children(arena, game, position):
    rows = arena.json("moves", "--game", game, "--position", position)
    return {row["move"]: row["position"] for row in rows}


@pytest.mark.parametrize("game, nodes", [
    ("stonehenge:side=2", [7, 42, 210, 768, 2268, 2256, 1440]),
    ("stonehenge", [12, 132, 1320, 11880, 95040, 665280]),
    ("nim", [16, 206, 2116, 17338, 113912, 602492]),
    ("connect-four", [7, 49, 343, 2401, 16807, 117649, 823536, 5673234, 39394572]),
    ("mancala", [6, 35, 185, 942, 4690, 23233, 114430, 563055, 2763490, 13519607]),
    ("checkers", [7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680, 18391564, 85242128]),
])
def test_perft(arena, game, nodes):
    assert arena.json("perft", "--game", game, "--depth", len(nodes))["nodes"] == nodes


def test_all_games_of_tic_tac_toe(arena):
    nodes = arena.json("perft", "--game", "tic-tac-toe", "--depth", 10)["nodes"]
    ended = [nodes[i] - nodes[i + 1] // (8 - i) for i in range(8)] + [nodes[8]]
    assert sum(ended) == 255168
    assert sum(ended[1::2]) == 77904
    assert sum(ended[::2]) == 131184 + 46080
    assert nodes[9] == 0


@pytest.mark.parametrize("game, first, draw, rounding", [
    ("subtract-square:start=20", 0.285519, 0, 0),
    ("subtract-square:start=100", 0.515339, 0, 0),
    ("chopsticks", 0.468858, 0.149932, 0),
    ("tic-tac-toe", 737 / 1260, 160 / 1260, 0),
    ("connect-four", 0.556, 0.0025, 0.0005),
])
def test_rates_of_random_play(arena, game, first, draw, rounding):
    games = 60000
    result = arena.match(game, "random", "random", games)
    [(first_wins,)] = arena.sql(
        "SELECT count(*) FROM games WHERE points = 1 - 2 * (game_index % 2)")
    for count, rate in (first_wins, first), (result["draws"], draw):
        assert abs(count / games - rate) <= 4 * math.sqrt(rate * (1 - rate) / games) + rounding
    if game == "connect-four":
        assert result["moves"] / games == pytest.approx(21.3, abs=0.15)


@pytest.mark.parametrize("game", [
    "stonehenge:side=1", "stonehenge:side=5", "nim:heaps=99-0-8-9-16-17,misere"])
def test_verify_with_options(arena, game):
    assert arena.json("verify", "--game", game, "--n", 300, "--seed", 1)[0]["flaw_count"] == 0


@pytest.mark.parametrize("game, position, move, after", [
    # A capture; none when the facing pit is empty; a lap that ends where it began; the last seeds.
    ("kalah", "1-0-0-0-0-1-0/1-0-0-0-5-0-0", "1", "0-0-0-0-0-1-6/1-0-0-0-0-0-0 p2"),
    ("kalah", "1-0-0-0-0-1-0/1-0-0-0-0-5-0", "1", "0-1-0-0-0-1-0/1-0-0-0-0-5-0 p2"),
    ("kalah", "1-0-0-0-0-0-0/0-0-13-0-0-0-0 p2", "3", "2-1-1-0-1-1-0/1-1-0-1-1-1-3 p1"),
    ("kalah", "0-0-0-0-0-2-9/1-0-0-0-0-4-3", "6", "0-0-0-0-0-0-10/0-0-0-0-0-0-9 p2"),
    # Crowning ends the move; a king goes round and lands where it started; the quiet count.
    ("checkers", "B:W26,27:B22", "22x31", "W:W27:BK31"),
    ("checkers", "B:W6,7,14,15,32:BK2", "2x9x18x11x2", "W:W32:BK2"),
    ("checkers", "B:WK32:BK1,2:H7", "1-5", "W:WK32:B2,K5:H8"),
    ("checkers", "B:WK32:BK1,2:H7", "2-6", "W:WK32:BK1,6"),
])
def test_special_moves(arena, game, position, move, after):
    assert children(arena, game, position)[move] == after


@pytest.mark.parametrize("game, position, outcome", [
    ("checkers", "B:WK32:BK1:H79", "draws"),
    ("checkers", "W:W9,18:B5", "losses"),
    ("nim", "0-1", "wins"),
    ("nim:misere", "0-1", "losses"),
    ("kalah", "0-0-0-0-0-1-23/0-0-0-0-0-4-20", "draws"),
])
def test_endings(arena, game, position, outcome):
    arena.write("start.txt", position)
    player = "minimax:depth=2"
    assert arena.match(game, player, player, 1, "--openings", "start.txt")[outcome] == 1


@pytest.mark.parametrize("game, typed, standard", [
    ("tic-tac-toe", "X - - | _ O _ | . . X", "x../.o./..x p2"),
    ("tic-tac-toe", "o........", "o../.../... p1"),
    ("connect-four", "4 5,3", EMPTY_ROWS + "..xxo.. p2"),
    ("nim", " 3, 4 5 P2", "3-4-5 p2"),
    ("kalah", "4 4 4 4 4 4 0 | 4,4,4,4,4,4,0", "4-4-4-4-4-4-0/4-4-4-4-4-4-0 p1"),
    ("stonehenge:side=2", "1b/cde/f2 1.12.2...", "1BCDEF2 1@12@2@@@ p1"),
    ("checkers", '[FEN "w:b1-3, k9:w30."]', "W:W30:B1,2,3,K9"),
])
def test_positions_are_read_forgivingly(arena, game, typed, standard):
    assert children(arena, game, typed) == children(arena, game, standard) != {}


def test_a_jump_may_be_given_by_its_ends(arena):
    def after(move):
        return arena("moves", "--game", "checkers", "--position", "B:W14,23,29:B9",
                     "--after", move).stdout
    assert after("9x27") == after("9X18X27") == after("9-18-27")


@pytest.mark.parametrize("game, position, move, message", [
    ("tic-tac-toe", "xx./.../...", "", "p2 cannot be to move"),
    ("tic-tac-toe", "xxx/ooo/...", "", "both sides"),
    ("tic-tac-toe", "x../...", "", "cell 7"),
    ("tic-tac-toe", "x../.../... p3", "", '"p3" is left over'),
    ("tic-tac-toe", "x../.../...", "1", "already holds an x"),
    ("tic-tac-toe", "x../.../...", "10", "from 1 to 9"),
    ("connect-four", "1111111", "", "move 7 is illegal: that column is full"),
    ("connect-four", "12121212", "", "the game is over"),
    ("connect-four", "..x..../" + EMPTY_ROWS, "", "column 3 has nothing under it"),
    ("nim", "1-100", "", "0 to 99 objects"),
    ("nim", "1-" * 17, "", "1 to 16 heaps"),
    ("nim", "1-3", "2:4", "does not hold so many"),
    ("nim:heaps=3-x", "1", "", 'option "heaps"'),
    ("kalah", "4-4-4", "", "six pits and its store"),
    ("kalah", "50-0-0-0-0-0-0/50-0-0-0-0-0-0", "", "at most 99 seeds"),
    ("stonehenge", "ABCDEFG @@@@@@@@@", "", "with side=3, write 12 cells"),
    ("stonehenge:side=2", "1BCDEFG @@@@@@@@@", "", "marker 1 does not agree"),
    ("checkers", "B:W5:B5", "", "square 5 is given twice"),
    ("checkers", "B:W1:B5", "", "write K1"),
    ("checkers", "B:W32:B1-13", "", "more than 12"),
    ("checkers", "B:W33:B1", "", "1 to 32"),
    ("checkers", "B:W14,23:B9", "9-13", "must be made"),
    ("checkers", "B:W14,23:B9", "9x18", "go on jumping"),
    ("checkers", "B:W32:B9", "9-5", "only a king"),
    ("checkers", "B:W6,7,14,15:B2", "2x18", "2 ways"),
])
def test_bad_text_names_its_cause(arena, game, position, move, message):
    assert message in arena("moves", "--game", game, "--position", position, "--after", move,
                            status=2).stderr
