"""Whatever users call things, it stays text in gnuplot, SVG, HTML and JUnit."""

import random
from xml.etree import ElementTree

import pytest
from harness import PROGRAM
from report_page import Report

# What is special to gnuplot, a shell, printf, XML or a terminal; and how it must be shown.
SPELLED = {"\n": "\\n", "\t": "\\t", "\r": "\\x0d", "\x1b": "\\x1b", "\x85": "\\u0085",
           "\u202e": "\\u202e", "\ufffe": "\\ufffe", "\uffff": "\\uffff"}
PIECES = [*SPELLED, *"'\"\\`@#;$%|<>&{}^_~.,!07xé日", "\n!>M\n", "`>M`", "]]>", "&#x", "&lt;",
          "\\U+221E", "\\n", "%s", "%n", "<b>", "@W", "$1"]


def shown(text):
    return "".join(SPELLED.get(letter, letter) for letter in text)


def assert_sound(arena, report):
    for plot in report.plots():
        assert report.drawing(plot) is not None  # well-formed
        assert report.data(plot)  # each line after the first is numbers and a name
    assert "b" not in {tag for tag, _ in report.elements}
    assert not list(arena.folder.rglob("M"))


@pytest.mark.parametrize("name", ["x\n!>M\n!:", "A'7", "a|b&#x", "\\U+221E", "\uffff"])
def test_a_short_name_labels_an_axis(arena, name):
    arena.match("nim", "greedy", "random", 20, "--a-name", name)
    report = Report(arena)
    assert_sound(arena, report)
    label = f"{shown(name)}'s score (wins and half of draws)"
    assert label in report.texts("run-1-score")
    assert f"|games played|{label}" in report.sections["matches"]


def test_a_folder_names_a_player(arena):
    name = "x\n!>M\n!:"
    arena.write(f"class/{name}/run", f"#!/bin/sh\nexec '{PROGRAM}' bot --player greedy\n", True)
    arena("run", arena.write("class.ini", "[round-robin]\ngame = nim\nn = 20\n"
                                          "players = class/*/run, random\nsandbox = off"))
    report = Report(arena)
    assert_sound(arena, report)
    assert shown(name) in report.texts("nim-ratings")


@pytest.mark.parametrize("seed", range(3))
def test_random_names_labels_and_games(arena, seed):
    rng = random.Random(seed)

    def word(start, most):
        return start + "".join(rng.choices(PIECES, k=rng.randint(1, most)))

    # A name is an axis's label only if it is short. No command takes such a game, but a database
    # from elsewhere may hold one.
    games = [word(f"g{i}", 3) for i in range(2)]
    names = [word(str(i), 2 if i % 2 else 5) for i in range(8)]
    labels = [word(str(i), 2) for i in range(4)]
    for run, name in enumerate(names, 1):
        arena.match("nim", "greedy", "random", 20, "--a-name", name, seed=run)
    for run, label in enumerate(labels, len(names) + 1):
        arena.match("nim", "perfect", "random", 20, "--label", label, seed=run)
    for parity, game in enumerate(games):
        arena.sql("UPDATE runs SET game = ?1, spec = json_set(spec, '$.game', ?1)"
                  " WHERE (id > ?2) = ?3", game, len(names), parity)

    report = Report(arena)
    assert_sound(arena, report)
    for run, name in enumerate(names, 1):
        drawn = "".join(report.texts(f"run-{run}-score"))
        assert shown(name) in drawn and shown(games[0]) in drawn
        assert shown(name) in report.sections["answers"]
    assert set(map(shown, labels)) <= set(report.texts("history-12-score"))
    assert all(shown(game) in report.sections["runs"] for game in games)


def test_junit_is_well_formed(arena):
    suite = arena.write("".join(PIECES) + ".ini", """
[at-least a\ufffe<&"\uffff]
game = nim
a = perfect
b = random
threshold = 0.5
""")
    arena("gate", suite.name, "--junit", "out.xml")
    found = ElementTree.parse(arena.folder / "out.xml")
    assert found.find("testsuite").get("name") == shown(suite.name)
    assert found.find(".//testcase").get("name").startswith('a\\ufffe<&"\\uffff')
