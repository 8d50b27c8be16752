"""The package's exceptions."""


class Error(Exception):
    """arena could not finish. The message is its own."""

    __module__ = "arena"


class InputError(Error, ValueError):
    """Something wrong was asked for, such as an unknown flag or an illegal move."""

    __module__ = "arena"


class Unavailable(Exception):
    """A player raises this to be asked again later, as when a service that it needs is down."""

    __module__ = "arena"
