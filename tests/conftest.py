import pytest
from harness import Arena


@pytest.fixture
def arena(tmp_path):
    return Arena(tmp_path)
