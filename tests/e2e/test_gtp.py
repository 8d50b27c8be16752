"""GTP from both ends: arena as the controller of a mock or of its own bot, and as an engine."""

import json

import pytest
from engines import gtp_mock as mock
from outside import ARENA

SMALL = "go:size=5,komi=0.5"


def bot(player, flags=""):
    return f"gtp:{ARENA} bot --protocol gtp --player {player} {flags}"


def play(arena, engine, *words, game=SMALL, n=1, **options):
    return arena.match(game, engine, "greedy", n, "--threads", 1, *words, **options)


def fail(arena, engine, *words, status=4):
    return arena("--game", SMALL, "--a", engine, "--b", "greedy", "--n", 2, *words,
                 status=status).stderr


def told(arena):
    return (arena.folder / "gtp.log").read_text().removesuffix("quit\n").splitlines()


def test_the_bot_plays_the_same_games_on_any_number_of_threads(arena):
    one, two = (arena.match("go:size=7,handicap=2", bot("mcts:sims=20"), bot("random"), 8,
                            "--opening-moves", 3, "--threads", threads) for threads in (1, 2))
    assert (one["digest"], one["distinct_games"]) == (two["digest"], 8)
    assert (one["forfeits_a"], one["forfeits_b"], one["disputed_games"]) == (0, 0, 0)
    for game in arena.json("games", one["run"]):
        assert game["margin"] == game["margin_by_a"] == game["margin_by_b"]
        assert game["margin"] * game["points"] > 0


def test_a_resignation_is_a_loss_with_no_margin(arena):
    result = play(arena, mock("genmove== Resign"), n=2)
    assert (result["losses"], result["forfeits_a"]) == (2, 0)
    assert arena.sql("SELECT DISTINCT ending, margin FROM games") == [("resignation", None)]


@pytest.mark.parametrize("control, settings, left", [
    ("1:30+1", "90 0 0", "91 0"), ("40/60", "0 60 40", "60 40"), ("move=30.5s", "0 30 1", "30 1")])
def test_it_is_told_its_clock(arena, control, settings, left):
    play(arena, mock("time_settings==", "time_left=? no", "genmove== resign"), "--tc", control)
    assert told(arena)[-3:] == [f"time_settings {settings}", f"time_left b {left}", "genmove b"]


@pytest.mark.parametrize("control, settings, left", [
    ("60.5+0.2", "fischer 60.5 0.2", "60.7 0"), ("40/60", "canadian 0 60 40", "60 40"),
    ("move=30.5s", "canadian 0 30.5 1", "30.5 1")])
def test_katago_is_told_its_clock_exactly(arena, control, settings, left):
    play(arena, mock("kata-time_settings==", "time_settings==", "time_left==", "genmove== resign"),
         "--tc", control)
    assert told(arena)[-3:-1] == [f"kata-time_settings {settings}", f"time_left b {left}"]


def test_a_part_of_a_second_is_not_told_as_none(arena):
    play(arena, mock("time_left==", "genmove== resign"), "--tc", "0.5+0.2", "--time-margin", 60)
    assert "time_left b 1 0" in told(arena)


def test_katago_is_told_the_rules(arena):
    play(arena, mock("kata-set-rules==", "set_free_handicap==", "genmove== resign"),
         game="go:size=9,handicap=2,ko=situational")
    rules, *rest = told(arena)[told(arena).index("clear_board") + 1:][:3]
    assert json.loads(rules.removeprefix("kata-set-rules")) == {
        "ko": "SITUATIONAL", "suicide": False, "scoring": "AREA", "tax": "NONE",
        "hasButton": False, "whiteHandicapBonus": "0", "friendlyPassOk": False}
    assert rest == ["komi 2.5", "set_free_handicap C3 G7"]


def test_an_engine_is_asked_for_no_count_that_it_does_not_list(arena):
    assert play(arena, mock())["unconfirmed_games"] == 1 and "final_score" not in told(arena)


def test_the_clock_is_enforced(arena):
    result = play(arena, mock("genmove=hang"), "--tc", "0.2")
    assert (result["losses"], result["forfeits_a"]) == (1, 0)
    assert arena.sql("SELECT ending FROM games") == [("time",)]


def test_a_limit_that_gtp_cannot_express_is_refused(arena):
    assert "no limit on nodes" in fail(arena, mock(), "--tc", "nodes=100", status=2)


def test_each_game_has_a_seed_of_its_own(arena):
    play(arena, mock("set_random_seed==", "genmove== resign"), n=4)
    assert len({line for line in told(arena) if line.startswith("set_random_seed")}) == 4


def test_options_are_commands(arena):
    play(arena, mock("level=="), "--a-option", "level=3")
    assert told(arena).count("level 3") == 1
    assert 'refused "depth 3"' in fail(arena, mock(), "--a-option", "depth=3")


@pytest.mark.parametrize("knows, expected", [
    (["set_free_handicap=="], ["komi 0.5", "set_free_handicap C3 G7"]),
    ([], ["komi 2.5", "play b C3", "play b G7"]),
])
def test_a_handicap_is_placed_and_paid_for(arena, knows, expected):
    play(arena, mock("genmove== resign", *knows), game="go:size=9,handicap=2")
    lines = told(arena)
    assert lines[lines.index("clear_board") + 1:][:len(expected)] == expected


def test_a_starting_position_keeps_its_ko(arena):
    arena.write("ko.txt", "...../.XO../X.XO./.XO../..... w ko=B3")
    arena.match(SMALL, "greedy", mock("genmove== resign"), 1, "--openings", "ko.txt")
    assert {"play w B3", "play b A3"} < set(told(arena))
    assert told(arena)[-2:] == ["play b C3", "genmove w"]


