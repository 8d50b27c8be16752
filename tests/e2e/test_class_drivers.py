"""referee, turn and bot, and the deliverables that wrap them."""

import json
import socket
import subprocess

import pytest
from harness import PROGRAM, ROOT
from outside import START, board, lines, values

OPENED = {**START, "black": [5, 5, 6, 6, 6, 6, 8, 8, 13, 13, 13, 13, 13, 24, 24]}
CHECK = [START, "black", [3, 1], [[8, 5], [6, 5]]]
ONE_DIE = board([1] * 14 + [20], [11, 11, 22, 22])
BEGIN = {"start-game": ["white", "Lou"]}


def test_the_referee_tells_its_inputs_apart(arena):
    moves = [["black", 6, 1], ["white", 1, "bar"]]
    answers = values(arena("referee", stdin=lines(
        CHECK,
        [START, "black", [3, 1], [[8, 4]]],
        {"ends-with-query": [START, *moves, ["black", 1]]},
        {"ends-with-board": [START, *moves]},
    )).stdout)
    shifted = {"black": [1] + START["black"][1:], "white": ["bar"] + START["white"][1:]}
    assert answers == [OPENED, False, 1, shifted]


@pytest.mark.parametrize("turn", [
    [[8, 5], [6, 5], ["home", "home"]], [[8, 5], [6, "bar"]], [[8, 5], [6, 5]] * 3, []])
def test_a_turn_of_the_right_shape_is_judged_and_not_refused(arena, turn):
    assert arena("referee", stdin=lines([*CHECK[:3], turn])).stdout == "false\n"


def test_the_larger_die_is_an_option(arena):
    smaller = lines([ONE_DIE, "black", [3, 6], [[20, 17]]])
    assert arena("referee", stdin=smaller).stdout == "false\n"
    done = arena("referee", "--game", "backgammon:larger-die=optional", stdin=smaller)
    assert json.loads(done.stdout)["black"][-1] == 17


def test_an_unsorted_board_and_a_short_double_are_accepted(arena):
    unsorted = {color: checkers[::-1] for color, checkers in START.items()}
    done = arena("referee", stdin=lines([unsorted, "white", [6, 6], [[12, 18]] * 4]))
    assert json.loads(done.stdout)["white"] == [1, 1, 12, 17, 17, 17] + [18] * 4 + [19] * 5


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_input_as_windows_saves_it(arena, encoding):
    text = json.dumps(CHECK, indent=2).replace("\n", "\r\n").title() * 2
    with arena.write("input", text.encode(encoding)).open() as file:
        with arena.start("referee", stdin=file) as process:
            assert values(process.communicate()[0]) == [OPENED, OPENED]


def test_each_value_is_answered_at_once(arena):
    with arena.start("referee") as process:
        for _ in range(2):
            for character in json.dumps(CHECK):
                process.stdin.write(character)
                process.stdin.flush()
            assert json.loads(process.stdout.readline()) == OPENED
    assert process.returncode == 0


@pytest.mark.parametrize("text, message", [
    ('[1,\n 2,,]', "line 3, column 4: malformed JSON"),
    ('[{"black": ', "malformed JSON"),
    (lines([{**START, "black": [6] * 14}, *CHECK[1:]]), "line 2: board: black has 14 checkers"),
    (lines([{**START, "white": [6] * 15}, *CHECK[1:]]), "both colours stand on point 6"),
    (lines([{**START, "white": [25] * 15}, *CHECK[1:]]), "white's checker 1: expected"),
    (lines([START, "black", [7, 1], []]), "a die from 1 to 6, not 7"),
    (lines([START, "black", [1, 1, 1, 2], []]), "four dice to be equal"),
    (lines([START, "red", [2, 1], []]), 'not "red"'),
    (lines([*CHECK[:3], [[8]]]), "turn: step 1: expected [from, to]"),
    (lines({"ends-with-board": [START, ["black", 2, 1]]}), "move 1: expected a move from"),
    (lines({"ends-with-query": [START]}), "query"),
    (lines(CHECK[:3]), "expected [board, color, dice, turn]"),
    ("[" * 1000, "nested more than 32"),
    ("[" + "1," * 600_000, "limit of 1 MiB"),
], ids=lambda text: text[:24])
def test_bad_input_is_named_after_the_good_is_answered(arena, text, message):
    done = arena("referee", stdin=lines(CHECK) + text, status=2)
    assert values(done.stdout) == [OPENED] and message in done.stderr


