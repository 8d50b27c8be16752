"""arena play, as a person would type at it."""

import pytest
from outside import unruly


def play(arena, typed, *flags, **options):
    return arena("play", "--seed", 1, *flags, stdin="\n".join(typed), **options).stdout


def against(game, opponent, first="me"):
    return ["--game", game, "--opponent", opponent, "--first", first]


def assert_in_order(text, *parts):
    for part in parts:
        assert part in text
        text = text.split(part, 1)[1]


def test_it_asks_for_what_the_flags_leave_out(arena):
    shown = play(arena, ["subtract-sqare", "Subtract Square", "-3", "5", "bop", "perfect",
                         "maybe", "me", "1", "4"])
    assert_in_order(
        shown, "Which game?", 'did you mean "subtract-square"', "starting number", "-3",
        "starting number", "opponent?", "plays only backgammon", "Who starts", "not one of",
        "Whoever brings it to 0 wins", "The number is 5.", "Legal moves:\n  1   4\n",
        "perfect plays 4.", "perfect wins.")


def test_a_bad_move_is_explained_and_asked_again(arena):
    shown = play(arena, ["\ufeff3\r", "nine", "", "x" * 5000, " 9 \r"],
                 *against("subtract-square:start=9", "random"))
    assert_in_order(shown, "3 is illegal: only a positive square", '"nine" is not a move',
                    "longer than", "You win.")


def test_help_hint_undo_and_quit(arena):
    shown = play(arena, ["undo", "HELP", "hint", "1", "undo", "quit", "16"],
                 *against("subtract-square:start=16", "perfect"))
    assert_in_order(shown, "no move to take back", "Write a move", "would play 16.",
                    "perfect plays", "taken back", "The number is 16.", "unfinished")


def test_undo_does_not_change_the_dice(arena):
    flags = against("backgammon", "td")
    hint = play(arena, ["hint"], *flags).split("td would play ")[1].split(".")[0]
    _, first, again = play(arena, [hint, "undo", hint], *flags).split(f"Your move: {hint}\n")
    assert "td rolls" in first and first.split("Your move")[0] == again.split("Your move")[0]


def test_two_people(arena):
    flags = ["--game", "tic-tac-toe", "--opponent", "human"]
    assert_in_order(play(arena, "142596", *flags), "Player 1, your move", "Player 2 wins.")
    assert "is a draw" in play(arena, "123546879", *flags)


def test_undo_between_two_people_hands_the_turn_back(arena):
    shown = play(arena, ["1", "5", "undo", "undo", "undo", "resign"],
                 "--game", "tic-tac-toe", "--opponent", "human")
    assert_in_order(shown, "taken back", "Player 2, your move", "taken back",
                    "Player 1, your move", "no move to take back", "Player 1 resigns.",
                    "Player 2 wins.")


def test_resigning_loses_the_most_that_the_game_allows(arena):
    shown = play(arena, ["Resign"], *against("backgammon", "random", "opponent"))
    assert_in_order(shown, "You resign.", "random wins 3 points.")


def test_every_game_can_be_begun_and_left(arena):
    for game in arena.json("list")["games"]:
        shown = play(arena, ["99", "moves"], *against(game["name"], "greedy", "opponent"))
        assert_in_order(shown, "greedy starts", "Legal moves:", "Legal moves:", "unfinished")


@pytest.mark.parametrize("typed", [[], ["2"], ["2", "", "quit"]])
def test_it_ends_cleanly_during_the_questions(arena, typed):
    assert "Legal moves" not in play(arena, typed)


def test_an_opponent_that_cheats_loses(arena):
    flags = against("subtract-square:start=20", unruly("illegal"), "opponent")
    assert "You win by forfeit." in play(arena, [], *flags)


def test_a_bad_flag_is_an_error_and_not_a_question(arena):
    assert play(arena, ["nim"], "--game", "bridge", status=2) == ""
