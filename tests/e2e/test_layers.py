"""scripts/layers.py, on small trees with one fault each."""

import runpy
import subprocess
import sys

import pytest
from harness import ROOT

SOUND = {
    "base/text.c": '"base/text.h" <stdio.h>',
    "engine/game/game.h": '"base/text.h"',
    "bench/store/sql.h": "<sqlite3.h>",
    "bench/runner/workers.c": '"engine/game/game.h" <omp.h>',
    "report/page.h": '"report/plot/plot.h"',
    "report/sections/runs.c": '"report/page.h"',
    "games/list.c": '"backgammon.h"',
    "classroom/commands/host.c": '"games/backgammon/rules/backgammon.h"',
    "games/backgammon/module.c": '"games/backgammon/mat.h" "games/common/scan.h"',
    "report/report.c": '"report/sections/runs.h"',
}


def lint(root, files):
    for name, headers in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("".join(f"#include {header}\n" for header in headers.split()))
    done = subprocess.run([sys.executable, ROOT / "scripts/layers.py", root], text=True,
                          capture_output=True, check=False)
    return done.returncode, done.stderr


def test_a_sound_tree_passes_and_an_empty_one_does_not(tmp_path):
    assert lint(tmp_path, {}) == (1, f"{tmp_path} has no C files\n")
    assert lint(tmp_path, SOUND) == (0, "")


@pytest.mark.parametrize("planted, complaint", [
    ({"process/a.c": '"cli/args.h"'}, "cli is above process"),
    ({"bench/stats/a.c": '"bench/run/run.h"'}, "bench/run is above bench/stats"),
    ({"base/a.c": '"../report/page.h"'}, "report is above base"),
    ({"base/a.c": '"base/b.h"', "base/b.h": '"base/c.h"', "base/c.c": '"base/a.h"'},
     "base/c.c includes base/a.h"),
    ({"cli/x/a.c": '"cli/y/b.h"', "cli/y/c.c": '"cli/x/d.h"'}, "cli/x/ -> cli/y/"),
    ({"cli/x/p/a.c": '"cli/x/q/b.h"', "cli/x/q/c.c": '"cli/x/p/d.h"'}, "cli/x/p/ -> cli/x/q/"),
    ({"report/plot/axis.c": '"report/page.h"'}, "report/plot/ -> report/page"),
    ({"cli/a.c": "<sqlite3.h>"}, "only for bench/store/"),
    ({"report/a.c": '"bench/store/sql.h"'}, "only for bench/store/"),
    ({"engine/game/a.c": "<omp.h>"}, "not for engine/"),
    ({"games/nim/a.c": '"games/kalah/kalah.h"'}, "another game's"),
    ({"bench/loose.c": ""}, "bench/loose.c is in no layer"),
    ({"cli/a.c": '<stdio.h> "games/backgammon/rules/backgammon.h"'}, "cli/a.c:2 names backgammon"),
    ({"base/a.h": "<a.h>//Backgammons"}, "base/a.h:1 names backgammon"),
    ({"base/a.h": "<a.h>//has_cube"}, "base/a.h:1 names cube"),
    ({"base/a.h": "<a.h>//connect-four", "games/connect_four/a.c": ""}, "names connect_four"),
])
def test_a_planted_fault_is_named(tmp_path, planted, complaint):
    status, message = lint(tmp_path, SOUND | planted)
    assert status == 1 and complaint in message


def test_a_game_whose_name_is_a_plain_word_is_told_from_that_word():
    mention = runpy.run_path(ROOT / "scripts/layers.py")["mention_of"]("go")
    for line in ("&go_game", "GO_SIZE", '"games/go/go.h"', '"go"', '--game go', "as in Go."):
        assert mention.search(line)
    for line in ("/* Go back. */", "they go one way", "long_ago_seconds", "goto done;"):
        assert not mention.search(line)
