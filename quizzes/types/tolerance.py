"""How near a number must be."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator

from quizzes.variants.source import Fault, Formula
from quizzes.variants.values import show


def _check(text: str) -> str:
    if not re.fullmatch(r"(?:\d{1,30}(?:\.\d{1,30})?|\.\d{1,30})(?:[eE]-?\d\d?)? ?%?", text, re.A):
        raise ValueError("give a distance like 0.01, or a share of the answer like 1%")
    return text


Tolerance = Annotated[str, AfterValidator(_check)]


@lru_cache(maxsize=256)
def _amount(tolerance: str) -> Fraction:
    return Fraction(tolerance.rstrip("% "))


def describe_tolerance(tolerance: str) -> str:
    return f"You may be off by {tolerance}." if _amount(tolerance) else ""


def is_near(given: Fraction, key: Fraction, tolerance: str) -> bool:
    allowed = _amount(tolerance)
    if tolerance.endswith("%"):
        allowed *= abs(key) / 100
    return abs(given - key) <= allowed


def is_typable(key: Fraction) -> bool:
    return key.denominator == 1 or len(show(key).replace(".", "").lstrip("-0")) <= 10


def check_typable(key: Fraction, tolerance: str, formula: Formula) -> None:
    """Without this, a key of 1/3 would mark 0.333 wrong and every other answer too."""
    if not is_typable(key) and not _amount(tolerance):
        raise Fault(formula.line, f"nobody can type {show(key)}… exactly; give a `tolerance`")
