"""match, gate, rate and the stored runs. Each turns its arguments into a command of the program."""

from __future__ import annotations

import json
import re
from typing import Any, Callable, Iterable, Mapping, TypeVar, Union

from ._errors import Error, InputError
from ._live import Awaiter, Server, awaiter, is_own_game
from ._program import Command, flags, settings
from ._results import Gate, Match, Ratings, Runs, Store, read

#: A spec; a function; or a dict of the keys of a suite's [player NAME], whose "spec" is either.
Player = Union[str, Callable[..., object], Mapping[str, Any]]
#: A list of those, or a dict of them by their names.
Players = Iterable[Any]
T = TypeVar("T")


def _name_of(function: Any) -> str:
    name = getattr(getattr(function, "func", function), "__name__", type(function).__name__)
    return str(name).strip("<>")


def _patience(players: list[Any], given: Mapping[str, Any]) -> dict[str, str]:
    """The limit on a reply is there for programs that hang. A function cannot be stopped by it, and
    may well take long over a batch or sit in a debugger. So it is lifted unless a program plays."""
    specs = [_keys_of(player)["spec"] for player in players]
    if given.get("move_time") is None and any(map(callable, specs)) and all(
            callable(spec) or re.fullmatch(r"[\w-]+(:[\w-]+=\S*)?", spec) for spec in specs):
        return {"move_time": "1h", "start_time": given.get("start_time") or "30s"}
    return {}


def _keys_of(player: Player) -> dict[str, Any]:
    keys = dict(player) if isinstance(player, Mapping) else {"spec": player}
    spec = keys.get("spec")
    if isinstance(spec, type) or not (isinstance(spec, str) or callable(spec)):
        raise InputError(f"a player is a spec such as 'greedy', or a function, and not {spec!r}")
    return keys


def _game_spec(server: Server, game: object) -> str:
    if isinstance(game, (list, tuple)) and all(isinstance(each, str) for each in game):
        game = ", ".join(game)
    elif type(game).__module__ == "arena":  # a Game
        game = str(game)
    elif not isinstance(game, (str, type)) and not hasattr(game, "start"):
        raise InputError(f"a game is a spec such as 'connect-four', or a class, and not {game!r}")
    return server.add_game(game)


def _play(server: Server, words: list[str], game: object, given: dict[str, Any],
          stdin: str = "") -> Any:
    store = Store(given.get("db"), game if _is_live(server) else "")
    command = Command(server)
    try:
        command.run([*words, *flags({**given, "json": True, "summary": True})], stdin)
    except KeyboardInterrupt as interruption:
        vars(interruption)["result"] = read(command.output, store)
        raise
    result = read(command.output, store)
    if result is None:
        raise Error(f"arena gave no result: {command.output.decode(errors='replace')}")
    return result


def _is_live(server: Server) -> bool:
    return bool(server.environment)


def _play_two(verb: str, game: object, players: dict[str, Player], given: dict[str, Any]) -> Any:
    seated = {role: _keys_of(player) for role, player in players.items()}
    names = [_name_of(keys["spec"]) for keys in seated.values() if callable(keys["spec"])]
    with Server() as server:
        given = {"game": _game_spec(server, game), **given,
                 **_patience(list(players.values()), given)}
        for role, keys in seated.items():
            spec = keys.pop("spec")
            given.update((f"{role}_{key}", value) for key, value in keys.items())
            if callable(spec):
                usual = _name_of(spec) + (f"-{role}" if len(set(names)) < len(names) else "")
                name = given[f"{role}_name"] = str(given.get(f"{role}_name") or usual)
                spec = server.add_player(spec, name)
            given[role] = spec
        return _play(server, [verb], game, given)


def match(game: object, a: Player, b: Player, **flags: Any) -> Match:
    """Plays A against B, and stores the games. The keywords are the flags of `arena match`."""
    result: Match = _play_two("match", game, {"a": a, "b": b}, flags)
    return result


def gate(game: object, new: Player, old: Player, **flags: Any) -> Gate:
    """Plays until it is clear whether `new` is weaker than `old`, or with better=True whether it
    is clearly better. The keywords are the flags of `arena gate`."""
    result: Gate = _play_two("gate", game, {"new": new, "old": old}, flags)
    return result


def _entry(key: str, value: str | bool) -> str:
    """A line of a suite file."""
    if isinstance(value, bool):
        return f"{key} = {'on' if value else 'off'}"
    quote = next((mark for mark in "\"'" if mark not in value), "")
    if re.search(r"[\r\n]", key + value) or not quote and re.search(r"\s[;#]", value):
        raise InputError(f"{key}: a suite cannot hold the text {value!r}")
    return f"{key} = {quote}{value}{quote}"


