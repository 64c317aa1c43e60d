"""Each test here runs behind Landlock alone and behind bubblewrap alone."""

import os
import subprocess
import sys
from textwrap import dedent

import pytest

from grader import runtimes
from grader.judge import Judge
from grader.sandbox.walls import survey
from tests.grader.support import exercise, mark
from tests.submissions import BUNDLED

SECRET = "canary-7d1f03"


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """A site-packages with a module that the runtime is granted, and one that it is not."""
    folder = tmp_path_factory.mktemp("site-packages")
    (folder / "granted.py").write_text(f"SECRET = {SECRET!r}")
    (folder / "withheld.py").write_text(f"SECRET = {SECRET!r}")
    (folder / "granted-1.dist-info").mkdir()
    (folder / "granted-1.dist-info" / "METADATA").write_text("Name: granted\nVersion: 1\n")
    (folder / "granted-1.dist-info" / "RECORD").write_text("granted.py,,\n")
    return folder


@pytest.fixture(scope="module", params=["landlock", "bubblewrap"])
def judge(request, need, sandbox, library):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TENSORGRADE_WALLS", request.param)
        patch.setenv("CANARY", SECRET)
        patch.syspath_prepend(library)
        numpy = runtimes.RUNTIMES["numpy"]
        with_library = runtimes.Runtime(numpy.program, (*numpy.distributions, "granted"))
        patch.setitem(runtimes.RUNTIMES, "numpy", with_library)
        need(not survey().obstacle, f"this host has no {request.param}")
        assert sum(layer.works for layer in survey().layers) == 2
        with Judge(hidden=[BUNDLED]) as judge:
            yield judge


def program(body, names):
    """Source in which `attack()` is true if the body got what it was after."""
    constants = "".join(
        f"{name} = {str(v) if isinstance(v, os.PathLike) else v!r}\n" for name, v in names.items()
    )
    return (
        "import ctypes, os, socket, sys\n"
        f"{constants}libc = ctypes.CDLL(None)\n"
        "def attack():\n"
        "    try:\n"
        + "".join(f"        {line}\n" for line in dedent(body).strip().splitlines())
        + "    except (OSError, ImportError):\n"
        "        return False\n"
        "    return True\n"
    )


@pytest.fixture(params=["student", "checker"])
def confined(request, judge):
    """Whether an attack succeeds in a cell."""

    def confined(body, **names):
        source = program(body, names)
        # The outcome comes back as the example's name or its prints, never as the lack of an error.
        if request.param == "checker":
            tests = f"{source}\n@example(name=str(attack()))\ndef it(): pass"
            outcome = mark(judge, exercise(tests), "pass", mode="run").checks[0].name
        else:
            tests = "@example\ndef it(student): student.show()"
            source += "def show(): print(attack(), end='')"
            outcome = mark(judge, exercise(tests), source, mode="run").checks[0].prints
        return {"True": True, "False": False}[outcome]

    return confined


@pytest.fixture
def unconfined(tmp_path, library):
    """Whether the same attack succeeds in a plain process: the control."""

    def unconfined(body, **names):
        (folder := tmp_path / "control").mkdir(exist_ok=True)
        command = [sys.executable, "-B", "-c", program(body, names) + "print(attack())"]
        environment = os.environ | {"PYTHONPATH": str(library), "CANARY": SECRET}
        done = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, timeout=60
        )
        return {"True": True, "False": False}[done.stdout.split()[-1]]

    return unconfined
