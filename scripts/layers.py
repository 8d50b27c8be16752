#!/usr/bin/env python3
"""Checks that the includes under a source folder go one way. Usage: layers.py SOURCE_FOLDER"""

import re
import sys
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Iterator, NamedTuple

# A layer may include itself and those before it.
LAYERS = """
    base process
    engine/game engine/games engine/referee engine/strategies engine/protocols
    bench/stats bench/match bench/store bench/runner bench/suite bench/export bench/speed
    backgammon classroom report cli
""".split()

ONLY_IN = {"sqlite3.h": "bench/store/", "bench/store/sql.h": "bench/store/"}
NEVER_IN = {"omp.h": "engine/"}

# Includes that break the rules, and are yet to be removed.
EXCEPTIONS = {
    ("bench/store/claims.c", "bench/store/suites.h"),
    ("bench/export/export.c", "backgammon/mat.h"),
    ("bench/runner/workers.c", "backgammon/td/luck.h"),
    ("engine/protocols/json/bot.c", "classroom/class_drivers.h"),
    ("engine/protocols/json/bot.c", "classroom/class_format.h"),
    ("engine/protocols/json/driver.c", "classroom/class_format.h"),
    ("engine/protocols/json/protocol.c", "classroom/class_format.h"),
}


class Include(NamedTuple):
    file: str
    header: str


def layer_of(path: str) -> int | None:
    return next((i for i, layer in enumerate(LAYERS) if path.startswith(layer + "/")), None)


def read_includes(root: Path, file: str) -> Iterator[Include]:
    """A header that is found beside the file is named from the root, like any other."""
    text = (root / file).read_text(encoding="utf-8")
    for quote, header in re.findall(r'^\s*#\s*include\s*(["<])(.+?)[">]', text, re.MULTILINE):
        beside = (root / file).parent / header
        if quote == '"' and beside.is_file():
            header = beside.resolve().relative_to(root.resolve()).as_posix()
        yield Include(file, header)


def misplaced(includes: list[Include]) -> Iterator[str]:
    for file, header in includes:
        own, other = layer_of(file), layer_of(header)
        if own is not None and other is not None and other > own:
            yield f"{file} includes {header}, but {LAYERS[other]} is above {LAYERS[own]}"
        if not file.startswith(ONLY_IN.get(header, "")):
            yield f"{file} includes {header}, which is only for {ONLY_IN[header]}"
        if header in NEVER_IN and file.startswith(NEVER_IN[header]):
            yield f"{file} includes {header}, which is not for {NEVER_IN[header]}"


def branches(include: Include) -> tuple[str, str]:
    """The two entries of one folder in which the paths part. Each is a folder or a module."""
    ours, theirs = (re.findall(r"[^/]+/?", re.sub(r"\.[ch]$", "", path)) for path in include)
    depth = next((i for i, (a, b) in enumerate(zip(ours, theirs)) if a != b), len(ours))
    return "".join(ours[:depth + 1]), "".join(theirs[:depth + 1])


def circles(includes: list[Include]) -> Iterator[str]:
    users: dict[str, dict[str, Include]] = defaultdict(dict)
    for include in includes:
        user, used = branches(include)
        if user != used:
            users[used].setdefault(user, include)
    while True:
        try:
            TopologicalSorter(users).prepare()
            return
        except CycleError as error:
            circle: list[str] = error.args[1]
        steps = [users[used].pop(user) for user, used in zip(circle, circle[1:])]
        yield f"a circle: {' -> '.join(circle)}" + "".join(
            f"\n    {file} includes {header}" for file, header in steps)


def faults(root: Path) -> list[str]:
    files = sorted(path.relative_to(root).as_posix() for path in root.rglob("*.[ch]"))
    if not files:
        return [f"{root} has no C files"]
    includes = [include for file in files for include in read_includes(root, file)
                if include not in EXCEPTIONS]
    strays = [f"{file} is in no layer; move it, or add its folder to LAYERS"
              for file in files if layer_of(file) is None]
    return [*strays, *misplaced(includes), *circles(includes)]


if __name__ == "__main__":
    sys.exit(("\n".join(faults(Path(sys.argv[1]))) or None) if len(sys.argv) == 2 else __doc__)
