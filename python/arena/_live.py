"""Serves functions and classes of this process to the arena program, over Unix sockets.

The process may have threads and a GPU context, so it is never forked. Functions are called on the
caller's own thread, where its debugger and settings such as torch.no_grad apply.
"""

from __future__ import annotations

import contextlib
import contextvars
import hashlib
import os
import re
import selectors
import shlex
import socket
import sys
import tempfile
import threading
import types
from typing import TYPE_CHECKING, Any, Callable, Iterator

from . import _relay
from ._bot import built_in
from ._game import Rules
from ._many import ManyBot
from ._turn import Move, Turn

if TYPE_CHECKING:
    import asyncio

    from ._tasks import Tasks

# arena is given the sockets' folder under this descriptor. A player's spec is then the same from
# one call to the next, so that a `version` identifies it, and never names a path that others reuse.
FOLDER_DESCRIPTOR = 9


class Awaiter:
    """A coroutine on another thread that waits for the command."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.loop = loop
        self.cancelled = False


awaiter: contextvars.ContextVar[Awaiter | None] = contextvars.ContextVar("awaiter", default=None)


def is_own_game(spec: str) -> bool:
    return re.search(r"\b(cmd|plugin)\s*:", spec, re.IGNORECASE) is not None


def _describe(value: Any, module: str, seen: set[int]) -> Iterator[str]:
    """Text that changes with a class's code, and with the globals of its module that it names."""
    if isinstance(value, (str, bytes, int, float, type(None))):
        yield repr(value)
        return
    if id(value) in seen:
        return
    parts: list[Any] = []
    if isinstance(value, (tuple, list)):
        parts = list(value)
    elif isinstance(value, (set, frozenset)):
        parts = sorted(value, key=repr)
    elif isinstance(value, dict):
        parts = [*value, *value.values()]
    elif isinstance(value, types.CodeType):
        parts = [value.co_code, value.co_names, value.co_consts]
    elif isinstance(value, (staticmethod, classmethod)):
        parts = [value.__func__]
    elif isinstance(value, types.FunctionType) and value.__module__ == module:
        parts = [value.__code__, value.__defaults__,
                 *(value.__globals__.get(name) for name in value.__code__.co_names)]
    elif isinstance(value, type) and value.__module__ == module:
        parts = [*value.__bases__, *(member for name, member in vars(value).items()
                                     if name != "__firstlineno__")]
    for part in parts:
        yield from _describe(part, module, seen | {id(value)})


def _fingerprint(game: Any) -> str:
    kind = game if isinstance(game, type) else type(game)
    described = [kind, None if kind is game else getattr(game, "__dict__", None)]
    text = "\n".join(_describe(described, kind.__module__, set()))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class LiveBot(ManyBot):
    def written(self, position: Turn, move: Any) -> object:
        """An index would pass for another move. Only a game of the caller's may have numbers."""
        plain = move.tolist() if hasattr(move, "tolist") else move
        if isinstance(plain, (int, float)) and (
                position._seat.rules or str(plain) not in position.moves()):
            raise TypeError(f"a player returned the number {plain} for a move; return moves[i] "
                            "for an index, or str(n) for the move of that name")
        if isinstance(plain, list) and plain and type(plain[0]) is Move:
            raise TypeError("a player returned a list of moves; if it takes lists of "
                            "positions, mark it with @arena.batched")
        return super().written(position, move)


class Connection:
    """One that arena has made to a player."""

    def __init__(self, server: Server, peer: socket.socket, function: Any, name: str) -> None:
        self.server, self.peer = server, peer
        self.unread = b""
        self.sending = threading.Lock()  # async players answer from another thread
        self.bot = LiveBot(function, name, self.send, server.knows_rules, server.tasks)

    def send(self, line: bytes) -> None:
        with self.sending, contextlib.suppress(OSError):  # arena has hung up, and will say why
            self.peer.sendall(line, socket.MSG_NOSIGNAL)

    def read(self) -> None:
        try:
            received = self.peer.recv(1 << 16)
        except ConnectionError:
            received = b""
        if not received:
            self.close()
        elif not self.server.is_stopping:
            *lines, self.unread = (self.unread + received).split(b"\n")
            for line in lines:
                self.bot.hear(line)

    def close(self) -> None:
        self.server.connections.remove(self)
        self.server.selector.unregister(self.peer)
        self.bot.close()
        with self.sending:
            self.peer.close()


