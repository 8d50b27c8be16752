"""Games of a user's own that are wrong, or that break down."""

import pytest
from own_games import PYTHON, library, program

CHECK = "static const char *check(const void *position, ArenaMove move) { return %s; }"
TEXTS = """#include <string.h>
static void format(const void *position, char *text) { strcpy(text, "same"); }
static bool parse(void *position, const char *text, ArenaTurn *turn) { *turn = 0; return true; }"""

BOARD = "ArenaShape arena_board(const void *position, int8_t *cells) { %s; }"

PROGRAM_FAULTS = {
    "has not ended after 10000 moves": "def play(self, board, move): return board",
    "lists no move": "def result(self, board): return None",
    "two different answers": "def value(self, board): return os.getpid() % 9973",
    'lists the move "1" twice': "def moves(self, board): return [1, 1]",
    "does not survive": "def parse(self, text): return text.replace('o.', '.o')",
    "cannot read back": "def parse(self, text): return text[int(text[0] in 'xo' and 'bad'):]",
    "from -1 to 1": "def result(self, board): return 2 if 'o' in board else None",
    "which its checker refuses: no": "def check(self, board, move): return 'no'",
    "which it does not list": "def check(self, board, move): return None",
    "limit of 500 bytes": "def play(self, board, move): return board + ' ' * 491 + 'x'",
    "limit of 63 bytes": "def moves(self, board): return ['m' * 64]",
    "the limit is 4,096": "def moves(self, board): return range(4097)",
}

LIBRARY_FAULTS = {
    "has not ended after 10000 moves": {"IN_PLAY": "return ARENA_SIDE_0"},
    "lists no move": {"IN_MOVES": "count *= board->played < 3"},
    "two different answers": {"IN_MOVES": "static int calls; count -= count > 1 && ++calls % 2"},
    'lists the move "1" twice': {"IN_MOVES": "moves[count++] = moves[0]"},
    "does not survive": {"before": TEXTS,
                         "ENTRIES": ".format_position = format, .parse_position = parse"},
    "its most_points is 1": {"before": "static int two(const void *position) { return 2; }",
                             "ENTRIES": ".result = two"},
    "which its checker refuses: no": {"before": CHECK % '"no"', "ENTRIES": ".check = check"},
    "which it does not list": {"before": CHECK % "0", "ENTRIES": ".check = check"},
    "1 to 4,096 of them": {"before": BOARD % "return (ArenaShape){{65, 64}}"},
    "shape of its board has changed": {
        "before": BOARD % "return (ArenaShape){{1 + *(const char *)position % 2u}}"},
}


def flaw_of(arena, game):
    [result] = arena.json("verify", "--game", game, "--n", 60, "--seed", 1, status=1)
    return result["flaws"][0]["reason"]


@pytest.mark.parametrize("words", PROGRAM_FAULTS)
def test_verify_explains_a_program_s_fault(arena, words):
    flaw = flaw_of(arena, program(arena, PROGRAM_FAULTS[words]))
    assert words in flaw and 'position "' in flaw


@pytest.mark.parametrize("words", LIBRARY_FAULTS)
def test_verify_explains_a_library_s_fault(arena, words):
    flaw = flaw_of(arena, library(arena, **LIBRARY_FAULTS[words]))
    assert words in flaw and 'position "' in flaw


ONE_MOVE = """import json, sys
for line in sys.stdin:
    question = json.loads(line)
    over = question["ask"] == "play" or question.get("position") == "end"
    print(json.dumps({"name": "once", "board": True} if question["ask"] == "about"
                     else {"board": %s} if question["ask"] == "board"
                     else {"position": "end", "result": 1} if over
                     else {"position": "start", "turn": 0, "moves": ["go"]}), flush=True)
"""


@pytest.mark.parametrize("board, status", [
    ("[[[-128, 127]], [[0, 1.0]]]", 0), ("[[1, 2], [3]]", 1), ("[128]", 1), ("[]", 1), ("5", 1),
    ("[[[[1]]]]", 1), ("[[0] * 64] * 65", 1)])
