"""A whole number. With a decimal, nothing says how near a student must come."""

import re
from contextlib import suppress
from fractions import Fraction

from quizzes.importers.keys.wording import HEDGE, clause_before, concludes
from quizzes.reading.numbers import read_number
from quizzes.reading.typed import Unreadable

_WHAT = r"\b(?:what is|what's|give|state|compute|calculate|find)"
_COUNTED = re.compile(
    rf"(?:\bhow many|{_WHAT} the (?:total )?number of)"
    r" ((?:[a-z-]+ ?){1,4})"
)
_MEASURED = re.compile(
    r"\bhow (?:wide|tall|long|large|big) (?:is|are|will)\b"
    rf"|{_WHAT} (?:the|its) (?:(?!of )[\w'-]+ ){{0,3}}?"
    r"(size|width|height|length|count|value|stride|padding|sum|response|receptive field)\b"
)
_VERBS = re.compile(
    r" (?:do|does|did|is|are|was|were|will|would|can|must|has|have|belong|in|of|for|per|that|at"
    r"|to|from|with|remain|fit|come|go)\b.*"
)
_OPEN_REQUEST = re.compile(r"\b(?:roughly|approximately|about|estimate|each of|or)\b")

_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_WHOLE = re.compile(r"-?(?:[1-9]\d{0,2}(?:,\d{3}){1,4}|[1-9]\d{0,14}|0)")
_TERM = r"[(⌊]*-?\d+(?:[.,]\d+)*[)⌋]*"
# A number, or arithmetic with any number of equals signs.
_RUN = re.compile(rf"(?<![\w.]){_TERM}(?:(?: ?[-×*+/^=] ?|(?=\()){_TERM})*")
_LEAD = re.compile(
    r"(?:^|(?:answer|total|result):|\b(?:is|are|be|ha(?:s|ve)|(?:contain|produce|give|need|use|output|yield|hold|learn"
    r"|leave|get|make|equal)s?|so|total of|therefore|exactly|still)) ?\Z"
)
_ASIDE = re.compile(r"\b(?:because|since|as|while|each|every|per|single|alone|which|only|1)\b")
_THINGS = re.compile(r"\b(kernel|filter|bias|input|padd|stride|window|image|row|column|slice)")


def stated_number(question: str, request: str, answer: str) -> int | None:
    if not (asked := _asked(request)):
        return None
    subject, units = asked
    # "…, one feature map for each filter" describes the count and is no second one.
    answer = re.sub(
        r"[,:] one (?:[a-z]+ ){0,3}(?:for each|for every|per) [a-z ]+\.?\Z", ".", answer
    )
    answer, question = _with_digits(answer), _with_digits(question)
    if re.search(r"\b\d+(?!d\b)[a-z]|\b(?:twen|thir|for|fif|six|seven|eigh|nine)ty\b", answer):
        return None
    runs = list(_RUN.finditer(answer))
    stated = [run for run in runs if _value(run[0]) is not None and _ending(answer, run, units)]
    if not stated:
        return None
    run = stated[0] if stated[0].start() == 0 else stated[-1]
    value, end = _value(run[0]), _ending(answer, run, units)
    assert value is not None
    if run.start() == 0 and "=" not in run[0]:
        return value if _opening_holds(value, runs[1:], question, answer[end:]) else None
    clause = clause_before(answer, run.start())
    is_plain = (
        concludes(question, answer, run.start(), end)
        and _LEAD.search(clause)
        and not _ASIDE.search(clause)
        and set(_THINGS.findall(clause)) <= set(_THINGS.findall(request[request.find(subject) :]))
        and not _echoes(run, question, answer)
        and all(_is_working(other, run, question, answer) for other in runs if other is not run)
    )
    return value if is_plain else None


def _asked(request: str) -> tuple[str, list[str]] | None:
    """The words that ask for a number, and the words that may follow it in the answer."""
    match = _COUNTED.search(request) or _MEASURED.search(request)
    if not match or _OPEN_REQUEST.search(request):
        return None
    if re.match(
        r"(?:[a-z]+ ){0,2}and\b|.*\band (?:the|its|in|of|after)\b", request[match.end(0) :].lstrip()
    ):
        return None
    if match.re is _MEASURED:
        return match[0], ["pixels wide", "pixels"]
    words = _VERBS.sub("", f" {match[1]}").split()
    if not words or "and" in words:
        return None
    return match[0], [" ".join(words), words[-1], words[-1].removesuffix("s")]


def _with_digits(text: str) -> str:
    return re.sub(rf"\b(?:{'|'.join(_WORDS)})\b(?!-)", lambda m: str(_WORDS.index(m[0])), text)


def _value(run: str) -> int | None:
    """The whole number that ends it, unless its own arithmetic comes to something else."""
    *steps, result = (side.strip() for side in run.split("="))
    if not _WHOLE.fullmatch(result):
        return None
    value = int(result.replace(",", ""))
    for step in steps:
        with suppress(Unreadable):
            if read_number(step, Fraction(value), arithmetic=True, unit="") != value:
                return None
    return value


def _ending(answer: str, run: re.Match[str], units: list[str]) -> int:
    """Where the number ends, with its unit, or 0 if other words run on from it."""
    unit = "|".join(map(re.escape, units))
    ending = re.compile(
        rf"(?: (?:{unit}))?(?: in (?:all|total)| altogether)?(?=[.,;:](?!\d)|\n\n|\Z| because )"
    )
    match = ending.match(answer, run.end())
    return match.end() if match else 0


def _opening_holds(value: int, others: list[re.Match[str]], question: str, after: str) -> bool:
    """An answer that opens with its number may go on to explain it, but not to give another."""
    is_list = re.match(r"[^.]*\band \d", after) or (value == 1 and re.match(r"\.\s+\w", after))
    results = {_value(run[0]) for run in others if "=" in run[0]}
    strangers = {_value(run[0]) or 0 for run in others} - results - _numbers(question)
    return not (
        is_list
        or HEDGE.search(after)
        or re.match(r";|, (?!because |since |as )", after)
        or (results and value not in results)
        or any(stranger > abs(value) for stranger in strangers)
        or re.search(r"\b(?:total|in all|altogether|overall|with the|including)\b", after)
    )


def _numbers(text: str) -> set[int | None]:
    return {_value(term) for term in re.findall(r"\d+(?:,\d{3})*", text)}


def _next_word(run: re.Match[str], text: str) -> str:
    return "".join(re.findall(r"\A [a-z]+", text[run.end() :]))


def _echoes(run: re.Match[str], question: str, answer: str) -> bool:
    """A number of the question's counts only if the answer says that it is the thing asked for."""
    same = [other for other in _RUN.finditer(question) if other[0].strip("()") == run[0]]
    word = _next_word(run, answer)
    return bool(same) and (not word or any(_next_word(o, question) == word for o in same))


def _is_working(other: re.Match[str], run: re.Match[str], question: str, answer: str) -> bool:
    """Whether another number is a step towards this one, or a fact that the question gave."""
    operands = _numbers(run[0].rpartition("=")[0])
    if other.start() < run.start() and _value(other[0]) in operands - {None}:
        return True
    word = _next_word(other, answer)
    # "16 filters" or "3×3" is a fact, but a bare "16" may be the real answer.
    if not word and "×" not in other[0]:
        return False
    fact = re.escape(f"{other[0]}{word}".replace(" ", ""))
    return bool(re.search(rf"(?<!\d){fact}", question.replace(" ", "")))