class Server(contextlib.ExitStack):
    """All that is live for one command. Each key of `selector` has a function to call."""

    def __init__(self) -> None:
        super().__init__()
        self.selector = self.enter_context(selectors.DefaultSelector())
        self.awaiter = awaiter.get()
        self.folder: str | None = None
        self.environment: dict[str, str] = {}
        self.connections: list[Connection] = []
        self.knows_rules = False
        self.is_stopping = False
        self.async_failure: BaseException | None = None
        self.game_failure: Exception | None = None  # arena judges whether it is one
        self._tasks: Tasks | None = None
        self.callback(self.hang_up)

    def hang_up(self) -> None:
        if self._tasks:
            self._tasks.cancel()
        while self.connections:
            self.connections[-1].close()

    def listen(self, name: str) -> socket.socket:
        if self.folder is None:
            self.folder = self.enter_context(tempfile.TemporaryDirectory(prefix="arena-"))
        listener = self.enter_context(socket.socket(socket.AF_UNIX))
        folder = os.open(self.folder, os.O_PATH)  # its own path may be too long for a socket's
        try:
            listener.bind(f"/proc/self/fd/{folder}/{name}")
        finally:
            os.close(folder)
        listener.listen(socket.SOMAXCONN)
        return listener

    def tasks(self) -> Tasks:
        def fail(error: BaseException) -> None:
            self.async_failure = self.async_failure or error

        if self._tasks is None:
            from ._tasks import Tasks
            self._tasks = Tasks(fail, self.awaiter.loop if self.awaiter else None)
        return self._tasks

    def add_player(self, function: Callable[..., object], name: str) -> str:
        """Returns its spec."""
        def accept() -> None:
            peer = listener.accept()[0]
            peer.setblocking(True)  # whatever socket.setdefaulttimeout says
            connection = Connection(self, peer, function, name)
            self.connections.append(connection)
            self.selector.register(peer, selectors.EVENT_READ, connection.read)

        path = re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:60] or "_"
        while self.folder and os.path.exists(os.path.join(self.folder, path)):
            path = f"{path[:60]}-{len(os.listdir(self.folder))}"
        listener = self.listen(path)
        self.selector.register(listener, selectors.EVENT_READ, accept)
        return f"connect:/dev/fd/{FOLDER_DESCRIPTOR}/{path}"

    def add_game(self, game: object) -> str:
        """Returns its spec. One that is no spec already is a class, or an instance of one."""
        if isinstance(game, str):
            self.knows_rules = built_in("nim") is not None and not is_own_game(game)
            return game

        def accept() -> None:  # on threads, since arena will not wait for a player's long thought
            threading.Thread(target=self.answer_for, args=(game, listener.accept()[0]),
                             name="arena's game", daemon=True).start()

        listener = self.listen(_relay.SOCKET)
        self.selector.register(listener, selectors.EVENT_READ, accept)
        self.environment[_relay.VARIABLE] = self.folder or ""
        return "cmd:" + shlex.join([sys.executable, "-I", "-S", _relay.__file__,
                                    _fingerprint(game)])

    def answer_for(self, game: object, relay: socket.socket) -> None:
        rules = Rules(game)
        with contextlib.suppress(OSError, ValueError), relay:  # arena may end it at any time
            questions, answers = socket.recv_fds(relay, 1, 2, socket.MSG_CMSG_CLOEXEC)[1]
            with open(questions, "rb") as reader, open(answers, "wb") as writer:
                for line in reader:
                    answer = rules.answer(line)
                    self.game_failure = self.game_failure or rules.failure
                    writer.write(answer)
                    writer.flush()

    def step(self, timeout: float) -> None:
        """Does what is ready, or waits so long for something to be."""
        busy = any(connection.bot.waiting for connection in self.connections)
        for key, _ in self.selector.select(0 if busy and not self.is_stopping else timeout):
            key.data()
        if self.is_stopping:
            return
        if self.async_failure:
            raise self.async_failure
        if self.awaiter and self.awaiter.cancelled:
            raise InterruptedError("the command was cancelled")
        for connection in self.connections:
            if connection.bot.waiting:
                connection.bot.think()