def _item(key: str, value: str) -> str:
    """A line that adds one item to a list. With the comma, its quotes keep it whole."""
    return _entry(key, value) + ","


def _named(players: Players) -> list[tuple[object, Player]]:
    """Each with its name, or None."""
    if isinstance(players, Mapping):
        return list(players.items())
    alone = isinstance(players, str) or callable(players)
    return [(None, player) for player in ([players] if alone else players)]


def _enter(server: Server, key: str, players: list[tuple[object, Player]],
           sections: list[str]) -> list[str]:
    """The entries that list these players. Their definitions are added to `sections`."""
    entries = []
    for number, (name, player) in enumerate(players, 1):
        keys = _keys_of(player)
        spec, name = keys["spec"], keys.pop("name", name)
        if name is None and len(keys) == 1 and isinstance(spec, str):
            entries.append(_item(key, spec))
            continue
        if name is None:
            usual = _name_of(spec) if callable(spec) else spec
            name = f"{usual}-{number}" if f'[player "{usual}"]' in sections else usual
        name = str(name)
        if not re.fullmatch(r"""[^\s\]"'](?:[^\]"\r\n]*[^\s\]"])?""", name):
            raise InputError(f"{name!r} cannot be a player's name in a suite")
        if callable(spec):
            keys["spec"] = server.add_player(spec, name)
        sections += [f'[player "{name}"]', *(_entry(*each) for each in settings(keys))]
        entries.append(_item(key, name))
    return entries


def rate(game: object, players: Players, *, opponents: Players | None = None,
         rounds: int | None = None, same_openings: bool | None = None, **flags: Any) -> Ratings:
    """Plays a round robin, and rates the players. With `opponents` it is a gauntlet, and with
    `rounds` a Swiss tournament. The other keywords are the flags of `arena run`."""
    kind = "gauntlet" if opponents is not None else "swiss" if rounds else "round-robin"
    entrants, others = _named(players), _named([] if opponents is None else opponents)
    flags.update(_patience([player for _, player in entrants + others], flags))
    with Server() as server:
        spec = _game_spec(server, game)
        definitions: list[str] = []
        section = [f"[{kind}]", *(_entry(*each) for each in settings(
            {"rounds": rounds, "same_openings": same_openings}))]
        section += [(_item if is_own_game(each) else _entry)("game", each)
                    for each in (game if isinstance(game, (list, tuple)) else [spec])]
        section += _enter(server, "players", entrants, definitions)
        section += _enter(server, "opponents", others, definitions)
        try:
            result: Ratings = _play(server, ["run", "-"], game, flags,
                                    "\n".join(definitions + section))
        except InputError as error:  # the caller has seen no file, to look up a line in
            error.args = (re.sub(r"^/dev/stdin(:\d+)?: ", "", str(error)),)
            raise
    return result


def runs(**flags: Any) -> Runs:
    """The stored matches, the oldest first. The keywords are the flags of `arena runs`."""
    store = Store(flags.pop("db", None))
    return Runs(Match(data, None, store)
                for data in json.loads(store.ask("runs", json=True, **flags)))


def load(run: int, db: object = None) -> Match:
    """The stored match that has this number."""
    store = Store(db)
    stored = store.ask("runs", str(run), json=True)
    if not stored:
        raise Error(f"run {run} has no games")
    return Match(json.loads(stored), None, store)


async def _await(command: Callable[[], T]) -> T:
    import asyncio
    waiting = Awaiter(asyncio.get_running_loop())

    def run() -> T:
        awaiter.set(waiting)
        try:
            return command()
        except KeyboardInterrupt as interruption:  # it would end the caller's loop
            raise asyncio.CancelledError from interruption

    task = asyncio.ensure_future(asyncio.to_thread(run))
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        waiting.cancelled = True
        await asyncio.gather(task, return_exceptions=True)
        raise


async def match_async(game: object, a: Player, b: Player, **flags: Any) -> Match:
    """`match`, with async players in the caller's own event loop, which goes on meanwhile."""
    return await _await(lambda: match(game, a, b, **flags))


async def gate_async(game: object, new: Player, old: Player, **flags: Any) -> Gate:
    """`gate`, likewise."""
    return await _await(lambda: gate(game, new, old, **flags))


async def rate_async(game: object, players: Players, **flags: Any) -> Ratings:
    """`rate`, likewise."""
    return await _await(lambda: rate(game, players, **flags))
