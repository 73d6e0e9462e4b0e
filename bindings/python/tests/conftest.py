from pathlib import Path

import ooze
import pytest


@pytest.fixture
def checkout():
    return Path(__file__).parents[3]


@pytest.fixture
def world():
    with ooze.World(cell_size=0.08) as made:
        yield made
