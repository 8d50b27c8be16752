"""One ranking: on the terminal, in the exports, in the report and in the handouts."""

import csv
import html
import io
import re

import pytest
from outside import PYTHON

BOT = """import json, sys
for line in sys.stdin:
    message = json.loads(line)
    reply = "okay"
    if message == "name":
        reply = {{"name": "bot", "wants": ["moves"]}}
    elif "start-game" in message:
        print("secret of {name} against", message["start-game"][1], file=sys.stderr)
    elif "take-turn" in message:
        moves = message["moves"]
        {choice}
        reply = {{"turn": move["move"]}}
    print(json.dumps(reply), flush=True)
"""
BEST = 'move = max(moves, key=lambda m: m.get("points", 0) * 1e4 + m.get("value", 0))'
CHOICES = {
    "ann": BEST,
    "bob": "move = moves[0]",
    "=cat": "move = moves[-1]",
    "dan": "move = moves[0] if len(moves) != 2 else moves[7]",
}


def submit(arena, name, choice):
    arena.write(f"week 3/{name}/bot.py", BOT.format(name=name, choice=choice))


@pytest.fixture
def graded(arena):
    """A class, of which one never starts and one crashes at times; then bob resubmits."""
    for name, choice in CHOICES.items():
        submit(arena, name, choice)
    arena.write("week 3/eve/bot.py", "import missing_module\n")
    arena.write("class.ini", "[round-robin]\ngame = tic-tac-toe\nn = 20\nopening-moves = 2\n"
                f'seed = 1\nplayers = "cmd:{PYTHON} week 3/*/bot.py", greedy\n')
    arena("run", "class.ini", "--label", "first", "--threads", 1)
    submit(arena, "bob", BEST + " if len(moves) < 5 else moves[0]")
    arena.result = arena.json("run", "class.ini", "--reuse", "--label", "second", "--threads", 1)
    assert {run["reused"] for run in arena.result["runs"]} == {True, False}
    return arena