def test_verify_judges_a_program_s_board(arena, board, status):
    arena.write("once.py", ONE_MOVE % board)
    done = arena("verify", "--game", f"{PYTHON} once.py", "--n", 4, status=status)
    assert ("its board must be" in done.stdout) == (status == 1)


def test_verify_says_when_there_is_no_checker(arena):
    assert "held to its own list" in arena("verify", "--game", library(arena), "--n", 9).stdout


def late(statement):
    return f"def play(self, board, move):\n    if board.count('.') == 2: {statement}\n" \
        "    return super().play(board, move)"


def assert_no_player_is_blamed(arena, done, words):
    assert words in done.stderr and "the game" in done.stderr
    assert "forfeit" not in done.stdout + done.stderr and "stronger" not in done.stdout
    assert arena.sql("SELECT status != 'done', culprit, forfeits_a + forfeits_b FROM runs") == [
        (1, None, 0)]
    assert arena.sql("SELECT count(*) FROM games WHERE moves > 7") == [(0,)]


def match_words(game):
    return "--game", game, "--a", "random", "--b", "random", "--seed", 1, "--threads", 2


@pytest.mark.parametrize("statement, words", [
    ("1 / 0", "ZeroDivisionError: division by zero (mine.py, line 5, in play)"),
    ("print('farewell', flush=True); os._exit(7)", "farewell"),
    ("os.write(3, b'nonsense\\n')", 'it said "nonsense'),
    ("return ''", "IndexError"),
])
def test_a_program_that_breaks_down(arena, statement, words):
    done = arena(*match_words(program(arena, late(statement))), status=4)
    assert_no_player_is_blamed(arena, done, words)


def test_a_library_that_crashes(arena):
    game = library(arena, IN_PLAY="if (board->played == 7) *(volatile int *)8 = 0")
    assert_no_player_is_blamed(arena, arena(*match_words(game), status=4), "play crashed")


def test_games_that_hang(arena):
    games = [program(arena, late("time.sleep(600)")),
             library(arena, before="#include <unistd.h>", IN_PLAY="for (;;) pause()")]
    for process in [arena.start(*match_words(game), "--db", f"{i}.db")
                    for i, game in enumerate(games)]:
        errors = process.communicate()[1]
        assert process.returncode == 4 and "within 5 s" in errors, errors


@pytest.mark.parametrize("words", [
    ["perft", "--depth", 9], ["moves", "--after", "1 2 3 5 4 6 8 7"], ["bench", "--time", "10ms"],
    ["gate", "--new", "random", "--old", "greedy"], ["verify", "--player", "random"], ["verify"],
    ["play", "--opponent", "minimax:depth=9", "--first", "opponent"],
], ids=lambda words: words[0])
def test_no_command_takes_a_breakdown_for_a_result(arena, words):
    done = arena(*words, "--game", program(arena, late("1 / 0")), status=4)
    assert "ZeroDivisionError" in done.stderr
    assert not any(word in done.stdout for word in ("wins", "draw", "PASS", "FAIL", "ok  "))


def test_a_suite_withdraws_nobody(arena):
    game = program(arena, late("1 / 0"))
    arena.write("suite.ini", f"[round-robin]\ngame = {game}\nplayers = random greedy mcts\n")
    done = arena("run", "suite.ini", "--threads", 1, status=4)
    assert "ZeroDivisionError" in done.stderr and "withdr" not in done.stdout + done.stderr


@pytest.mark.parametrize("game, status, words", [
    ("mine.py", 2, "write cmd:COMMAND or plugin:PATH"),
    ("plugin:./absent.so", 2, "there is no file"),
    ("plugin:./mine.py", 2, "cannot load it"),
    (f"{PYTHON} mine.py:size=3", 2, "size"),
    ("cmd:true", 4, "exited"),
    ("cmd:yes", 4, 'it said "y'),
])
def test_what_is_no_game(arena, game, status, words):
    program(arena)
    assert words in arena("perft", "--game", game, "--depth", 1, status=status).stderr


def test_a_library_of_another_version(arena):
    game = library(arena, ENTRIES=".version = 2")
    assert "build it again" in arena("verify", "--game", game, status=2).stderr
