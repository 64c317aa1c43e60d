"""Look for faults in the tests that no single submission would reveal."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.cells.checker.authored import Authored, AuthorFault
from grader.cells.checker.compare import as_numbers
from grader.cells.checker.trial import Trial, cases_of

# Fewer distinct numbers than this, as in zeros or an edge kernel, are no secret worth keeping.
_SECRET_NUMBERS = 6


def audit(authored: Authored, seed: bytes) -> None:
    """A failing check's inputs are shown, so one that mixes in fixed ones must say `private`."""
    if not any(check.is_example for check in authored.checks):
        raise AuthorFault("tests.py:1: there is no `@example`, so Run would show students nothing")
    for check in authored.checks:
        if check.is_example or check.private:
            continue
        for pair in zip(cases_of(check, seed), cases_of(check, seed + b"'"), strict=True):
            one, other = map(authored.vouch_for, pair)
            if one.rng.used and _inputs(one) & _inputs(other):
                raise AuthorFault.at(
                    check,
                    f"“{check.name}” passes the same array on every seed, and students who fail it "
                    "would see that array. Draw it from `rng`, or say `@check(private=True)`",
                )


def _inputs(trial: Trial) -> set[bytes]:
    arguments = [[*call.args, *call.kwargs.values()] for call in trial.calls]
    return set(_arrays([argument for group in arguments for argument in group]))


def _arrays(values: Any) -> Iterator[bytes]:
    for value in values:
        if (array := as_numbers(value)) is not None:
            if len(np.unique(array)) >= _SECRET_NUMBERS:
                yield array.tobytes()
        elif isinstance(value, list | tuple | dict):
            yield from _arrays(value.values() if isinstance(value, dict) else value)
