"""Exact arithmetic as students write it, refused before it grows large."""

import math
import re
from collections.abc import Callable
from fractions import Fraction

from quizzes.reading.numerals import NUMERAL, read_numeral
from quizzes.reading.typed import Unreadable, stumble

MAX_BITS = 4096
MAX_NESTING = 30

_BRACKETS: dict[str, tuple[str, Callable[[Fraction], Fraction | int]]] = {
    "(": (")", Fraction),
    "[": ("]", Fraction),
    "{": ("}", Fraction),
    "⌊": ("⌋", math.floor),
    "⌈": ("⌉", math.ceil),
    "floor(": (")", math.floor),
    "ceil(": (")", math.ceil),
}
_OPENING = "|".join(map(re.escape, _BRACKETS))


class Arithmetic:
    """Reads one expression from the start of `text`; `position` says where it stopped."""

    def __init__(self, text: str, expected: str, like: Fraction | None) -> None:
        self.text = text
        self.position = 0
        # Whether the expression left any work to us, rather than just spelling a number.
        self.computed = False
        self._expected = expected
        self._like = like
        self._depth = 0

    def sum(self) -> Fraction:
        value = self._product()
        while sign := self._operator(r"[-+]"):
            value = _bounded(value + self._product() * (1 if sign == "+" else -1))
        return value

    def _product(self) -> Fraction:
        value = self._signed()
        while sign := self._operator(r"//|[*×/]|x(?![a-z])|times\b|\\times|\\cdot|(?=\( ?[-\d(])"):
            other = self._signed()
            if "/" not in sign:
                value = _bounded(value * other)
            elif other == 0:
                raise Unreadable("The answer divides by zero.")
            else:
                value = _bounded(value / other if sign == "/" else Fraction(value // other))
        return value

    def _signed(self) -> Fraction:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise Unreadable(f"The answer is nested more than {MAX_NESTING} deep.")
        if sign := self._take(r"[-+]"):
            value = self._signed() * (1 if sign == "+" else -1)
        else:
            value = self._atom()
            if self._operator(r"\^|\*\*"):
                value = _power(value, self._signed())
        self._depth -= 1
        return value

    def _atom(self) -> Fraction:
        if numeral := self._take(NUMERAL.pattern):
            return read_numeral(numeral, self._like)
        if opening := self._take(_OPENING):
            closing, function = _BRACKETS[opening]
            self.computed |= function is not Fraction
            value = self.sum()
            if self._take(re.escape(closing)):
                return Fraction(function(value))
        raise stumble(self.text, self.position, self._expected)

    def _operator(self, pattern: str) -> str | None:
        sign = self._take(pattern)
        if sign is None:
            return None
        self.computed = True
        return sign or "*"  # a bracket straight after a factor, as in 32(9 + 1)

    def _take(self, pattern: str) -> str | None:
        match = re.compile(f" ?({pattern})", re.I | re.A).match(self.text, self.position)
        if not match:
            return None
        self.position = match.end()
        return match[1].lower()


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _bounded(value: Fraction) -> Fraction:
    if _bits(value) > MAX_BITS:
        raise Unreadable("That number is too large to be an answer.")
    return value


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator != 1:
        raise Unreadable("Only whole powers can be read. Work out the value and type that.")
    if base == 0 and exponent < 0:
        raise Unreadable("The answer divides by zero.")
    if max(_bits(base) - 1, 1) * abs(exponent) > MAX_BITS:
        raise Unreadable("That power is too large to be an answer.")
    return _bounded(base ** int(exponent))
