"""What a class's programs get to know, and what their handouts give away."""

import html
import os
import re

import pytest

# LENGTH_STEP=1 tries every length, which takes some minutes.
LENGTHS = range(1, 3001, int(os.environ.get("LENGTH_STEP", 149)))
PRIVATE = "Qz jkW/vXY"  # no page has any two of these letters side by side

# The game's option is the length. `early` fails before its first reply, and `late` after it.
TRACEBACK = r"""#!/bin/sh
read -r line
[ -e late ] && echo '{"name": "bot"}' && read -r line
yes "  File \"$PWD/bot.py\", line 1" | head -c $((${ARENA_GAME#*=} - 1000)) >&2
exit 1
"""


def text_of(page):
    return html.unescape(re.sub(r"<(style|script|svg)\b.*?</\1>|<[^>]*>", " ", page.read_text(),
                                flags=re.S))


def handouts(arena, *flags):
    return {page["player"]: arena.folder / page["page"]
            for page in arena.json("report", "--handouts", "out", *flags)["handouts"]}


@pytest.mark.parametrize("sandbox", ["on", "off"])
def test_no_traceback_lets_a_part_of_the_teachers_path_through(arena, sandbox):
    for name in "early", "late":
        arena.write(f"{PRIVATE}/{name}/run", TRACEBACK, executable=True)
        arena.write(f"{PRIVATE}/{name}/{name}", "")
    pairs = {PRIVATE[i:i + 2] for i in range(len(PRIVATE) - 1) if PRIVATE[i:i + 2].isalpha()}
    for first in range(0, len(LENGTHS), 60):
        games = [f"subtract-square:start={1000 + length}" for length in LENGTHS[first:first + 60]]
        arena.write(f"{PRIVATE}/class.ini", f"[gauntlet]\ngame = {' '.join(games)}\nn = 2\n"
                    f"players = */run\nopponents = random\nsandbox = {sandbox}\n")
        arena("run", f"{PRIVATE}/class.ini", "--threads", 1, status=None)
        pages = handouts(arena)
        for name, heading in ("early", "did not start"), ("late", "lost: crash"):
            text = text_of(pages[name])
            assert text.count(heading) == len(games) and 'File "' in text
            assert not [pair for pair in pairs if pair in text]
            assert set(re.findall(r'File "([^"\s]*)', text)) <= {
                path[:end] for path in ("./bot.py", "/player/bot.py", "/", "…")
                for end in range(15)}
            assert not re.search(rf"pytest|traceback_lets|{name}/|/{name}", text)


BOT = """#!/usr/bin/env python3
import json, os, sys
for line in sys.stdin:
    message, reply = json.loads(line), "okay"
    if message == "name":
        reply = dict(name="{name}'s own words", wants=["moves"])
    elif "start-game" in message:
        print(message, message['start-game'][1], sep='\\n', file=sys.stderr)
    elif "take-turn" in message:
        reply = dict(turn=message["moves"][0]["move"])
        {act}
    print(json.dumps(reply), flush=True)
"""


def play_class(arena, acts, keys=""):
    for name, act in acts.items():
        arena.write(f"all/{name}/run", BOT.format(name=name, act=act), executable=True)
    arena.write("class.ini", "[round-robin]\ngame = tic-tac-toe\nplayers = all/*/run, random\n"
                f"n = 12\nseed = 1\nopening-moves = 2\n{keys}")
    arena("run", "class.ini", "--threads", 1)


@pytest.mark.parametrize("keys", ["", "sandbox = off"])
def test_classmates_are_nameless_unless_asked_for(arena, keys):
    play_class(arena, {"max": "pass", "ann": "len(message['moves']) != 4 or max(x for x in 7)"},
               keys)
    page = handouts(arena)["ann"]
    assert "or max(x for x in 7)" in text_of(page) and "classmate" in text_of(page)
    assert not re.search(r"\bmax\b(?!\()", text_of(page)) and "max&" not in page.read_text()
    assert "classmate" not in handouts(arena, "--no-anonymous")["ann"].read_text()


def test_a_withdrawn_entrant_gets_a_plain_reason_and_a_game(arena):
    arena.write("all/crlf/run", "#!/bin/sh\r\nexec python3 bot.py\r\n", executable=True)
    arena.write("all/lost/run", "#!/no/python\n", executable=True)
    arena.write("all/typo/Makefile", "")
    play_class(arena, {"ann": "pass", "bob": "len(message['moves']) > 5 or 1 / 0"},
               "build = test ! -f Makefile || { pwd; echo no such rule; exit 2; }")
    pages = handouts(arena)
    assert "forfeited game after game" in text_of(pages["bob"])
    assert "ZeroDivisionError" in text_of(pages["bob"])
    assert re.search(r"A loss against.*opening.:.\d, \d\b", pages["bob"].read_text())
    assert "could not play: ./run has Windows line endings" in text_of(pages["crlf"])
    assert "names /no/python, and there is no such program" in text_of(pages["lost"])
    assert re.search(r"does not build: .* status 2.*no such rule", text_of(pages["typo"]), re.S)
    assert not any(re.search('player "|' + str(arena.folder), text_of(page))
                   for page in pages.values())


def test_a_link_that_a_build_left_is_not_followed(arena):
    play_class(arena, {"ann": "pass", "bob": "pass"}, "build = ln -sfn ../bob/run ann.html")
    source = (arena.folder / "all/bob/run").read_text()
    arena("report", "--handouts", "all/ann")
    assert (arena.folder / "all/bob/run").read_text() == source
    assert "rank" in text_of(arena.folder / "all/ann/ann.html")
