"""arena list, moves, perft and verify."""

import pytest
from own_games import program


def test_list_names_games_and_players(arena):
    listing = arena.json("list")
    assert {"backgammon", "chopsticks"} <= {game["name"] for game in listing["games"]}
    assert {"random", "bop"} <= {player["name"] for player in listing["players"]}
    assert "max-moves=200" in arena("list").stdout


def test_moves_give_the_position_after(arena):
    moves = arena.json("moves", "--game", "backgammon", "--dice", "1,3")
    assert len(moves) == 16
    assert {"move": "8/5 6/5", "position": "sGfwATDgc/ABMA"} in moves


def test_moves_after_other_moves(arena):
    moves = arena.json("moves", "--game", "subtract-square:start=20", "--after", "1 9")
    assert [move["move"] for move in moves] == ["1", "4", "9"]
    assert arena.json("moves", "--game", "subtract-square:start=0") == []
    board = arena("moves", "--game", "backgammon", "--after", "3-1: 8/5 6/5", "--dice", "64").stdout
    assert "O to play 6-4" in board


@pytest.mark.parametrize("game, nodes", [
    ("subtract-square:start=100", [10, 69, 410, 2177, 10084, 42683]),
    ("chopsticks", [4, 16, 64, 240, 816, 2496, 7176, 20408, 58528, 166024]),
])
def test_perft(arena, game, nodes):
    result = arena.json("perft", "--game", game, "--depth", len(nodes), "--divide")
    assert result["nodes"] == nodes
    assert sum(row["nodes"] for row in result["divide"]) == nodes[-1]
    assert f"{nodes[-1]:,}" in arena("perft", "--game", game, "--depth", len(nodes)).stdout


def test_backgammon_perft_covers_all_21_rolls(arena):
    result = arena.json("perft", "--game", "backgammon", "--depth", 1, "--divide")
    assert len(result["divide"]) == 21
    assert result["nodes"] == [447]


def test_verify_passes_every_game(arena):
    results = arena.json("verify", "--n", 500, "--seed", 1)
    assert len(results) == len(arena.json("list")["games"])
    assert all(result["positions"] == 500 and not result["flaws"] for result in results)


@pytest.mark.parametrize("words, message", [
    (["moves", "--game", "backgammon"], "add --dice"),
    (["moves", "--game", "backgammon", "--dice", "7,1"], "two dice from 1 to 6"),
    (["moves", "--game", "backgammon", "--position", "short"], "14 characters"),
    (["moves", "--game", "chopsticks", "--dice", "3,1"], "has no dice"),
    (["moves", "--game", "chopsticks", "--after", "ll ll ll ll"], "a dead hand cannot tap"),
    (["perft", "--game", "chopsticks"], "--depth is missing"),
    (["perft", "--game", "chopsticks", "--depht", "3"], 'did you mean "--depth"'),
    (["perft", "--game", "chopsticks", "--dep", "3"], 'no flag "--dep"'),
    (["perft", "--game"], "--game needs a value"),
    (["prft"], 'did you mean "perft"'),
])
def test_bad_input_names_its_cause(arena, words, message):
    assert message in arena(*words, status=2).stderr


@pytest.mark.parametrize("match_id, status", [
    ("cAkAAAAAAAAE", 0), ("QYkqASAAIAAA", 0), ("UQnzACAAIAAE 3-1", 0),
    ("nonsense", 2), ("", 2), ("nonsensewords", 2), ("nonsenseword", 2)])
def test_only_a_match_id_may_follow_a_position_id(arena, match_id, status):
    done = arena("moves", "--game", "backgammon", "--position", f"4HPwATDgc/ABMA:{match_id}",
                 "--dice", "3,1", status=status)
    assert ("not a Match ID" in done.stderr) == (status == 2)


@pytest.mark.parametrize("flag", ["--zq", "--x", "--zone"])
def test_a_far_fetched_flag_gets_no_guess(arena, flag):
    assert "choose from" in arena("match", flag, "1", status=2).stderr


@pytest.mark.parametrize("after", ["2 2 1 3", "2 2; 1 3", "2 2, 1 3"])
def test_after_takes_moves_that_hold_a_space(arena, after):
    game = program(arena, """
def moves(self, board):
    return [f"{(cell + 2) // 3} {(cell - 1) % 3 + 1}" for cell in super().moves(board)]
def play(self, board, move):
    return super().play(board, 3 * int(move[0]) + int(move[2]) - 3)""")
    left = arena.json("moves", "--game", game, "--after", after)
    assert [entry["move"] for entry in left] == ["1 1", "1 2", "2 1", "2 3", "3 1", "3 2", "3 3"]
