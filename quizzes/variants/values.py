"""What an author's formula can hold, how large it may grow, and how it is written out."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

MAX_BITS = 2048
MAX_CELLS = 1024

Number: TypeAlias = int | float
Shape: TypeAlias = tuple[int, ...]
Grid: TypeAlias = tuple[tuple[Number, ...], ...]


def weigh(value: object, depth: int = 0) -> int:
    """The number of cells in a value. Raises ValueError past the limits."""
    if isinstance(value, tuple):
        if depth == 3:
            raise ValueError("lists may be nested 3 deep at most")
        if (cells := sum(weigh(item, depth + 1) for item in value) or 1) > MAX_CELLS:
            raise ValueError(f"a list or grid may have at most {MAX_CELLS} cells")
        return cells
    if isinstance(value, int) and value.bit_length() > MAX_BITS:
        raise ValueError("the number is too large")
    if isinstance(value, complex) or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError("the result is not a finite real number")
    return 1


def as_number(value: object) -> Fraction:
    """A float keeps 14 digits, so that 0.1 + 0.2 is the 0.3 that a student types."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError(f"expected a number, but this gives {show(value)}")
    return Fraction(value) if isinstance(value, int) else Fraction(f"{value:.14g}")


def as_whole(value: object, name: str, least: int = 1) -> int:
    number = as_number(value)
    if number.denominator != 1 or number < least:
        raise ValueError(f"{name} must be a whole number from {least} up, not {show(value)}")
    return int(number)


def as_pair(value: object, name: str, least: int = 1) -> tuple[int, int]:
    """Height and width, from one number for both or from a pair."""
    height, width = value if isinstance(value, tuple) and len(value) == 2 else (value, value)
    return as_whole(height, name, least), as_whole(width, name, least)


def as_shape(value: object) -> Shape:
    if not isinstance(value, tuple) or not value:
        raise ValueError(f"expected a shape like (3, 32, 32) or (10,), not {show(value)}")
    return tuple(as_whole(size, "each size of a shape") for size in value)


def as_grid(value: Any) -> Grid:
    """A flat list is a grid of one row."""
    if not isinstance(value, tuple) or not value:
        raise ValueError(f"expected a grid like [[1, 2], [3, 4]], not {show(value)}")
    rows = value if isinstance(value[0], tuple) else (value,)
    if not all(isinstance(row, tuple) and row and len(row) == len(rows[0]) for row in rows):
        raise ValueError("the rows of a grid must be equally long")
    if not all(isinstance(cell, int | float) for row in rows for cell in row):
        raise ValueError("a grid holds rows of numbers")
    return rows


def show(value: object) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(show, value))}{',' if len(value) == 1 else ''})"
    if isinstance(value, float):
        value = as_number(value)
    if isinstance(value, Fraction):
        if value.denominator == 1:
            return str(value.numerator)
        return f"{Decimal(f'{Decimal(value.numerator) / value.denominator:.14g}').normalize():f}"
    return str(value)
