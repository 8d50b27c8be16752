"""git bisect, the check of speed and the GitHub Action, with real bots."""

import os
import re
import subprocess
import sys

import pytest
import yaml
from harness import PROGRAM, ROOT
from repository import BOT, MAKEFILE, Repository

PYTHON = f"cmd:{sys.executable} -S bot.py"
EXAMPLE = (ROOT / "examples/bot.py").read_text()
IMPORTING = EXAMPLE.replace("def answer", "from evaluate import worth\n\n\ndef answer")
EVALUATE = "def worth(move):\n    return move.get('points', 0) * 10000 {} move.get('value', 0)\n"

# Takes the first legal move, after as much work as it is compiled to do.
WORKER = r"""
#include <stdio.h>
#include <string.h>
int main(void) {
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        char *move = strstr(line, "\"move\":");
        for (volatile long i = 0; move && i < WORK; i++) {}
        if (move)
            printf("{\"turn\":%.*s}\n", (int)strcspn(move + 7, ",}"), move + 7);
        else
            puts(strncmp(line, "\"name\"", 6) ? "\"okay\""
                                              : "{\"name\":\"w\",\"wants\":[\"moves\"]}");
        fflush(stdout);
    }
}
"""


def test_git_bisect_names_the_commit_that_spoiled_an_imported_module(arena):
    repo = Repository(arena)
    changes = [{"bot.py": IMPORTING, "evaluate.py": EVALUATE.format("+")}, {"notes": "1"},
               {"notes": "2"}, {"bot.py": IMPORTING + "("}, {"bot.py": IMPORTING},
               {"evaluate.py": EVALUATE.format("-")}, {"notes": "3"}, {"notes": "4"}]
    commits = [repo.commit(files) for files in changes]
    repo.git("bisect", "start", commits[-1], commits[0])
    repo.git("bisect", "run", PROGRAM, "gate", "--bisect", "--game", "connect-four", "--new",
             PYTHON, "--new-rev", "HEAD", "--old", PYTHON, "--old-rev", commits[0], "--margin",
             "10%", "--seed", 1)
    log = repo.git("bisect", "log")
    assert f"first bad commit: [{commits[5]}]" in log and f"skip: [{commits[3]}]" in log
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_a_slowdown_of_30_percent_fails_and_an_unchanged_bot_passes(arena):
    repo = Repository(arena)
    recipe = "bot: bot.c\n\tcc -O1 -DWORK={} bot.c -o bot\n"
    repo.commit({"bot.c": WORKER, "Makefile": recipe.format(500_000)})
    words = ["gate", "--game", "connect-four", "--new", "cmd:./bot", "--old", "cmd:./bot",
             "--old-rev", "HEAD", "--build", "make", "--speed-margin", "20%", "--margin", "20%",
             "--alpha", 0.001, "--beta", 0.001]
    arena(*words)
    arena.write("Makefile", recipe.format(650_000))
    strength, speed = arena.json(*words, status=1)["checks"]
    assert (strength["verdict"], speed["verdict"]) == ("pass", "fail")
    assert 0.1 < speed["value"] < 0.5


def run_action(arena, inputs, **context):
    """Runs the steps as GitHub does. Returns the last one's status, the outputs and the summary."""
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    values = {f"inputs.{key}": each.get("default") for key, each in action["inputs"].items()}
    values |= {f"inputs.{key}": value for key, value in inputs.items()}
    values["github.event.before"] = context.pop("before", "")

    def expand(text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: values[found[1]], text)

    files = {name: arena.db.parent / name
             for name in ["GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"]}
    for path in files.values():
        path.write_text("")
    for step in action["runs"]["steps"]:
        assert "${{" not in step["run"], "an input would be read as shell code"
        path = os.pathsep.join([*files["GITHUB_PATH"].read_text().splitlines(), os.environ["PATH"]])
        done = subprocess.run(
            [step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=arena.folder / expand(step.get("working-directory", ".")),
            env={**arena.env, **files, **context, "PATH": path, "GITHUB_ACTION_PATH": ROOT,
                 "RUNNER_TEMP": arena.db.parent,
                 **{key: expand(value) for key, value in step.get("env", {}).items()}})
        if done.returncode:
            break
    for line in files["GITHUB_OUTPUT"].read_text().splitlines():
        key, value = line.split("=", 1)
        values[f"steps.gate.outputs.{key}"] = value
    outputs = {key: expand(each["value"]) for key, each in action["outputs"].items()}
    return done.returncode, outputs, files["GITHUB_STEP_SUMMARY"].read_text()


@pytest.mark.parametrize("event", ["pull request", "push", "first push"])
def test_the_action_in_a_shallow_checkout(arena, event):
    origin = Repository(arena, "origin")
    base = origin.commit({"my bot/Makefile": MAKEFILE, "my bot/choice": "greedy"})
    origin.git("checkout", "-b", "change")
    parent = origin.commit({"my bot/choice": "random"})
    origin.commit({})
    Repository(arena, "checkout", clone=["--depth=1", origin.folder.as_uri()])
    context = {"pull request": {"GITHUB_BASE_REF": "main"}, "push": {"before": base},
               "first push": {"before": "0" * 40}}[event]
    status, outputs, summary = run_action(
        arena, {"game": "connect-four", "player": BOT, "build": "make",
                "working-directory": "my bot", "flags": "--margin 20%\n--seed 1"},
        **{"GITHUB_BASE_REF": "", **context})
    expected = (0, "pass", parent) if event == "first push" else (1, "fail", base)
    assert (status, outputs["verdict"]) == expected[:2]
    assert f"Strength gate: {expected[1]}" in summary and expected[2][:7] in summary
    assert {"gate.md", "gate.xml", "gate-plots"} <= set(os.listdir(outputs["results"]))


def test_the_action_on_the_push_of_an_annotated_tag(arena):
    """actions/checkout@v4 makes the tag a plain one, which a fetch of the real one must replace."""
    origin = Repository(arena, "origin")
    origin.commit({"Makefile": MAKEFILE, "choice": "greedy"})
    origin.commit({})
    origin.git("tag", "--annotate", "--message", "one", "v1")
    checkout = Repository(arena, "checkout", clone=["--depth=1", origin.folder.as_uri()])
    checkout.git("tag", "--force", "v1", "HEAD")
    status, outputs, _ = run_action(
        arena, {"game": "connect-four", "player": BOT, "build": "make"},
        GITHUB_BASE_REF="", before="0" * 40)
    assert (status, outputs["verdict"]) == (0, "pass")
