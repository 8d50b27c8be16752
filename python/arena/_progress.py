"""Shows what the arena program writes on stderr, in a terminal, a notebook or a log."""

from __future__ import annotations

import codecs
import re
import sys
import time
from typing import Any

_PIECE = re.compile(r"\r([^\r\n\x1b]*)\x1b\[K|([^\n]*)\n")  # a progress bar, or a line
_MESSAGE = "arena: "
_QUOTE = "    | "  # continues a message
_HOLD_SECONDS = 0.5


def _notebook() -> Any:
    """IPython.display, if a kernel is running this."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return sys.modules.get("IPython.display") if hasattr(shell, "kernel") else None


class Progress:
    """A warning looks like the error that arena ends with, which is to be raised and not printed.
    So each `message` is held back until arena has shown that it goes on."""

    def __init__(self) -> None:
        self.notebook = _notebook()
        self.has_bar = bool(self.notebook or sys.stderr and sys.stderr.isatty())
        self.message = ""
        self.held_since: float | None = None
        self.unread = ""
        self.decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self.bar = ""
        self.display: Any = None

    def read(self, received: bytes) -> None:
        self.unread += self.decode(received)
        while piece := _PIECE.match(self.unread):
            self.unread = self.unread[piece.end():]
            bar, line = piece.groups()
            if bar is not None:
                self.show_bar(bar)
            elif line.startswith(_QUOTE) and self.held_since:
                self.message += "\n" + line
            else:
                self.release()
                self.hear(line)

    def hear(self, line: str) -> None:
        if line.startswith(_MESSAGE):
            self.message, self.held_since = line[len(_MESSAGE):], time.monotonic()
        elif self.notebook:
            self.show_bar(line)
        else:
            self.print(line)

    def tick(self) -> None:
        if self.held_since and time.monotonic() > self.held_since + _HOLD_SECONDS:
            self.release()

    def release(self) -> None:
        if self.held_since:
            self.held_since = None
            self.print(_MESSAGE + self.message)

    def print(self, line: str) -> None:
        self.show_bar("")
        print(line, file=sys.stderr, flush=True)

    def show_bar(self, bar: str) -> None:
        if bar == self.bar:
            return
        self.bar = bar
        if not self.notebook:
            print(f"\r{bar}\x1b[K", end="", file=sys.stderr, flush=True)
        elif self.display:
            self.display.update({"text/plain": bar}, raw=True)
        else:
            self.display = self.notebook.display({"text/plain": bar}, raw=True, display_id=True)
