"""Find a small input on which a submission fails in the same way."""

import contextlib
import dataclasses
from collections.abc import Callable

from grader.cells.checker.trial import Case, Trial

# Bounded by count, not by time, so that a busy host gives the same report as an idle one.
MAX_TRIALS = 24


def shrink(failed: Trial, attempt: Callable[[Case], Trial]) -> Trial:
    """Lower each size that the check drew, and make its numbers whole, while it still fails."""
    search = _Search(failed, attempt)
    with contextlib.suppress(_GiveUp):
        search.lower_all_at_once()
        search.lower_each()
    return search.best


class _GiveUp(Exception):
    pass


class _Search:
    def __init__(self, failed: Trial, attempt: Callable[[Case], Trial]) -> None:
        self.best = failed
        self._attempt = attempt
        self._tried: set[tuple[int, ...]] = set()

    def lower_all_at_once(self) -> None:
        """Most mistakes show at the smallest sizes or one above, which saves many trials."""
        choices = self.best.rng.choices
        for extra in (0, 1, max((choice.value for choice in choices), default=0)):
            if self._improves([min(c.smallest + extra, c.value) for c in choices], plain=True):
                return

    def lower_each(self) -> None:
        position = 0
        while position < len(choices := self.best.rng.choices):
            sizes, choice = [choice.value for choice in choices], choices[position]
            for sizes[position] in range(choice.smallest, choice.value)[:3]:
                if self._improves(sizes, self.best.case.plain):
                    break
            position += 1

    def _improves(self, sizes: list[int], plain: bool) -> bool:
        if (plain, *sizes) in self._tried:
            return False
        self._tried.add((plain, *sizes))
        trial = self._attempt(dataclasses.replace(self.best.case, forced=tuple(sizes), plain=plain))
        if same := trial.manner == self.best.manner:
            self.best = trial
        if trial.lost or len(self._tried) >= MAX_TRIALS:
            raise _GiveUp
        return same
