"""Runs async players."""

from __future__ import annotations

import asyncio
import concurrent.futures
import functools
import os
import threading
from typing import Any, Awaitable, Callable, Coroutine, Generator

from ._swapping import SwappedStreams, lent


@functools.lru_cache(maxsize=None)
def _own_loop(process: int) -> asyncio.AbstractEventLoop:
    """It has a thread, since the caller's may be inside a loop already, as in a notebook. It lasts
    as long as the process, since a client or a semaphore stays bound to the first loop that it met.
    """
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="arena's async players", daemon=True).start()
    return loop


class Tasks:
    """Coroutines in a loop on another thread. `fail` is called there with what any one raises."""

    def __init__(self, fail: Callable[[BaseException], None],
                 loop: asyncio.AbstractEventLoop | None = None) -> None:
        self.fail = fail
        self.loop = loop or _own_loop(os.getpid())
        self.running: set[asyncio.Task[None]] = set()

    def start(self, coroutine: Coroutine[Any, Any, None]) -> None:
        self.loop.call_soon_threadsafe(self.begin, coroutine)

    def begin(self, coroutine: Coroutine[Any, Any, None]) -> None:
        task = self.loop.create_task(self.watch(coroutine))
        self.running.add(task)
        task.add_done_callback(self.running.discard)

    async def watch(self, coroutine: Coroutine[Any, Any, None]) -> None:
        try:
            await coroutine
        except asyncio.CancelledError:
            raise
        except BaseException as error:
            self.fail(error)

    def cancel(self) -> None:
        """Returns once they have cleaned up."""
        async def cancel_all() -> None:
            for task in self.running:
                task.cancel()
            await asyncio.gather(*self.running, return_exceptions=True)

        concurrent.futures.wait([asyncio.run_coroutine_threadsafe(cancel_all(), self.loop)])


class Stepped:
    """Awaits something, with a game's random streams in place whenever its code runs."""

    def __init__(self, pending: Awaitable[Any], streams: SwappedStreams) -> None:
        self.steps, self.streams = pending.__await__(), streams

    def __await__(self) -> Generator[Any, Any, Any]:
        resume: Callable[[Any], Any] = self.steps.send
        value = None
        while True:
            with lent():
                try:
                    awaited = self.streams.call(resume, value)
                except StopIteration as end:
                    return end.value
            try:
                resume, value = self.steps.send, (yield awaited)
            except BaseException as error:
                resume, value = self.steps.throw, error
