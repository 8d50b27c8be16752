"""What a release's fixtures are, and how the same things are asked of any build."""

import json
import shutil
from pathlib import Path

from harness import PROGRAM

IN_ORDER = ["--openings-order", "file"]  # as the releases took a book


class Release:
    def __init__(self, version):
        self.folder = Path(__file__).parent / "fixtures" / version

    def load(self, name):
        return json.loads((self.folder / name).read_text())

    def lay_out(self, arena):
        """Copies the fixtures into the test's folder, with the database as the test's own."""
        shutil.copytree(self.folder, arena.folder, dirs_exist_ok=True)
        shutil.copy(self.folder / "release.db", arena.db)


def within(new, old):
    """`new` without the keys that `old` lacks, since later builds may add some."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: within(new[key], old[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(within, new, old))
    return new


def assert_holds_every_row(arena, tables):
    original = arena.folder / "release.db"
    for table in tables:
        columns = [name for name, in arena.sql("SELECT name FROM pragma_table_info(?)", table,
                                               db=original) if name != "spec"]
        query = f"SELECT {', '.join(columns)} FROM {table}"
        rows = arena.sql(query, db=original)
        assert rows and set(rows) <= set(arena.sql(query)), table


def assert_flags_are_kept(arena, flags):
    for command, old in flags.items():
        # After a switch, "x" is an operand, which --help passes over.
        words = [word for flag in old if flag != "--help" for word in (flag, "x")]
        arena(command, "--help", *words)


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
