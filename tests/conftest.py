import signal

import pytest
from harness import Arena

# Started with `&`, pytest would ignore Ctrl-C, and so would the programs that tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def arena(tmp_path):
    return Arena(tmp_path)
