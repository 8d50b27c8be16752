"""A setting of a match is the same as a flag of match, run or gate, and as a key of a suite."""

import json
import re

import pytest

MATCH = "[match]\ngame = nim\na = random\nb = random\nn = 2\n"


def setting_flags(arena, command):
    """From --n to the command's other common flags, and all that is under a heading."""
    text = arena(command, "--help").stdout
    text = re.search(r"(?s)  --n .*?--tc .*?\n(  --sprt )?", text)[0] + text[text.index("Games:"):]
    flags = set(re.findall(r"(?:^  |, )--([a-z-]+)(?= |,)", text, re.M))
    for a, b, shared in re.findall(r"--(\w+-)X, --(\w+-)X .*\n +(.*)", text):
        flags |= {prefix + name for prefix in (a, b) for name in shared.split(", ")}
    return flags


def names(arena, *words):
    return [(run["a"], run["b"]) for run in json.loads(
        arena(*words, "--dry-run", "--json").stdout)["runs"]]


def test_run_and_gate_have_the_flags_of_a_match(arena):
    of_match = setting_flags(arena, "match")
    assert {"seed", "keep-moves", "a-name", "b-dir", "b-tc"} <= of_match
    assert setting_flags(arena, "run") == {flag for flag in of_match if not re.match("[ab]-", flag)}
    assert setting_flags(arena, "gate") == {
        re.sub("^b-", "old-", re.sub("^a-", "new-", flag))
        for flag in of_match if not flag.startswith(("sprt", "elo-model", "own-openings"))}


def test_help_has_the_common_flags_first_and_the_forms_for_one_player_once(arena):
    text = arena("match", "--help").stdout
    assert re.findall(r"^  --([\w-]+)", text[:text.index("Games:")], re.M) == [
        "game", "a", "b", "n", "seed", "openings", "tc", "sprt",
        "threads", "db", "log", "json", "summary", "quiet", "help"]
    assert re.findall(r"--a-\w+", text) == ["--a-name", "--a-version", "--a-dir", "--a-X"]


def test_a_section_and_a_gate_name_their_players(arena):
    arena.write("suite.ini", MATCH + "A-Name = left\nb-name = right\n")
    assert names(arena, "run", "suite.ini") == [("left", "right")]
    assert names(arena, "gate", "--game", "nim", "--new", "random", "--old", "random",
                 "--old-name", "before") == [("random", "before")]


def test_a_players_own_setting_outweighs_the_sections(arena):
    match = MATCH.replace("a = random", "a = own\na-name = left")
    arena.write("suite.ini", "[player own]\nspec = random\n" + match)
    assert names(arena, "run", "suite.ini") == [("own", "random")]


@pytest.mark.parametrize("section, key", [("round-robin", "a-name"), ("player p", "seed")])
def test_a_key_is_refused_where_it_means_nothing(arena, section, key):
    arena.write("suite.ini", f"[{section}]\n{key} = 1\nspec = random\n")
    assert f'suite.ini:2: unknown key "{key}"' in arena("run", "suite.ini", status=2).stderr


def test_only_the_last_of_a_repeated_flag_counts(arena):
    arena.write("suite.ini", MATCH)
    plan = arena("run", "suite.ini", "--n", "many", "--n", 6, "--dry-run", "--json").stdout
    assert json.loads(plan)["runs"][0]["n"] == 6


def test_an_option_is_refused_if_malformed_or_for_a_player_that_takes_none(arena):
    match = "--game", "nim", "--a", "random", "--b", "greedy"
    assert '--option: "Hash" is not NAME=VALUE' in arena(
        *match, "--option", "Hash", status=2).stderr
    assert 'player "greedy" takes no --option' in arena(
        *match, "--b-option", "Hash=1", status=2).stderr
    assert 'player "random" takes no --option' in arena(
        "verify", "--game", "nim", "--player", "random", "--option", "Hash=1", status=2).stderr
