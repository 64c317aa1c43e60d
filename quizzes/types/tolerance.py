"""How near a number must be."""

import re
from fractions import Fraction
from typing import Annotated

from pydantic import AfterValidator

from quizzes.variants.source import Fault, Formula
from quizzes.variants.values import show


def _check(text: str) -> str:
    if not re.fullmatch(r"(?:\d{1,30}(?:\.\d{1,30})?|\.\d{1,30})(?:[eE]-?\d\d?)? ?%?", text, re.A):
        raise ValueError("give a distance like 0.01, or a share of the answer like 1%")
    return text


Tolerance = Annotated[str, AfterValidator(_check)]


def is_near(given: Fraction, key: Fraction, tolerance: str) -> bool:
    allowed = Fraction(tolerance.rstrip("% "))
    if tolerance.endswith("%"):
        allowed *= abs(key) / 100
    return abs(given - key) <= allowed


def check_typable(key: Fraction, tolerance: str, formula: Formula) -> None:
    """Without this, a key of 1/3 would mark 0.333 wrong and every other answer too."""
    digits = show(key).replace(".", "").lstrip("-0")
    if key.denominator != 1 and len(digits) > 10 and not Fraction(tolerance.rstrip("% ")):
        raise Fault(formula.line, f"nobody can type {show(key)}… exactly; give a `tolerance`")
