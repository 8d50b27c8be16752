"""What the release's fixtures are, and how the same things are asked of any build."""

import json
import shutil
from pathlib import Path

from harness import PROGRAM, ROOT

FIXTURES = Path(__file__).parent / "fixtures"


def load(name):
    return json.loads((FIXTURES / name).read_text())


def lay_out(arena, with_database=True):
    """Copies the fixtures into the test's folder, with a class and a net beside them."""
    shutil.copytree(FIXTURES, arena.folder, dirs_exist_ok=True)
    shutil.copy(ROOT / "data/td.weights", arena.folder)
    arena.write("class/ann/run", (FIXTURES / "bot.sh").read_text(), executable=True)
    arena.write("class/bob/notes.txt", "nothing to run\n")
    if with_database:
        shutil.copy(FIXTURES / "release.db", arena.db)


def shape(value, path=""):
    """Every path of keys in a JSON value; the items of an array share one."""
    if isinstance(value, dict):
        return {found for key, inner in value.items()
                for found in {f"{path}.{key}", *shape(inner, f"{path}.{key}")}}
    if isinstance(value, list):
        return {found for inner in value for found in shape(inner, f"{path}[]")}
    return set()


def keys_of(arena, words):
    output = arena(*[PROGRAM if word == "ARENA" else word for word in words], status=None).stdout
    values = []
    while output := output.lstrip():
        value, end = json.JSONDecoder().raw_decode(output)
        values.append(value)
        output = output[end:]
    return shape(values)
