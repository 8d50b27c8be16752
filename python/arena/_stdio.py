"""Standard input and output, in a script that arena runs."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Callable


def take_stdout() -> Callable[[bytes], None]:
    """Returns a function that sends to arena. Whatever else is printed goes to stderr."""
    if sys.stdin.isatty():
        sys.exit(f"This program is for arena to run; give it 'cmd:python3 {sys.argv[0]}'.")
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr

    def send(line: bytes) -> None:
        replies.write(line)
        replies.flush()

    return send