def test_turns_are_legal_and_follow_the_seed(arena):
    asked = [[START, color, [high, low]] for color in ("black", "white")
             for high in range(1, 7) for low in range(1, 7)]
    asked += [[board([], [20]), color, [2, 1]] for color in ("black", "white")]
    answers = [arena("turn", "--player", "random", "--seed", seed, stdin=lines(*asked)).stdout
               for seed in (1, 1, 2)]
    assert answers[0] == answers[1] != answers[2]
    checks = [[*question, turn] for question, turn in zip(asked, values(answers[0]))]
    verdicts = values(arena("referee", stdin=lines(*checks)).stdout)
    assert len(verdicts) == len(asked) and all(verdicts)


def test_a_bot_answers_as_the_class_expects(arena):
    last = board([1], [22])
    done = arena("bot", "--player", "bop", "--name", "Zoë", stdin=lines(
        "name", BEGIN, {"take-turn": [last, [5, 4]]}, {"end-game": [board([1], []), True]}, "name"))
    name = {"name": "Zoë"}
    assert values(done.stdout) == [name, "okay", {"turn": [[22, "home"]]}, "okay", name]


def test_a_bot_follows_its_caller_to_another_game(arena):
    done = arena("bot", "--player", "perfect", "--game", "nim", "--extras", stdin=lines(
        "name", {**BEGIN, "game": "subtract-square"}, {"take-turn": ["9 p2", []]}))
    assert values(done.stdout) == [
        {"name": "perfect", "wants": ["game", "seed", "points", "many"]}, "okay", {"turn": "9"}]


@pytest.mark.parametrize("messages, complaint", [
    ([{"take-turn": [START, [2, 1]]}], "take-turn came outside a game"),
    ([{"end-game": [START, False]}], "end-game came outside a game"),
    ([BEGIN, BEGIN], "start-game came before"),
    ([BEGIN, {"end-game": [START, "yes"]}], "true or false"),
    (["hello"], 'expected "name", start-game'),
])
def test_a_bot_holds_its_caller_to_the_contract(arena, messages, complaint):
    done = arena("bot", "--player", "random", stdin=lines(*messages, "name"), status=2)
    assert len(values(done.stdout)) == len(messages) - 1 and complaint in done.stderr


@pytest.mark.parametrize("by_flag", [True, False])
def test_a_bot_connects(arena, by_flag):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        address = [f"127.0.0.1:{port}"] if by_flag else []
        with arena.start("bot", "--player", "bop", "--connect", *address) as process:
            if not by_flag:
                process.stdin.write(json.dumps({"host": "127.0.0.1", "port": port}))
                process.stdin.flush()
            server.settimeout(60)
            with server.accept()[0] as connection:
                connection.sendall(b'"name"')
                assert connection.recv(100) == b'{"name":"bop"}\n'
            assert process.wait(60) == 0


def test_the_deliverables_run_and_pass_their_own_tests(tmp_path):
    def make(*words):
        subprocess.run(["env", "-u", "MAKEFLAGS", "make", "-s", *words], check=True)

    make("-C", ROOT, "deliverables", f"DELIVERABLES={tmp_path}")
    for part, player in [("5.1", "random"), ("5.2", "bop")]:
        run = tmp_path / "5" / part / "run"
        make("-C", run.parent, f"ARENA={PROGRAM}")
        assert f"--player {player}" in run.read_text()
        for number in range(1, 6):
            question, answer = (tmp_path / f"5/5.1/{kind}{number}.json"
                                for kind in ("input", "output"))
            printed = subprocess.check_output([run], input=question.read_bytes())
            assert json.loads(printed) == json.loads(answer.read_text())


def test_the_referee_names_the_broken_rule_on_stderr(arena):
    turns = [[[24, 23]], [[24, 23], [24, 22]]]
    done = arena("referee", stdin=lines(*([START, "black", [1, 2], turn] for turn in turns)))
    assert values(done.stdout)[0] is False
    assert done.stderr.count("illegal turn: ") == 1 and "di" in done.stderr


@pytest.mark.parametrize("stray, name", [("\xa0", "U+00A0, a no-break"), ("\u201c", "U+201C")])
def test_a_character_that_only_looks_like_json_is_named(arena, stray, name):
    assert name in arena("referee", stdin=f'["\xe9",\n{stray} 1]', status=2).stderr
