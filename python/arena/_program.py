"""Runs the arena program, which has every rule, statistic and setting."""

from __future__ import annotations

import contextlib
import fcntl
import os
import re
import selectors
import shutil
import signal
import struct
import subprocess
import tempfile
import termios
import tty
from pathlib import Path
from typing import Any, Callable, Iterator, Mapping

from ._errors import Error, InputError
from ._live import FOLDER_DESCRIPTOR, Server
from ._progress import Progress

_VERDICTS = (0, 1, 3)
_BAD_INPUT = 2
_INTERRUPTED = (130, -signal.SIGINT)


def find() -> str:
    """The program that came with this package, in an installation or a checkout."""
    if os.environ.get("ARENA_PROGRAM"):
        return os.environ["ARENA_PROGRAM"]
    for folder in Path(__file__).resolve().parents:
        for program, package in ("bin/arena", "share/arena/python"), ("arena", "python"):
            if (folder / program).is_file() and (folder / package / "arena").is_dir():
                return str(folder / program)
    found = shutil.which("arena")
    if not found:
        raise Error("cannot find the program arena; build or install it, or set ARENA_PROGRAM")
    return found


def settings(given: Mapping[str, Any]) -> Iterator[tuple[str, str | bool]]:
    """Keywords as the keys and values of flags."""
    for keyword, value in given.items():
        key = keyword.replace("_", "-")
        if isinstance(value, Mapping):
            value = [f"{name}={each}" for name, each in value.items()]
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, tuple):
                yield key, ",".join(map(str, each))
            elif each is not None:
                yield key, each if isinstance(each, bool) else str(each)


def flags(given: Mapping[str, Any]) -> list[str]:
    return [f"--{key}" if value is True else f"--no-{key}" if value is False else f"--{key}={value}"
            for key, value in settings(given)]


def _in_keywords(message: str) -> str:
    """The refusal of an unknown flag, as the caller would spell it. Other messages may quote the
    caller's own text, and stay as they are."""
    refusal = re.match(r'\w+ has no flag "--([\w-]+)(?:.*did you mean "--([\w-]+)")?', message)
    if not refusal:
        return message
    typed, meant = (name and name.replace("-", "_") for name in refusal.groups())
    return f'there is no keyword "{typed}"; ' + (
        f'did you mean "{meant}"?' if meant
        else f"the keywords are the flags in arena {message.split()[0]} --help")


def _open_stderr(as_terminal: bool) -> tuple[int, int]:
    """Its two ends. arena draws a bar only on a terminal."""
    if as_terminal:
        with contextlib.suppress(OSError):
            ours, theirs = os.openpty()
            tty.setraw(theirs)
            columns = shutil.get_terminal_size().columns
            fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
            return ours, theirs
    return os.pipe()


class Command:
    """One run of the program, during which `server` serves it. `output` is what it has printed,
    even if it failed."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.progress = Progress()
        self.output = bytearray()
        self.open_streams = 0

    def follow(self, descriptor: int, take: Callable[[bytes], None]) -> None:
        def read() -> None:
            try:
                received = os.read(descriptor, 1 << 16)
            except OSError:  # as a terminal ends
                received = b""
            if not received:
                self.open_streams -= 1
                self.server.selector.unregister(descriptor)
            take(received)

        self.open_streams += 1
        self.server.callback(os.close, descriptor)
        self.server.selector.register(descriptor, selectors.EVENT_READ, read)

    def start(self, words: list[str], stdin: str, folder: str | None) -> subprocess.Popen[bytes]:
        command = [find(), *words]
        if self.server.folder:
            command = ["/bin/sh", "-c", f'exec "$@" {FOLDER_DESCRIPTOR}<"$0"', self.server.folder,
                       *command]
        stdout, stderr = os.pipe(), _open_stderr(self.progress.has_bar)
        self.follow(stdout[0], self.output.extend)
        self.follow(stderr[0], self.progress.read)
        with open(stdout[1], "wb"), open(stderr[1], "wb"), tempfile.TemporaryFile() as given:
            given.write(stdin.encode())
            given.seek(0)
            try:  # by vfork, which copies nothing and runs no handler of this process's
                return subprocess.Popen(command, stdin=given, stdout=stdout[1], stderr=stderr[1],
                                        cwd=folder, env={**os.environ, **self.server.environment})
            except OSError as error:
                raise Error(f"cannot run {command[0]}: {error}") from None

    def serve(self) -> None:
        while self.open_streams:
            self.server.step(0.1)
            if self.open_streams and not self.server.is_stopping:
                self.progress.tick()

    def run(self, words: list[str], stdin: str = "", folder: str | None = None) -> None:
        process = self.start(words, stdin, folder)
        try:
            self.serve()
            process.wait()
        except BaseException:
            # The players stay connected until arena has stored its games, so that none forfeits.
            self.server.is_stopping = True
            process.terminate()
            self.serve()
            raise
        finally:
            if self.open_streams:  # at a second Ctrl-C
                process.kill()
            process.wait()
            self.progress.show_bar("")
        self.judge(process.returncode)

    def judge(self, status: int) -> None:
        if status in _VERDICTS:
            self.progress.release()
            return
        if status in _INTERRUPTED:
            raise KeyboardInterrupt
        message = self.progress.message if status > 0 else f"arena was killed by signal {-status}"
        if status == _BAD_INPUT:
            raise InputError(_in_keywords(message)) from self.server.game_failure
        if self.server.game_failure:
            raise self.server.game_failure
        # A gate's check that ends in an error is told of in its summary.
        raise Error(message or self.output.decode(errors="replace").split("\n{")[0].strip()
                    or f"arena exited with {status}")
