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


@pytest.mark.parametrize("player, digest", [
    ("random", "5a578a39af9f526e"),
    ("greedy", "32f895c0a15720ba"),
    ("minimax:depth=2", "a8bda9ba0db50019"),
    ("mcts:sims=50", "575b5280d427d247"),
])
def test_built_in_play_never_changes(arena, player, digest):
    assert arena.match("go:size=6", player, "random", 6, "--opening-moves", 3)["digest"] == digest
