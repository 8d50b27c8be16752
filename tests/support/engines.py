"""Specs of UCI and GTP engines. `make test` builds one from tests/engines/instant.c."""

import shlex
import shutil
from pathlib import Path

from harness import PROGRAM, ROOT
from outside import python

BUILD = ROOT / "build/release" if Path(PROGRAM).parent == ROOT else Path(PROGRAM).parent
INSTANT = shlex.quote(str(BUILD / "tests/engines/instant"))


def instant(habit=""):
    return f"uci:{INSTANT} {shlex.quote(habit)}"


def overheard(log, habit=""):
    """The same, with all that it is told added to the file `log`."""
    return f"uci:tee -a /dev/fd/3 3>>{log} | {INSTANT} {shlex.quote(habit)}"


def installed(name):
    """Debian keeps engines in a folder that is not always on the PATH."""
    return f"uci:{shutil.which(name) or '/usr/games/' + name}"


def gtp_mock(*responses):
    return python(ROOT / "tests/support/gtp_mock.py", *responses).replace("cmd:", "gtp:", 1)
