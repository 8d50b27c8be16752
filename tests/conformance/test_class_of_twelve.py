"""A teacher's week with twelve submissions in Python, C and Java, most of them faulty."""

import csv
import html
import re
from pathlib import Path

SOURCES = Path(__file__).parent / "class"
SECRET = "the-secret-of-python-good"
SUITE = """
[round-robin]
game = tic-tac-toe
players = submissions/*/run
build = test ! -f Makefile || make -s
sandbox = on
memory = 128M
move-time = 2s
opening-moves = 2
n = 2
seed = 1
"""
FAULTS = {"python-slow": "timeout", "python-hog": "memory", "python-snoop": "crash",
          "python-illegal": "illegal_move", "c-noisy": "bad_reply", "java-hog": "memory"}
CAUSES = ["illegal_move", "bad_reply", "timeout", "crash", "memory", "name_changed", "out_of_time"]


def submit(arena, name, habit):
    def write(file, text, **options):
        arena.write(f"submissions/{name}/{file}", text, **options)

    language = name.split("-")[0]
    file = {"python": "bot.py", "c": "bot.c", "java": "Bot.java"}[language]
    source = (SOURCES / file).read_text()
    write(file, source.replace("games = 0", "games = undeclared") if habit == "broken" else source)
    if language == "python":
        write("run", f"#!/bin/sh\nexec python3 -S bot.py {habit}\n", executable=True)
    elif language == "c":
        write("Makefile", f"run: bot.c\n\tcc -D{habit.upper()} -o run bot.c\n")
    else:
        write("Makefile", "Bot.class: Bot.java\n\tjavac Bot.java\n")
        write("run", f"#!/bin/sh\nexec java Bot {'keep' * (habit == 'hog')}\n", executable=True)


def hand_in_all(arena):
    for name in [*FAULTS, "python-good", "python-writer", "c-good", "c-broken", "java-good",
                 "java-broken"]:
        submit(arena, name, name.split("-")[1])
    arena.write("submissions/python-good/secret.txt", SECRET)
    arena.write("class.ini", SUITE)


def grades(arena):
    return {row["player"]: row for row in
            csv.DictReader(arena("standings", "--format", "csv").stdout.splitlines())}


def faults_of(rows):
    return {(name, cause) for name, row in rows.items() for cause in CAUSES if int(row[cause])}


def page_text(path):
    page = re.sub(r"<(script|style).*?</\1>", "", path.read_text(), flags=re.S)
    return html.unescape(re.sub(r"<[^>]*>", "", page))


def test_a_class_of_twelve(arena):
    hand_in_all(arena)
    arena("run", "class.ini", "--threads", 1)
    first = grades(arena)
    assert len(first) == 12
    assert faults_of(first) == set(FAULTS.items())
    assert {name for name, row in first.items() if row["withdrawn"]} == {"c-broken", "java-broken"}
    assert re.search(r"bot\.c:\d+.*undeclared", first["c-broken"]["withdrawn"])
    assert re.search(r"Bot\.java:\d+.*cannot find symbol", first["java-broken"]["withdrawn"])
    assert {row["games"] for row in first.values() if not row["withdrawn"]} == {"18"}
    assert not (arena.folder / "submissions/python-writer/notes.txt").exists()

    for name, met in [("c-broken", 10), ("python-illegal", 10)]:
        submit(arena, name, "good")
        runs = arena.json("run", "class.ini", "--reuse", "--threads", 1)["runs"]
        played = [(run["a"], run["b"]) for run in runs if not run["reused"]]
        assert len(runs) == 55 and len(played) == met and all(name in pair for pair in played)
    last = grades(arena)
    assert faults_of(last) == set(FAULTS.items()) - {("python-illegal", "illegal_move")}

    arena("report", "--handouts", "handouts")
    words = {"python-slow": "within 2 s", "python-hog": "more than its 128 MB of memory",
             "java-hog": "more than its 128 MB of memory", "python-snoop": "FileNotFoundError",
             "c-noisy": "thinking hard", "java-broken": "cannot find symbol"}
    for name, row in last.items():
        path = arena.folder / "handouts" / f"{name}.html"
        text = page_text(path)
        assert {said for said in words.values() if said in text} == {words.get(name)} - {None}
        assert SECRET not in path.read_text() and str(arena.folder) not in path.read_text()
        assert name.startswith("c-") or "c-bot" not in path.read_text()  # another's own name
        if not row["withdrawn"]:
            assert f"{100 * float(row['score']):.1f}%" in text
