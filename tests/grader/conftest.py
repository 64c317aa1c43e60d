import pytest

from grader.judge import Judge
from tests.submissions import BUNDLED


@pytest.fixture(scope="package")
def judge(sandbox):
    with Judge(hidden=[BUNDLED]) as judge:
        yield judge
