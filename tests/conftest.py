import os

import pytest
from hypothesis import settings

from grader.sandbox.walls import survey

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def need():
    """Skips a test that this machine cannot run, except in CI, where everything must run."""

    def need(present, reason):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    return need


@pytest.fixture(scope="session")
def sandbox(need):
    obstacle = survey().obstacle
    need(not obstacle, obstacle)
