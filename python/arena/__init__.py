"""arena from Python: plays functions against each other, and says which is stronger.

    result = arena.match("connect-four", choose, "mcts:sims=100", n=1000, seed=1)

The manual's page python.md describes it all. A name is imported when it is first used, because
arena starts a script that calls serve_bot many times, and that needs little of the package.
"""

import sys

if sys.version_info < (3, 9):
    sys.exit(f"arena's module needs Python 3.9 or later, and this is {sys.version.split()[0]}.")

# What `import *` gives is kept to the names that a script for arena to run needs.
__all__ = ["Move", "serve_bot", "serve_game"]

TYPE_CHECKING = False  # as in typing, which is slow to import
if TYPE_CHECKING:
    from ._bot import serve_bot
    from ._commands import (  # noqa: F401
        gate as gate, gate_async as gate_async, load as load, match as match,
        match_async as match_async, rate as rate, rate_async as rate_async, runs as runs)
    from ._errors import (  # noqa: F401
        Error as Error, InputError as InputError, Unavailable as Unavailable)
    from ._game import serve_game
    from ._many import batched as batched  # noqa: F401
    from ._results import Gate as Gate, Match as Match, Ratings as Ratings  # noqa: F401
    from ._rules import Game as Game, Position as Position  # noqa: F401
    from ._turn import Move, Reply as Reply, Turn as Turn  # noqa: F401
else:
    _HOMES = {name: module for module, names in {
        "_bot": "serve_bot",
        "_commands": "gate gate_async load match match_async rate rate_async runs",
        "_errors": "Error InputError Unavailable",
        "_game": "serve_game",
        "_many": "batched",
        "_results": "Gate Match Ratings",
        "_rules": "Game Position",
        "_turn": "Move Reply Turn",
    }.items() for name in names.split()}

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'arena' has no attribute {name!r}")
        try:
            module = __import__(_HOMES[name], globals(), level=1, fromlist=[name])
        except ModuleNotFoundError as error:
            if error.name != "arena._rules":
                raise
            raise ImportError(f"arena.{name} needs the package's C extension, which has not been "
                              "built: run `make python`, or install with pip") from None
        globals()[name] = getattr(module, name)
        return globals()[name]

    def __dir__() -> list[str]:
        from importlib.util import find_spec
        return [*globals(), *(name for name, home in _HOMES.items() if find_spec(f"arena.{home}"))]
