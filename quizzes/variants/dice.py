"""Seeded draws.

They are hashes, because `random` may change between Python releases and a stored seed must give
the same question for ever. Each variable has dice of its own, so an edit to one moves no other.
"""

import hashlib
from collections.abc import Callable
from typing import Any

from quizzes.variants.grids import check_size
from quizzes.variants.values import Grid, Number, as_number, as_whole


class Dice:
    def __init__(self, *labels: object) -> None:
        self._label = "/".join(map(str, labels))
        self._throws = 0

    def below(self, limit: int) -> int:
        self._throws += 1
        digest = hashlib.sha256(f"{self._label}/{self._throws}".encode()).digest()
        return int.from_bytes(digest) % limit

    def order(self, count: int) -> list[int]:
        return sorted(range(count), key=lambda _: self.below(1 << 64))

    def choose(self, *values: object) -> object:
        if len(values) < 2:
            raise ValueError("list two or more values, as in choose(3, 5, 7)")
        return values[self.below(len(values))]

    def between(self, low: Number, high: Number, step: Number = 1) -> Number:
        start, stop, stride = map(as_number, (low, high, step))
        if stride <= 0 or stop < start:
            raise ValueError(f"there is nothing from {low} to {high} in steps of {step}")
        if start.denominator != 1 and stop - start < stride:
            raise ValueError("give a step, as in between(0.1, 0.5, step=0.1)")
        value = start + stride * self.below((stop - start) // stride + 1)
        return int(value) if value.denominator == 1 else float(value)

    def random_grid(self, rows: int, columns: int, low: int, high: int) -> Grid:
        rows, columns = as_whole(rows, "rows"), as_whole(columns, "columns")
        check_size(rows, columns)
        return tuple(tuple(self.between(low, high) for _ in range(columns)) for _ in range(rows))

    def functions(self) -> dict[str, Callable[..., Any]]:
        return {"between": self.between, "choose": self.choose, "random_grid": self.random_grid}


DRAWS = frozenset(Dice().functions())