@pytest.mark.parametrize("undo, taken_back", [(["undo=="], "undo"), ([], "boardsize 5")])
def test_a_pass_is_taken_back_so_that_the_board_is_cleared(arena, undo, taken_back):
    play(arena, mock("kgs-genmove_cleanup== c3", *undo))
    lines = told(arena)
    assert lines[lines.index("genmove b") + 1] == taken_back
    assert (lines.count("genmove b"), lines.count("kgs-genmove_cleanup b")) == (1, 2)
    assert arena.json("replay", 1, 0)["plies"][0]["move"] == "C3"


def test_another_winner_by_its_own_count_is_reported_everywhere(arena):
    """It never puts down a stone, and always says that Black has won."""
    words = ("--game", SMALL, "--a", mock("final_score== B+2.0"), "--b", "greedy", "--n", 2)
    note = "in 1 game a player's own count names another winner"
    assert note in arena(*words).stdout
    result = arena.json(*words)
    assert (result["losses"], result["disputed_games"]) == (2, 1)
    assert arena.sql("SELECT margin, margin_by_a, margin_by_b FROM games WHERE run_id = 1") == [
        (-0.5, 2, None), (-24.5, -2, None)]
    assert [game["game_index"] for game in arena.json("games", 1, "--disputed")] == [0]
    for command in ("games", 1), ("replay", 1, 0):
        assert "B by 0.5; A disputes it, and counts A by 2" in arena(*command).stdout
    arena("report", "--out", "report")
    assert "names another winner" in (arena.folder / "report/index.html").read_text()
    arena.write("suite.ini", f"[match]\ngame = {SMALL}\na = {words[3]}\nb = greedy\nn = 2\n")
    assert note in arena("run", "suite.ini", "--quiet").stdout


@pytest.mark.parametrize("response", ["? cannot score", "= who knows", "exit"])
def test_a_failed_count_changes_no_result(arena, response):
    result = play(arena, mock(f"final_score={response}"), n=2)
    counts = [result[key] for key in ("forfeits_a", "disputed_games", "unconfirmed_games")]
    assert counts == [0, 0, 2]
    assert "in 2 games the loser gave no count" in result["caveat"]
    assert arena.sql("SELECT margin, margin_by_a FROM games") == [(-0.5, None), (-24.5, None)]


def test_a_refused_move_stops_the_run_and_blames_neither(arena):
    message = fail(arena, mock("play=? illegal move", "final_score== 0"))
    assert all(words in message for words in ("neither", 'refused "play w', "? illegal move"))
    assert arena.sql("SELECT count(*) FROM games") == arena.sql("SELECT count(*) FROM forfeits") \
        == [(0,)]


@pytest.mark.parametrize("response, cause", [
    ("= C3", "illegal move"), ("= Z99", "bad reply"), ("? no", "bad reply"),
    ("thinking", "bad reply"), ("exit", "crash")])
def test_a_bad_move_forfeits(arena, response, cause):
    assert play(arena, mock(f"genmove={response}"))["forfeit_causes"][0]["cause"] == cause


@pytest.mark.parametrize("response, words", [
    ("boardsize=? unacceptable size", 'refused "boardsize 5"'),
    ("list_commands=Welcome!", "--mode gtp")])
def test_an_engine_that_cannot_play_does_not_start(arena, response, words):
    message = fail(arena, mock(response))
    assert "did not start" in message and words in message


def test_verify_tries_an_engine(arena):
    small = "go:size=7,move-limit=20"
    check = arena.json("verify", "--game", small, "--player", bot("greedy"), "--n", 2)
    assert [manner["title"] for manner in check["manners"] if not manner["kept"]] == [
        "can be asked to capture dead stones"]
    shown = arena("verify", "--game", small,
                  "--player", mock("genmove== C3", "final_score== W+7.5"),
                  status=1).stdout
    assert "illegal move" in shown and "take-turn" not in shown
    assert 'a board that is W+0.5, it answered "W+7.5"' in shown and "takes a seed: no" in shown


def test_the_bot_answers_as_the_protocol_says(arena):
    dialogue = [
        ("7 protocol_version # a comment", "=7 2"), ("\n  # nothing\n\tname\r", "= greedy"),
        ("known_command undo", "= true"), ("8 dance", "?8 unknown command"),
        ("boardsize 25", "? unacceptable size"), ("boardsize 9", "="), ("komi 0.5", "="),
        ("fixed_handicap 2", "= C3 G7"), ("set_free_handicap A1 A2", "? board not empty"),
        ("final_score", "= B+78.5"), ("undo", "? cannot undo"), ("play white c3", "? illegal move"),
        ("boardsize 2", "="), ("play b A1", "="), ("play B b2", "="),
        ("play w A2", "? illegal move"), ("genmove w", "= pass"), ("undo", "="), ("undo", "="),
        ("final_status_list alive", "= A1"), ("komi 6.25", "="), ("final_score", "= W+2.25"),
        ("komi -1000", "="), ("final_score", "= B+1004"), ("play w B2", "="), ("quit", "="),
    ]
    typed = "".join(f"{line}\n" for line, _ in dialogue) + "name\n"
    output = arena("bot", "--protocol", "gtp", "--player", "greedy", stdin=typed).stdout
    assert [part.strip() for part in output.split("\n\n")] == [*(to for _, to in dialogue), ""]


def test_the_bot_gives_an_outside_player_a_seed_that_json_can_hold(arena):
    output = arena("bot", "--protocol", "gtp", "--seed", 1, "--player",
                   f"cmd:{ARENA} bot --player random", stdin="boardsize 5\ngenmove b\n").stdout
    assert [response[0] for response in output.strip().split("\n\n")] == ["=", "="]
