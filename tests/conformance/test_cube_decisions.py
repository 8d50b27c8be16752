"""The doubling cube against GNU Backgammon: its equities, its decisions and its .mat reader."""

import json
import re
import shutil
import struct
import subprocess
import xml.etree.ElementTree as tree
from pathlib import Path

import pytest
from harness import PROGRAM, SHARED

PROBE = Path(PROGRAM).parent / "tests/conformance/cube_probe"
DATA = SHARED / "backgammon"
GNUBG = shutil.which("gnubg") or "/usr/games/gnubg"
GNUBG_DATA = Path(GNUBG).resolve().parents[1] / "share/gnubg"


def gnubg(folder, *commands):
    return subprocess.run([GNUBG, "-t", "-q", "-r"], input="\n".join(commands) + "\n", text=True,
                          cwd=folder, env={"HOME": str(folder), "LC_ALL": "C"}, check=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout


def game_of(case):
    if case["length"]:
        return f"backgammon:match={case['length']}"
    return f"backgammon:cube=on,cube-limit=1024,jacoby={'on' if case['jacoby'] else 'off'}"


@pytest.fixture(scope="module")
def cases():
    lines = (DATA / "cube-decisions.jsonl").read_text().splitlines()
    return [{**case, "id": f"{case['position_id']}:{case['match_id']}"}
            for case in map(json.loads, lines)]


@pytest.fixture(scope="module")
def probe(tmp_path_factory, cases):
    """Runs cube_probe.c on every case, with arena's match equity table or with the given one."""
    folder = tmp_path_factory.mktemp("cube")
    lines = "".join(f"{game_of(case)} {case['id']} {' '.join(map(str, case['chances_0ply']))}\n"
                    for case in cases)

    def run(table=()):
        (folder / "table").write_bytes(struct.pack(f"{len(table)}d", *table))
        output = subprocess.check_output([PROBE, *["table"][:len(table)]], cwd=folder,
                                         input=lines, text=True)
        return [list(map(float, line.split())) for line in output.splitlines()]
    return run


def kazaross():
    root = tree.parse(GNUBG_DATA / "met/Kazaross-XG2.xml")
    rows = root.findall(".//pre-crawford-table/row") + root.findall(".//post-crawford-table/row")
    return [float(entry.text) for row in rows for entry in row.findall("me")[:25]]


def test_the_formulas_give_gnubgs_equities_from_its_chances(cases, probe):
    """At 2-away 2-away gnubg has a rule of its own for no double."""
    gaps = [[], []]
    for case, answer in zip(cases, probe(kazaross()), strict=True):
        if case["kind"] == "contact":
            first = int(case["away"] == [2, 2])
            gaps[case["length"] > 0] += [abs(ours - theirs) for ours, theirs in
                                         zip(answer[first:2], case["equities_0ply"][first:])]
    print("largest gaps, for money and in matches:", max(gaps[0]), max(gaps[1]))
    assert max(gaps[0]) <= 0.0001 and max(gaps[1]) <= 0.001
    assert min(map(len, gaps)) > 300


def losses(cases, decisions):
    """The mean equity given up by doubles and by takes, as gnubg judges them at 2-ply."""
    doubling = taking = 0
    for case, (doubles, takes) in zip(cases, decisions, strict=True):
        answered = min(case["double_take"], case["double_pass"])
        doubling += max(answered, case["no_double"]) - (answered if doubles else case["no_double"])
        taking += case["double_take" if takes else "double_pass"] - answered
    return doubling / len(cases), taking / len(cases)


def test_td2_loses_no_more_than_gnubg_at_0_ply(cases, probe):
    ours = losses(cases, [answer[2:] for answer in probe()])
    theirs = losses(cases, [(min(take, 1) > no_double, take < 1)
                            for no_double, take in (case["equities_0ply"] for case in cases)])
    print("lost on doubles and takes: td2", ours, "and gnubg", theirs)
    assert sum(ours) <= sum(theirs)


def test_gnubg_is_asked_about_the_right_score(arena, cases):
    """Its socket takes the scores in another order for a take, and says nothing if they are wrong.
    So what it answers there must be what its own equities say, which differ between versions."""
    chosen = [case for case in cases if case["length"] == 7 and case["away"][0] != case["away"][1]
              and case["kind"] == "contact"]
    assert len(chosen) > 20
    said, expected = ["name", {"start-game": ["black", "x"]}], []
    hints = gnubg(arena.folder, "set evaluation cubedecision evaluation plies 0", "new session",
                  *(f"set gnubgid {case['id']}\nhint" for case in chosen))
    equities = (map(float, re.findall(rf"(?m)^\d\. {action} +(\S+)", hints))
                for action in ("No (?:re)?double", "(?:Red|D)ouble, take"))
    for case, no_double, take in zip(chosen, *equities, strict=True):
        doubled, = (move["position"] for move in arena.json(
            "moves", "--game", game_of(case), "--position", case["id"]) if move["move"] == "double")
        said += [{"take-turn": [{"cube": {"id": name}}, []]} for name in (case["id"], doubled)]
        expected += ["double" if min(take, 1) > no_double else "roll",
                     "take" if take < 1 else "drop"]
    heard = arena("bot", "--player", "gnubg", "--game", "backgammon:match=7", "--extras",
                  stdin="\n".join(map(json.dumps, said))).stdout.splitlines()
    assert [json.loads(line)["turn"] for line in heard[2:]] == expected


def test_gnubg_imports_exported_matches_with_the_same_scores(arena):
    result = arena.match("backgammon:match=7", "td:noise=0.1", "gnubg", 6)
    assert result["forfeits_b"] == 0 and not result["ignores_cube_b"]
    arena("export", "games", "--format", "mat", "--out", "out/")
    for index, points in arena.sql("SELECT game_index, points FROM games"):
        text = (arena.folder / f"out/1-{index}.mat").read_text()
        *_, scores = re.findall(r"A_\w+ : (\d+) +B_\w+ : (\d+)", text)
        scores = list(map(int, scores))
        scores[points < 0] += int(re.findall(r"Wins (\d+)", text)[-1])
        said = gnubg(arena.folder, f"import mat out/1-{index}.mat", "show score")
        assert not re.search("(?i)illegal|invalid|unrecogni", said)
        found = re.search(r"is: A_\w+ (\d+), B_\w+ (\d+)", said[said.rindex("The score"):])
        assert list(map(int, found.groups())) == scores and scores[points < 0] >= 7


def test_gnubg_imports_a_money_session_with_the_same_score(arena):
    arena.match("backgammon:cube=on,jacoby=on", "td:noise=0.1", "gnubg", 30)
    arena("export", "games", "--out", "session.mat")
    said = gnubg(arena.folder, "set jacoby on", "import mat session.mat", "show score")
    found = re.search(r"is: A_\w+ (\d+), B_\w+ (\d+)", said[said.rindex("The score"):])
    assert [tuple(map(int, found.groups()))] == arena.sql(
        "SELECT sum(max(points, 0)), sum(max(-points, 0)) FROM games")


@pytest.mark.parametrize("name, games, points",
                         [("galaxy.mat", 4, [5, 1]), ("studio.mat", 2, [3, 0])])
def test_the_sites_files_are_read_whole(arena, name, games, points):
    done = arena("analyse", DATA / "matches" / name, "--json")
    result = json.loads(done.stdout)
    assert done.stderr == "" and result["games"] == games
    assert [result[role]["points"] for role in "ab"] == points


def test_gnubg_plays_with_the_weights_that_it_is_given(arena):
    weights = bytearray((GNUBG_DATA / "gnubg.wd").read_bytes())
    arena.write("same.wd", bytes(weights))
    weights[1000:100000] = bytes(99000)
    arena.write("other.wd", bytes(weights))
    usual, same, other = (arena.match("backgammon", player, "td", 4)["digest"] for player in
                          ("gnubg", "gnubg:weights=same.wd", "gnubg:weights=other.wd"))
    assert usual == same != other
