"""Built-in players are yardsticks in users' baselines, so their play must never change.
A better player gets a new name, and these digests stay."""

import pytest

# Against `random` with seed 1: from the start, and after three random moves.
PINNED = [
    ("backgammon", "td2", 10, "3910d6770d2539c2", "c222653feb57fdc1"),
    ("backgammon:cube=on", "td2:plies=1", 4, "0b2afa728efcf9c8", "ad77a7341a190a8e"),
    ("backgammon:match=7", "td2", 4, "51b0c13859392dc6", "bbc7f05ff2d8662f"),
    ("chess", "random", 10, "e7831273d2b4fbba", "5c1b0abf10d563d7"),
    ("chess", "greedy", 4, "7fef1a0d2378782e", "6d0ef598ccb1e10f"),
    ("chess", "minimax:depth=2", 2, "0c4086746bd62e03", "7068ebb9296ea331"),
    ("chess", "mcts:sims=30", 2, "f4613cfeaf16cd0d", "8a3daf4eafec7265"),
    ("chess:variant=960", "greedy:noise=0.2", 4, "f37078168c226e35", "7bce4fb7d666081a"),
    ("go:size=9,komi=7", "random", 8, "a1245ccfbfb64e91", "f4bef50005f1bbb9"),
    ("go:size=9,komi=7", "greedy", 4, "b9d2d3cc0df4da27", "bbd4bf59ee846c83"),
    ("go:size=9,komi=7", "greedy:noise=0.2", 4, "213c5f787b7e5841", "bcea9d9fba805e5c"),
    ("go:size=9,komi=7", "minimax:depth=2", 2, "b83912aa43bc3fea", "569d1ffb28d476e6"),
    ("go:size=9,komi=7", "mcts:sims=30", 2, "1a99c2dcafba285c", "e1afba1a7325baf7"),
    ("go:size=5,komi=0.5", "mcts", 2, "7538eb6d7da55194", "242813dbfd57248e"),
    ("go:size=5,komi=0.5", "minimax", 2, "de6df242d38dfc72", "92e8d7015da3289d"),
    ("go:size=4,ko=situational,suicide", "mcts:sims=50", 8, "7d2498c09b010d0a", "800bf8cb4a619e4d"),
    ("go:size=3,ko=simple", "mcts:sims=50", 8, "0b39aa3f8db875c9", "70917d52b83adf60"),
    ("go:handicap=4,move-limit=80", "mcts:sims=10", 2, "9a5891376362b8f7", "084ecb80f42788b4"),
]


@pytest.mark.parametrize("game, player, games, plain, varied", PINNED)
def test_a_built_in_player_plays_as_it_always_has(arena, game, player, games, plain, varied):
    assert arena.match(game, player, "random", games)["digest"] == plain
    assert arena.match(game, player, "random", games, "--opening-moves", 3)["digest"] == varied
