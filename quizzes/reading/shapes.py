"""A tensor's shape, as it is typed or pasted."""

import re
from fractions import Fraction

from quizzes.reading.arithmetic import Arithmetic
from quizzes.reading.numbers import read_number
from quizzes.reading.typed import Unreadable, bare, stumble

EXPECTED = "Type a shape as whole numbers, like (2, 3, 5) or 2x3x5."
MAX_AXES = 16

_WRAPPER = re.compile(r"(?:(?:torch\.|tf\.)?(?:size|tensorshape|shape) ?)?([(\[{<])(.*)", re.I)
_CLOSING = {"(": ")", "[": "]", "{": "}", "<": ">"}
_AXIS_NAME = re.compile(r"[^\W\d]+ ?[=:] ?")
_TIMES = re.compile(r" ?(?:[x×*]|by|\\times) ?| ", re.IGNORECASE)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[, ]\d{3})+")
_CROSSED = re.compile(r"(?!1\D)\d+(?: ?[x×] ?\d+)+", re.IGNORECASE)


def read_shape(text: str, like: tuple[int, ...] = ()) -> tuple[int, ...]:
    """`like` is a shape of the kind asked for, which settles what 1,568 and 32*7*7 may mean."""
    whole = inner = bare(text, EXPECTED)
    while match := _WRAPPER.fullmatch(inner):
        if not inner.endswith(_CLOSING[match[1]]):
            if _CLOSING[match[1]] in inner:
                raise stumble(inner, inner.rindex(_CLOSING[match[1]]) + 1, EXPECTED)
            raise Unreadable(f"The “{match[1]}” is never closed. {EXPECTED}")
        inner = match[2][:-1].strip()
    inner = _AXIS_NAME.sub("", inner)
    if not inner:
        raise Unreadable(f"“{whole[:30]}” has no sizes in it. {EXPECTED}")
    if len(like) == 1 and _is_one_size(size := inner.removesuffix(","), like[0]):
        number = read_number(size, like=Fraction(1000))
        if number.denominator == 1 and number >= 0:
            return (int(number),)
    # Between commas a size may be worked out, as in (8, 32*7*7). Without any, * and x separate.
    if re.search("[,;]", inner):
        sizes = re.split("[,;]", inner.removesuffix(","))
    else:
        sizes = _TIMES.split(inner)
    if len(sizes) > MAX_AXES:
        raise Unreadable(f"That is more than {MAX_AXES} axes. {EXPECTED}")
    _refuse_grouped_digits(inner)
    return tuple(_read_size(size.strip(), axis) for axis, size in enumerate(sizes, 1))


def _is_one_size(text: str, like: int) -> bool:
    if _GROUPED.fullmatch(text):
        # Where 512 is asked for, (1,512) is that with a batch axis.
        return int(text[-3:]) != like
    if _CROSSED.fullmatch(text):
        sizes = _TIMES.split(text[:40])
        raise Unreadable(
            f"Is “{text[:40]}” one size or several? Write {'*'.join(sizes)} for one, "
            f"or ({', '.join(sizes)}) for several."
        )
    working, equals, _ = text.partition("=")
    return bool(equals or "*" in working) and not re.search("[,;]", working)


def _refuse_grouped_digits(text: str) -> None:
    """(64, 1,568) has two axes to its writer and three to Python."""
    grouped = re.search(r"(?<![\d,])[1-9]\d{0,2},\d{3}(?!,?\d)", text)
    if grouped and (", " in text or _TIMES.search(text.replace(" ", "")) or ",0" in grouped[0]):
        raise Unreadable(
            f"Is “{grouped[0]}” one size or several? Write {grouped[0].replace(',', '')} "
            f"or {grouped[0].replace(',', ', ')}."
        )


def _read_size(text: str, axis: int) -> int:
    if not text:
        raise Unreadable(f"Size number {axis} is missing. {EXPECTED}")
    trouble = Unreadable(f"Size number {axis}, “{text[:20]}”, is not a whole number. {EXPECTED}")
    if re.search(r"\d \d", text):
        raise Unreadable(f"A comma is missing in “{text[:20]}”. {EXPECTED}")
    reader = Arithmetic(text, EXPECTED, like=None)
    try:
        size = reader.sum()
    except Unreadable:
        raise trouble from None
    if reader.position < len(text) or size.denominator != 1 or size < 0:
        raise trouble
    return int(size)
