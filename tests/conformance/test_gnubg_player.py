"""GNU Backgammon, an independent implementation, never finds its move refused."""


def test_two_thousand_games_without_a_forfeit(arena):
    result = arena.match("backgammon", "gnubg:plies=0", "random", 2000)
    assert result["forfeits_a"] == 0 and result["wins"] > 1980
