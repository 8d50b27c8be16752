"""Puts games of a user's own into a test's folder, and returns their specs."""

import shutil
import subprocess
import sys
import textwrap

from harness import ROOT

PYTHON = f"cmd:{sys.executable} -S"  # it starts sooner without the site's packages


def example(arena, name):
    shutil.copy(ROOT / "examples" / name, arena.folder)
    return f"{PYTHON} {name}"


def program(arena, changes="pass"):
    """Tic-tac-toe, with `changes` as the body of a subclass."""
    shutil.copy(ROOT / "tests/games/noughts.py", arena.folder)
    arena.write("mine.py", "import arena, os, time\nfrom noughts import Noughts\n"
                f"class Mine(Noughts):\n{textwrap.indent(changes, '    ')}\n"
                "arena.serve_game(Mine)\n")
    return f"{PYTHON} mine.py"


def library(arena, source="tests/games/noughts.c", before="", flags=("cc",), **macros):
    """Compiles `source` after the C text `before`."""
    subprocess.run([*flags, "-shared", "-fPIC", f"-I{ROOT}/include", "-x", "c", "-",
                    *(f"-D{name}={text}" for name, text in macros.items()),
                    "-o", arena.folder / "mine.so"],
                   input=f'#include <arena/game.h>\n{before}\n#include "{ROOT / source}"\n',
                   text=True, check=True)
    return "plugin:./mine.so"


BOT = "import arena, random\narena.serve_bot(lambda position, moves: random.choice(moves))\n"