def words_of(page):
    page = re.sub(r"<(style|script|svg)\b.*?</\1>", "", page.read_text(), flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def ranks_in(text):
    """(rank, player, Elo, low, high, score) for each row of the first table of ranks."""
    rows = re.findall(r"(\d+=?) +(\S+) +(?:0 \(?(?:the )?anchor\)?|([-+]\d+) \(?([-+]\d+) to "
                      r"([-+]\d+)\)?)(?: +\d+)? +([\d.]+)%", text)
    return rows[:5]


def test_every_view_of_a_suite_agrees(graded):
    rows = graded.json("standings")
    ranked = [row for row in rows if row["rank"]]
    assert [(row["player"], row["rank"], row["elo"], row["elo_low"]) for row in ranked] == [
        (player["name"], player["rank"], player["elo"], player["elo_low"])
        for player in graded.result["tables"][0]["players"]]
    for row in ranked:
        own = [run for run in graded.result["runs"] if "eve" not in (run["a"], run["b"])]
        assert row["wins"] == sum(run["wins" if run["a"] == row["player"] else "losses"]
                                  for run in own if row["player"] in (run["a"], run["b"]))

    text = ranks_in(graded("standings").stdout)
    assert [(rank.rstrip("="), name, score) for rank, name, *_, score in text] == [
        (str(row["rank"]), row["player"], f"{100 * row['score']:.1f}") for row in ranked]
    for flags in [], ["--suite", 2], ["--label", "second"], ["--player", "ann"]:
        graded("report", "--out", "page", *flags)
        assert ranks_in(words_of(graded.folder / "page/index.html")) == text, flags

    graded("standings", "--out", "grades.csv")
    table = list(csv.DictReader(io.StringIO((graded.folder / "grades.csv").read_text("utf-8-sig"))))
    assert [line["player"] for line in table] == [
        row["player"].replace("=", "'=") for row in rows]
    assert [float(line["elo"]) for line in table[:-1]] == pytest.approx(
        [row["elo"] for row in ranked])

    eve, dan = (next(row for row in rows if row["player"] == name) for name in ("eve", "dan"))
    assert "missing_module" in eve["withdrawn"] and eve["rank"] is None
    assert dan["crash"] == dan["forfeits"] > 0 == sum(row["crash"] for row in rows) - dan["crash"]


def test_an_earlier_suite_can_be_asked_for_and_a_pooled_page_says_so(graded):
    first = graded.json("standings", 1)
    assert first == graded.json("standings", "--label", "first") != graded.json("standings")
    assert "no suite of matches numbered 9" in graded("standings", 9, status=2).stderr
    assert "no suite of matches numbered 9" in graded("report", "--suite", 9, status=2).stderr
    assert "none of text, csv and json" in graded("standings", "--format", "x", status=2).stderr

    assert graded.json("report", "--suite", 2, "--out", "page")["games"] == 10 * 20
    assert "bob (v" not in words_of(graded.folder / "page/index.html")
    assert graded.json("report", "--out", "page")["games"] == 14 * 20
    words = words_of(graded.folder / "page/index.html")
    assert "bob (v1)" in words and "These pool all the matches on this page" in words
    assert words.index("What went wrong") < words.index("The result of suite 2")
    assert words.index("How fast the games go") > words.index("Newest first")


def test_a_label_finds_a_suite_that_played_nothing_new(graded):
    graded("run", "class.ini", "--reuse", "--label", "third")
    assert graded.json("report", "--label", "third", "--out", "page")["games"] == 10 * 20
    assert {row["suite"] for row in graded.json("standings", "--label", "third")} == {3}


def test_handouts_hold_the_real_rank_and_only_their_own_faults(graded):
    rows = {row["player"]: row for row in graded.json("standings")}
    pages = {page["player"]: graded.folder / page["page"]
             for page in graded.json("report", "--handouts", "out")["handouts"]}
    assert set(pages) == {*CHOICES, "eve"}
    for name, page in pages.items():
        source, words, row = page.read_text(), words_of(page), rows[name]
        assert str(graded.folder) not in source and "arena replay" not in source
        assert set(re.findall(r"secret of (\S+)", source)) == ({name} if name == "dan" else set())
        assert ("missing_module" in words) == (name == "eve")
        if row["rank"]:
            rank = f"{row['rank']}{'=' * row['tied']}"
            assert f"rank {rank} of 5 score {100 * row['score']:.1f}%" in words
            assert ("A loss against" in html.unescape(source)) == (row["losses"] > 0)
    words = words_of(pages["dan"])
    assert f"{rows['dan']['crash']} games lost: crash" in words and 'File "/player/' in words

    graded("report", "--handouts", "hidden", "--player", "dan")
    page, = (graded.folder / "hidden").iterdir()
    assert not re.search(r"\b(ann|bob|eve)\b|=cat", page.read_text())
    assert "classmate" in words_of(page) and "greedy" in words_of(page)


def test_players_that_met_different_opponents_get_a_score_that_compares(arena):
    for a, b in ("greedy", "random"), ("minimax:depth=3", "greedy"), ("minimax:depth=1", "random"):
        arena.match("kalah", a, b, 200, "--opening-moves", 2)
    arena("report", "--out", "page")
    words = words_of(arena.folder / "page/index.html")
    scores = [float(score) for *_, score in ranks_in(words)[:4]]
    assert "against all" in words and scores == sorted(scores, reverse=True)
    assert sum(scores) / 4 == pytest.approx(50, abs=0.1)


def test_bars_of_the_ladder_overlap_only_where_the_order_is_open(arena):
    arena.write("ladder.ini", "[round-robin]\ngame = connect-four\nn = 200\nseed = 1\nplayers = "
                "random, greedy, greedy:noise=0.001, minimax:depth=3, minimax:depth=5\n")
    players = arena.json("run", "ladder.ini")["tables"][0]["players"]
    arena("report", "--out", "page")
    lines = (arena.folder / "page/plots/connect-four-ratings.dat").read_text().splitlines()[1:]
    bars = [[float(bound) for bound in line.split("\t")[5:7]] for line in lines]
    apart = [upper[0] >= lower[1] for upper, lower in zip(bars, bars[1:])]
    assert apart == [a["rank"] != b["rank"] for a, b in zip(players, players[1:])]
    assert apart == [True, True, False, True]
    assert players[0]["elo_low"] < players[1]["elo_high"]


def test_luck_does_not_split_a_class_of_equals(arena):
    names = [f"p{i}" for i in range(30)]
    arena.write("class.ini", "[players]\n" + "".join(f"{name} = random\n" for name in names) +
                f"[round-robin]\ngame = nim\nn = 20\nseed = 1\nplayers = {' '.join(names)}\n")
    arena("run", "class.ini", "--threads", 1)
    rows = list(csv.DictReader(arena("standings", "--format", "csv").stdout.splitlines()))
    assert [row["rank"] for row in rows] == ["1"] * len(names)
