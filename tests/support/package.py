"""For tests that use the Python package, in the test's own process or in a script."""

import json
import shutil
import subprocess
import sys

from harness import PROGRAM, ROOT

PYTHON = f"cmd:{sys.executable} -S"
GAMES = [game["name"] for game in json.loads(subprocess.run(
    [PROGRAM, "list", "--json"], check=True, capture_output=True).stdout)["games"]]


def start_python(cli, *words, **options):
    return subprocess.Popen(
        [sys.executable, *map(str, words)], env={**cli.env, "PYTHONPATH": str(ROOT / "python")},
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options})


def run_python(cli, *words):
    process = start_python(cli, *words)
    output, errors = process.communicate(timeout=300)
    assert process.returncode == 0, output + errors
    return output


def without_extension(cli):
    """The start of a spec, for a script that gets the package as plain `make` leaves it."""
    shutil.copytree(ROOT / "python", cli.folder / "plain", ignore=shutil.ignore_patterns("*.so"))
    return f"cmd:PYTHONPATH=plain {sys.executable} -S"
