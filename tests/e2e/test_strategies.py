"""The general strategies, in whole matches."""

import pytest

GAMES = ["backgammon", "subtract-square", "chopsticks", "stonehenge", "tic-tac-toe", "nim",
         "connect-four", "kalah", "checkers"]


def first_mover_points(arena, run):
    rows = arena.sql("SELECT DISTINCT points * (1 - 2 * (game_index % 2)) FROM games"
                     " WHERE run_id = ?", run)
    return {points for points, in rows}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("player", ["greedy", "minimax:depth=2", "mcts:sims=60"])
def test_it_clearly_beats_random(arena, game, player):
    games = 16 if game == "backgammon" else 60
    assert arena.match(game, player, "random", games)["score_low"] > 0.5


@pytest.mark.parametrize("game", ["connect-four", "kalah", "nim"])
@pytest.mark.parametrize("more, less", [
    ("minimax:depth=5", "minimax:depth=1"), ("mcts:sims=300", "mcts:sims=20")])
def test_more_search_scores_better(arena, game, more, less):
    assert arena.match(game, more, less, 100, "--opening-moves", 2)["score_low"] > 0.5


@pytest.mark.parametrize("game", ["tic-tac-toe", "chopsticks", "chopsticks:max-moves=9"])
@pytest.mark.parametrize("opponent", ["random", "minimax:depth=6,noise=0.2"])
def test_perfect_never_loses_a_drawn_game(arena, game, opponent):
    assert arena.match(game, "perfect", opponent, 1000)["losses"] == 0


@pytest.mark.parametrize("game, value", [
    ("tic-tac-toe", 0), ("chopsticks", 0), ("nim", -1), ("nim:misere", -1), ("nim:heaps=3-4-5", 1),
    ("stonehenge:side=1", 1), ("stonehenge:side=2", 1), ("stonehenge:side=3", 1),
])
def test_solved_values(arena, game, value):
    result = arena.match(game, "perfect", "perfect", 40)
    assert first_mover_points(arena, result["run"]) == {value}


def test_perfect_finishes_a_won_game_that_could_cycle(arena):
    arena.write("won.txt", "Player 1: 1 - 1; Player 2: 0 - 1")
    deep = arena.match("chopsticks", "minimax:depth=40", "minimax:depth=40", 2,
                       "--openings", "won.txt")
    solved = arena.match("chopsticks", "perfect", "perfect", 2, "--openings", "won.txt")
    assert solved["draws"] == 0
    assert solved["moves"] == deep["moves"]


@pytest.mark.parametrize("game, won", [
    ("subtract-square", [n for n in range(1, 45)
                         if n not in (2, 5, 7, 10, 12, 15, 17, 20, 22, 34, 39, 44)]),
    # No one table covers these, and there are more of them than `perfect` shares.
    ("nim", [f"{a}-{24 - a}-{c}" for a in range(25) for c in (1, 2) if a ^ (24 - a) ^ c]),
])
def test_perfect_wins_every_won_start(arena, game, won):
    arena.write("won.txt", "\n".join(map(str, won)))
    result = arena.match(game, "perfect", "perfect", 2 * len(won), "--openings", "won.txt")
    assert first_mover_points(arena, result["run"]) == {1}


@pytest.mark.parametrize("game, player, message", [
    *[(game, "perfect", "too large to solve") for game in (
        "backgammon", "connect-four", "kalah", "checkers", "stonehenge:side=4",
        "nim:heaps=" + "-".join(["99"] * 16))],
    ("checkers", "perfect", "try minimax or mcts"),
    ("nim", "minimax:depth=65", "64"),
    ("nim", "mcts:sims=0", "100,000,000"),
])
def test_refusals(arena, game, player, message):
    assert message in arena("--game", game, "--a", player, "--b", "random", status=2).stderr
    assert not arena.db.exists()


@pytest.mark.parametrize("game, a, b", [
    ("kalah", "minimax:depth=5", "mcts:sims=40"),
    ("nim", "perfect:noise=0.3", "minimax:depth=6"),
    ("checkers", "greedy", "minimax:depth=3"),
])
def test_games_do_not_depend_on_the_thread_count(arena, game, a, b):
    assert len({arena.match(game, a, b, 60, "--threads", threads)["digest"]
                for threads in (1, 3)}) == 1
