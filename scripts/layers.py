#!/usr/bin/env python3
"""Checks that the includes under a source folder go one way, and that general code names no game.
Usage: layers.py SOURCE_FOLDER"""

import re
import sys
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Iterator, NamedTuple

# Outside these folders no code names a folder of games/, or one of these words of a single game.
PARTICULAR = ("games/", "classroom/")
GAMES_OWN_WORDS = ["cube", "gammon"]
# But these may: a sample command line, a released JSON key or column, and arena/plugin.h's names.
EXEMPT = re.compile(r'arena (\w+ )?--game \S+|"\w*cube\w*"|'
                    r'ArenaCube|knows_cube|\.(cube|checkers) =')

# A layer may include itself and those before it.
LAYERS = """
    base process
    engine/game engine/referee engine/loaded engine/strategies engine/players
    bench/stats bench/plan bench/run bench/store bench/identity bench/build bench/runner
    bench/analysis bench/suite bench/gate bench/tune bench/export bench/speed
    report cli games classroom
""".split()

ONLY_IN = {"sqlite3.h": "bench/store/", "bench/store/sql.h": "bench/store/"}
NEVER_IN = {"omp.h": "engine/"}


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
        if file.startswith("games/") and header.startswith("games/") and (
                header.split("/")[1] not in (file.split("/")[1], "common")):
            yield f"{file} includes {header}, which is another game's"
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


def mention_of(game: str) -> re.Pattern[str]:
    """A name as short as "go" is a plain word too, so it counts only where it cannot be one: at the
    front of an identifier, a path or a spec, after --game, or with a capital inside a sentence."""
    if len(game) > 2:
        return re.compile(rf"(?<![a-z]){game.replace('_', '.')}s?(?![a-z])", re.IGNORECASE)
    return re.compile(rf'\b(?i:{game})[_/]|"{game}[":]|--game {game}\b|[a-z,] {game.title()}\b')


def mentions(root: Path, files: list[str]) -> Iterator[str]:
    games = {path.name for path in root.glob("games/*") if path.is_dir()} - {"common"}
    patterns = {word: mention_of(word) for word in [*sorted(games), *GAMES_OWN_WORDS]}
    for file in files:
        if not file.startswith(PARTICULAR):
            lines = EXEMPT.sub("", (root / file).read_text(encoding="utf-8")).splitlines()
            yield from (f"{file}:{number} names {word}; general code asks game_accessories"
                        for word, pattern in patterns.items()
                        for number, line in enumerate(lines, 1) if pattern.search(line))


def faults(root: Path) -> list[str]:
    files = sorted(path.relative_to(root).as_posix() for path in root.rglob("*.[ch]"))
    if not files:
        return [f"{root} has no C files"]
    includes = [include for file in files for include in read_includes(root, file)]
    strays = [f"{file} is in no layer; move it, or add its folder to LAYERS"
              for file in files if layer_of(file) is None]
    return [*strays, *misplaced(includes), *circles(includes), *mentions(root, files)]


if __name__ == "__main__":
    sys.exit(("\n".join(faults(Path(sys.argv[1]))) or None) if len(sys.argv) == 2 else __doc__)
