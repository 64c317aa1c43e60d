"""The checks and examples that a tests.py declares."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

Function = Callable[..., Any]
Cases = int | Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class Check:
    function: Function
    name: str
    points: float
    hint: str
    # Keyword arguments for each run of the function.
    cases: Sequence[Mapping[str, Any]]
    is_example: bool
    private: bool

    @property
    def line(self) -> int:
        return self.function.__code__.co_firstlineno

    def call(self, case: int, **offered: object) -> Any:
        """As with pytest's fixtures, the function names the ones that it wants."""
        code = self.function.__code__
        wanted = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        arguments = {name: offered[name] for name in wanted if name in offered}
        return self.function(**arguments, **self.cases[case])


def check(
    function: Function | None = None,
    *,
    points: float = 1,
    hint: str = "",
    name: str = "",
    cases: Cases = 1,
    private: bool = False,
) -> Any:
    """A hidden check. It earns its points if every case passes, or the least share one returns.

    `cases` is a count, or keyword arguments for each. Say `private` if some input is fixed and
    secret; a check that draws nothing from `rng` is private already.
    """
    if not 0 <= points < math.inf:
        raise ValueError(f"points must be 0 or more, not {points!r}")

    def declare(function: Function) -> Check:
        return Check(function, _title(function, name), points, hint, _listed(cases), False, private)

    return declare(function) if function else declare


def example(function: Function | None = None, *, hint: str = "", name: str = "") -> Any:
    """A visible example: Run shows its inputs, outputs and prints, and it earns nothing."""

    def declare(function: Function) -> Check:
        return Check(function, _title(function, name), 0, hint, [{}], True, False)

    return declare(function) if function else declare


def collect(tests: ModuleType) -> list[Check]:
    return [found for found in vars(tests).values() if isinstance(found, Check)]


def _title(function: Function, name: str) -> str:
    return name or function.__name__.removeprefix("test_").replace("_", " ").capitalize()


def _listed(cases: Cases) -> Sequence[Mapping[str, Any]]:
    listed = [{}] * cases if isinstance(cases, int) else list(cases)
    if not listed:
        raise ValueError("a check needs at least one case")
    if not all(isinstance(case, Mapping) for case in listed):
        raise ValueError('each case is a dict of keyword arguments, such as {"stride": 2}')
    return listed
