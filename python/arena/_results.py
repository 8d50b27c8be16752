"""What the commands return: arena's JSON, with its summary, its plots and its rows."""

from __future__ import annotations

import base64
import html
import json
import os
import re
import tempfile
from pathlib import Path
from typing import Any, Iterable, Iterator, Mapping

from ._errors import Error
from ._live import Server
from ._program import Command, flags


class Store:
    """The database that a command used, which stays the same after a change of folder."""

    def __init__(self, database: object = None, game: object = "") -> None:
        self.database = database or os.environ.get("ARENA_DB") or None
        self.folder = os.getcwd()
        self.game = game  # a class must be served again for its moves to be read

    def ask(self, *words: str, **given: object) -> str:
        with Server() as server:
            server.add_game(self.game)
            server.environment["ARENA_DB"] = ""
            command = Command(server)
            command.run([*words, *flags({**given, "db": self.database})], folder=self.folder)
        return command.output.decode()


def _frame(rows: Iterable[Mapping[str, Any]]) -> Any:
    try:
        pandas = __import__("pandas")
    except ImportError:
        raise ImportError("a data frame needs pandas; rows() gives plain dicts") from None
    return pandas.json_normalize([dict(row) for row in rows])


def _picture(svg: str) -> str:
    """At the size that it was drawn for, or else it would fill the page."""
    width = re.search(r'viewBox="0 0 (\d+)', svg)
    return (f'<img alt="a plot of this result" style="width:{width[1] if width else 600}px;'
            f'max-width:100%" src="data:image/svg+xml;base64,'
            f'{base64.b64encode(svg.encode()).decode()}">')


class Result(Mapping[str, Any]):
    """Each key of the command's JSON is an item, and an attribute too."""

    def __init__(self, data: dict[str, Any], summary: str | None, store: Store) -> None:
        self._data, self._summary, self._store = data, summary, store

    def __getitem__(self, key: str) -> Any:
        return self._data[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._data)

    def __len__(self) -> int:
        return len(self._data)

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_") or key not in self._data:
            raise AttributeError(f"this {type(self).__name__} has no {key!r}")
        return self._data[key]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._data]

    def __repr__(self) -> str:
        return self._summary or repr(self._data)

    def _choice(self) -> dict[str, object]:
        """The flags that choose its runs."""
        raise Error("nothing was played")

    _plot_names = ""

    def plots(self) -> list[str]:
        """Its plots, as SVG. They need gnuplot."""
        with tempfile.TemporaryDirectory() as folder:
            self._store.ask("report", out=folder, **self._choice())
            return [path.read_text(encoding="utf-8")
                    for path in sorted(Path(folder).glob(f"plots/{self._plot_names}.svg"))]

    def _repr_html_(self) -> str:
        try:
            pictures = "".join(map(_picture, self.plots()))
        except Error as error:
            pictures = f"<p><small>No plot: {html.escape(str(error))}</small></p>"
        return f"<div><pre>{html.escape(repr(self))}</pre>{pictures}</div>"

    def rows(self, kind: str) -> list[dict[str, Any]]:
        """What `arena export KIND` writes of its "runs", "games" or "moves"."""
        lines = self._store.ask("export", kind, format="jsonl", **self._choice())
        return [json.loads(line) for line in lines.split("\n") if line]

    def games_frame(self) -> Any:
        """A pandas.DataFrame with a row for each game."""
        return _frame(self.rows("games"))

    def moves_frame(self) -> Any:
        """A pandas.DataFrame with a row for each move, and a column for each key of `info`."""
        return _frame(self.rows("moves"))


class Match(Result):
    """A match, counted from A's side."""

    run: int
    games: int
    wins: int
    draws: int
    losses: int
    score: float
    digest: str
    _plot_names = "run-*-score"

    def __repr__(self) -> str:
        if self._summary is None:
            self._summary = self._store.ask("runs", str(self.run)).strip()
        return self._summary or f"run {self.run}: {self['status']}, with no games"

    def _choice(self) -> dict[str, object]:
        return {"run": self.run}


class Gate(Result):
    """A gate's verdict. It is true only if it passed."""

    verdict: str
    checks: list[dict[str, Any]]
    _plot_names = "run-*-score"

    @property
    def passed(self) -> bool:
        return self.verdict == "pass"

    @property
    def match(self) -> Match:
        """The games that decided it."""
        return Match(self.checks[0]["match"], None, self._store)

    def __bool__(self) -> bool:
        return self.passed

    def _choice(self) -> dict[str, object]:
        return {"run": tuple(sorted({check["match"]["run"] for check in self.checks}))}


class Ratings(Result):
    """A suite of matches, with a table of ratings for each game."""

    suite: int
    tables: list[dict[str, Any]]
    _plot_names = "*-ratings"

    @property
    def players(self) -> dict[str, dict[str, Any]]:
        """Each player's row of the table by its name, the best first."""
        if len(self.tables) != 1:
            raise Error(f"there are {len(self.tables)} games, each with its players in `tables`")
        return {player["name"]: player for player in self.tables[0]["players"]}

    def frame(self) -> Any:
        """A pandas.DataFrame with a row for each player in each game."""
        return _frame({"game": table["game"], "name": player["name"], **player}
                      for table in self.tables for player in table["players"])

    def _choice(self) -> dict[str, object]:
        return {"suite": self.suite}


class Runs(list[Match]):
    """Stored matches, the oldest first."""

    def __repr__(self) -> str:
        return "\n".join(f"run {run.run}: {run.game}: {run.a} against {run.b}, {run.games:,} games"
                         for run in self) or "[]"

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return Runs(found) if isinstance(index, slice) else found

    def frame(self) -> Any:
        """A pandas.DataFrame with a row for each."""
        return _frame(self)


def read(output: bytes, store: Store) -> Any:
    """The result in what a command printed with --summary and --json; or None."""
    summary, _, last = output.decode(errors="replace").rstrip("\n").rpartition("\n")
    try:
        data = json.loads(last)
    except ValueError:
        return None
    kind = Gate if "checks" in data else Ratings if "tables" in data else \
        Match if "digest" in data else Result
    # A command that names a live function could be run by no shell.
    summary = re.sub(r"\n +\w+ with: arena .*connect:/dev/fd/.*", "", summary)
    return kind(data, summary.strip("\n"), store)
