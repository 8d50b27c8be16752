"""Go between built-in players."""

import pytest


@pytest.mark.parametrize("spelling, standard", [
    ("go:komi=7.0,size=9", "go:size=9,komi=7"),
    ("go:size=9,komi=7.5,move-limit=243,ko=positional", "go:size=9"),
    ("go:size=9,handicap=2,komi=0.50", "go:size=9,handicap=2"),
    ("go:size=9,handicap=2,komi=7.5", "go:size=9,handicap=2,komi=7.5"),
    ("go:size=9,komi=-0", "go:size=9,komi=0"),
])
def test_a_game_has_one_spelling(arena, spelling, standard):
    assert arena.match(spelling, "random", "random", 2)["game"] == standard


@pytest.mark.parametrize("player", ["greedy", "minimax:depth=2", "mcts:sims=60"])
def test_it_clearly_beats_random(arena, player):
    assert arena.match("go:size=5", player, "random", 30)["score_low"] > 0.5
