"""Nothing that one submission does reaches the next."""

from pathlib import Path

from tests.grader.support import exercise, mark
from tests.processes import eventually

SHOW = exercise(
    "@example\ndef it(student): student.f()", "def f(): pass", limits={"scratch_mb": 64}
)


def printed(judge, source, seed=1):
    return mark(judge, SHOW, source, seed, mode="run").checks[0].prints.strip()


def test_changed_libraries_files_and_globals_are_gone(judge):
    source = """
        import builtins, os, numpy as np
        def f():
            print(hasattr(np, "mark"), hasattr(builtins, "mark"), os.getenv("MARK"), os.listdir())
            np.mark = builtins.mark = os.environ["MARK"] = "x"
            open("mark", "w").close()
    """
    assert [printed(judge, source) for _ in range(3)] == ["False False None []"] * 3


def test_scratch_is_removed_however_deep_it_goes(judge):
    source = """
        import os
        def f():
            print(os.getcwd())
            for _ in range(1100):
                os.mkdir("deeper")
                os.close(os.open("unreadable", os.O_CREAT, 0))
                os.chdir("deeper")
    """
    scratch = Path(printed(judge, source))
    assert scratch.parent.exists()
    eventually(lambda: not scratch.exists())


def test_random_state_follows_the_jobs_seed_and_hides_it(judge):
    source = """
        import random, numpy as np
        def f():
            print(random.random(), np.random.rand(), np.random.get_state()[1][0])
    """
    seeds = (1234567, 1234567, 1234568)
    first, again, other = (printed(judge, source, seed).split() for seed in seeds)
    assert first == again
    assert first[0] != other[0]
    assert first[1] != other[1]
    assert "1234567" not in first
