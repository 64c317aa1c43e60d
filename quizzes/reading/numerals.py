"""One numeral, with whichever separators its writer learnt at school."""

import re
from fractions import Fraction

from quizzes.reading.typed import Unreadable

MAX_EXPONENT = 1000

NUMERAL = re.compile(
    r"(?:[1-9]\d{0,2}(?:[ '_]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*(?:\.(?!\d))?|[.,]\d+)"
    r"(?:[eE][-+]?\d+)?",
    re.ASCII,
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{3})(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}")


def read_numeral(text: str, like: Fraction | None) -> Fraction:
    """`like` is a number of the kind asked for, which settles what 4,640 and 4.640 may mean."""
    digits, _, exponent = re.sub("[ '_]", "", text).lower().partition("e")
    if abs(int(exponent or 0)) > MAX_EXPONENT:
        raise Unreadable(f"“{text[:20]}” is too large or too small to be an answer.")
    whole, fraction = _split(digits, None if exponent else like)
    value = Fraction(int(whole + fraction), 10 ** len(fraction))
    return value * Fraction(10) ** int(exponent or 0)


def _split(digits: str, like: Fraction | None) -> tuple[str, str]:
    *groups, last = re.split("[.,]", digits)
    whole = "".join(groups)
    if not groups:
        return last, ""
    if _GROUPED.fullmatch(digits):
        counting = like is not None and like.denominator == 1
        if len(groups) > 1 or ("," in digits and counting):
            return whole + last, ""
        if "," in digits or (counting and like and abs(like) >= 1000):
            decimal = f"{whole}.{last}".rstrip("0")
            decimal += "0" if decimal == digits else ""
            raise Unreadable(
                f"“{digits}” could mean two things. Write {whole}{last} for the large number, "
                f"or {decimal.rstrip('.')} for the small one."
            )
    head, mark = digits[: -len(last) - 1], digits[-len(last) - 1]
    if len(groups) == 1 or (_GROUPED.fullmatch(head) and mark not in head):
        return whole, last
    raise Unreadable(f"“{digits[:20]}” has separators in odd places. Write one number, like 4640.")
