"""GNU Backgammon, an independent implementation, never finds its move refused."""


def test_two_thousand_games_without_a_forfeit(arena):
    result = arena.match("backgammon", "gnubg:plies=0", "random", 2000)
    assert result["forfeits_a"] == 0 and result["wins"] > 1980


def test_many_copies_at_once_each_keep_to_their_own_port(arena):
    players = "backgammon:match=3", "gnubg:plies=1", "gnubg:plies=0", 8
    one, many = (arena.match(*players, "--threads", threads) for threads in (1, 8))
    assert one["digest"] == many["digest"] and many["largest_cube"] > 1
    assert many["forfeits_a"] == many["forfeits_b"] == 0
