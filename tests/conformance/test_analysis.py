"""The intervals of arena analyse, by simulation."""


def test_the_interval_covers_the_rate_of_many_games(arena):
    players = ["tic-tac-toe", "perfect:noise=0.2", "random"]
    arena.match(*players, 20000, seed=1000)
    truth = arena.json("analyse", 1, "--n", 20000)["a"]["error_rate"]["value"]
    runs = [arena.match(*players, 20, seed=seed)["run"] for seed in range(40)]
    rates = [arena.json("analyse", run)["a"]["error_rate"] for run in runs]
    assert sum(rate["low"] <= truth <= rate["high"] for rate in rates) >= 35
