"""What all readers share: the error, and the clearing away of what surrounds an answer."""

import re
import unicodedata

MAX_LINE = 500

_SUPERSCRIPTS = re.compile("⁻?[⁰¹²³⁴-⁹]+")
_FRACTIONS = re.compile("[¼-¾⅐-⅞]")
_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\u2715\u2716\u2a2f", "×")
    | dict.fromkeys("\u00b7\u2217\u2219\u22c5", "*")
    | dict.fromkeys("\u00f7\u2044\u2215", "/")
    | dict.fromkeys("\u060c\u3001", ",")
    | dict.fromkeys("\u066b\u3002", ".")
)
_LABEL = re.compile(
    r"(?:[^\W\d][\w .'\[\]]*(?:\(\))? ?[:=≈]|(?:[^\W\d]+ )*?(?:is|are|it's|has)\b:?|[=≈~]"
    r"|(?:about|approx\.?|approximately|roughly|answer|ans)\b:?) ?",
    re.IGNORECASE,
)


class Unreadable(Exception):
    """The answer could not be read, so it uses no attempt.

    The message is plain text that may quote the student. `field` names the input at fault.
    """

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.field = field


def normalise(text: str) -> str:
    """Full-width and typographic characters as their plain forms, and no invisible ones."""
    if text.isascii():
        return text
    # NFKC alone would turn 3² into 32, and 1½ into 11/2.
    text = _SUPERSCRIPTS.sub(lambda m: f"^{m[0]}", text)
    text = _FRACTIONS.sub(lambda m: f" {m[0]}", text)
    text = unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)
    return "".join(str(unicodedata.decimal(c, c)) for c in text if unicodedata.category(c) != "Cf")


def bare(text: str, expected: str) -> str:
    """One line, without a label such as "answer:", quotation marks or a full stop."""
    text = " ".join(normalise(text).split())
    if len(text) > MAX_LINE:
        raise Unreadable(f"The answer is longer than {MAX_LINE} characters. {expected}")
    text = _unwrap(text)
    while label := _LABEL.match(text):
        text = _unwrap(text[label.end() :])
    if not text:
        raise Unreadable(f"There is no answer yet. {expected}")
    return text


def _unwrap(text: str) -> str:
    text = text.rstrip(" .;")
    for _ in range(3):
        if wrapped := re.fullmatch(r"(\*\*|[\"'`$])(.*)\1", text):
            text = wrapped[2].strip().rstrip(".")
    return text


def stumble(text: str, position: int, expected: str) -> Unreadable:
    """Name the place where reading stopped."""
    before, rest = text[:position].strip(), text[position:].split()
    if not rest:
        return Unreadable(f"Something is missing after “{before[-20:]}”. {expected}")
    place = f"after “{before[-20:]}”" if before else "at the start"
    return Unreadable(f"Could not read “{rest[0][:20]}” {place}. {expected}")


def fold(text: str, *, keep_case: bool = False) -> str:
    """The form in which two pieces of text are compared."""
    text = " ".join(normalise(text).split())
    text = _unwrap(text) or text
    return text if keep_case else text.casefold()


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]
