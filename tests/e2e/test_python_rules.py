"""arena.Game and its positions."""

import copy
import pickle
import random

import arena
import pytest
from package import GAMES


def after(game, moves):
    position = arena.Game(game).start()
    for move in moves.split():
        position = position.play(move)
    return position


def perft(position, depth):
    return sum(perft(position.play(move), depth - 1) for move in position.moves()) if depth else 1


@pytest.mark.parametrize("game, depth, published", [
    ("chess", 3, 8902), ("checkers", 5, 7361), ("connect-four", 4, 2401), ("tic-tac-toe", 4, 3024)])
def test_perft(game, depth, published):
    assert perft(arena.Game(game).start(), depth) == published


@pytest.mark.parametrize("name", [*GAMES, "backgammon:match=3", "chess:variant=960"])
def test_every_game_plays_to_its_end(name):
    choice = random.Random(1).choice
    position = arena.Game(name.replace("go", "go:size=5")).start(seed=3)
    while position.points is None:
        assert pickle.loads(pickle.dumps(position)) in {position}
        assert position.board.format == "b" and position.draw()
        position = position.play(choice(list(position.chances()) or position.moves()))
    assert position.moves() == [] and position.chances() == {}


def test_a_position_never_changes():
    position = after("connect-four", "4 5 4")
    assert position.play(4) == position.play("4") != position
    assert (position.side, position.points) == (1, None)
    assert position.board.tolist()[-2:] == [[0, 0, 0, -1, 0, 0, 0], [0, 0, 0, -1, 1, 0, 0]]
    assert position == position.game.position(str(position)) == eval(repr(position))
    assert after("connect-four", "1 2 1 2 1 2 3 2").points == -1


def test_chance():
    start = arena.Game("backgammon").start()
    due = start.play("3-1").play("8/5 6/5")
    assert len(due.chances()) == 21 and sum(due.chances().values()) == pytest.approx(1)
    assert (due.chances()["6-6"], due.chances()["6-5"]) == (1 / 36, 2 / 36)
    assert "24/13" in [move.replace("/18 18", "") for move in due.play("6-5").moves()]
    with pytest.raises(arena.InputError, match="depend on the roll"):
        due.moves()


def test_repetition():
    twice = after("chess", "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1")
    assert twice.points is None
    assert twice.play("f6g8").points == copy.deepcopy(twice).play("f6g8").points == 0
    assert twice.game.position(str(twice)).play("f6g8").points is None
    ko = after("go:size=5", "B1 C1 A2 D2 B3 C3 C2 B2")
    assert "C2" not in ko.moves()
    with pytest.raises(arena.InputError, match="C2"):
        ko.play("C2")


@pytest.mark.parametrize("mistake, message", [
    (lambda: arena.Game("conect-four"), 'did you mean "connect-four"'),
    (lambda: arena.Game("nim").position("heaps"), "bad nim position"),
    (lambda: after("connect-four", "1 1 1 1 1 1 1"), 'cannot play "1": .*full'),
    (lambda: after("connect-four", "1 2 1 2 1 2 1 2"), "the game is over"),
    (lambda: after("connect-four", "1\0"), "NUL"),
    (lambda: after("backgammon", "7-1"), r"chances\(\)")])
def test_mistakes(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
