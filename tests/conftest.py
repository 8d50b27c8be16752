import signal

import pytest
from harness import PROGRAM, Arena

# Started with `&`, pytest would ignore Ctrl-C, and so would the programs that tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def arena(tmp_path):
    return Arena(tmp_path)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """`arena` for a test of the Python package, which is given the same program and folder."""
    program = Arena(tmp_path)
    program.env.update(ARENA_PROGRAM=PROGRAM, no_proxy="*")
    for name, value in program.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    return program
