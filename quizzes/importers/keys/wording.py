"""Questions and answers as lower-case prose, and the words that make them less than plain."""

import re
from html import unescape

_SPELLINGS = (
    (r"(?m)^[> ]*(?:```|~~~).*$|^>|!\[[^]]*\]\([^)]*\)", " "),
    (r"(?<=[\w)])(?:\*\*|<sup>)(?=\d)", "^"),
    (r"</?(?:b|strong|em|i|code|br|sup)>|\*\*|__|[$`]|\\left|\\right|\\displaystyle", ""),
    (r"(?<![\w)])[*_](?=\w)([^*_\n]+)(?<=\S)[*_](?!\w)", r"\1"),
    (r"\{,\}|(?<=\d)(?:\\,|[\u00a0\u2009\u202f])(?=\d{3}(?!\d))", ","),
    (r"\\(?:text\w*|math\w+|boxed)\{([^{}]*)\}", r"\1"),
    (r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)"),
    (r"\\times|\\cdot|·|(?<=\d) ?x ?(?=\d)", "×"),
    (r"\\lfloor\s*", "⌊"),
    (r"\s*\\rfloor", "⌋"),
    (r"\\to\b|\\rightarrow|->", "→"),
    (r"\\[,;! ]|[ \t\u00a0]+", " "),
    (r"\\\.", "."),
    ("−", "-"),
    ("’", "'"),
)
_ORDERS = "give|state|compute|calculate|find|determine|write|work out|count"
_ASKING = "what|why|how|which|where|when|whether"
_ORDER = re.compile(
    rf"(?:(?:then|also|now|and|first|briefly|please),? )*(?:{_ORDERS}|{_ASKING}|explain|justify"
    r"|describe|discuss|compare|show|prove|derive|name|list|say|sketch|draw|repeat|do the same)\b"
)
_SECOND_REQUEST = re.compile(
    rf"(?:\band|\bor|\bthen|;),? (?:\w+ )?(?:{_ASKING}|{_ORDERS}|explain|justify)\b"
    r"|\band (?:is|are|does|do|can|will|would)\b|\brespectively\b"
)
_PARTS = re.compile(r"(?m)^ *(?:[-*+]|\w[.)]) |(?<![\w)])\((?:[ab]|ii?)\)")

# Doubt, a condition, a bound, a denial, or arithmetic that is left to the reader.
HEDGE = re.compile(
    r"n't\b|[≈~<>≤≥±%?\\{]|\b(?:no|not|never|neither|nor|cannot|without|unless|if|when|whenever"
    r"|assuming|suppose|depends?|depending|either|or|otherwise|but|however|although|though|except"
    r"|whereas|instead|rather|would|could|might|may|maybe|perhaps|probably|usually|typically|often"
    r"|about|around|roughly|approximately|approx|nearly|almost|least|most|up to|over|under|between"
    r"|than|more|fewer|less|extra|additional|another|plus|minus|times|twice|half|double[ds]?"
    r"|multipl\w+|divid\w+|add\w*|subtract\w*|squared|hundred|thousand|million|billion|dozen"
    r"|none|any|ignoring|fails?|exception|invalid"
    r"|wrong|incorrect|mistake|tempting|naive\w*|actually|error|example|e\.g|before|then|also)\b"
)
_NEUTRAL = (
    "a an the it its there this that we you so thus hence therefore is are be will has have of to"
    " from goes becomes contains produces gives needs uses outputs yields holds learns gets equals"
    " exactly still stays remains unchanged answer result resulting total final tensor layer with"
)


def as_prose(markdown: str) -> str:
    text = unescape(markdown).lower()
    for pattern, replacement in _SPELLINGS:
        text = re.sub(pattern, replacement, text)
    return text.strip()


def sentences(text: str) -> list[str]:
    pieces = (" ".join(piece.split()) for piece in re.split(r"(?<=[.?!])\s+|\n\s*\n", text))
    return [piece for piece in pieces if piece]


def single_request(question: str) -> str:
    """The sentence that asks, or nothing if there are several, or options to choose from."""
    requests = [s for s in sentences(question) if "?" in s or _ORDER.match(s)]
    if len(requests) != 1 or _PARTS.search(question) or _SECOND_REQUEST.search(requests[0]):
        return ""
    return "" if requests[0].count("?") > 1 else requests[0]


def concludes(question: str, answer: str, start: int, end: int) -> bool:
    """Whether the answer ends on this stretch, in a conclusion about what was asked.

    It may use only the question's words and a few that say nothing, so "ResNet has 50" and
    "the usual value is 1" conclude nothing.
    """
    sentence = re.split(r"[.?!]\s+", answer[:start])[-1]
    conclusion = re.split(r"\b(?=(?:so|thus|hence|therefore) )", sentence)[-1]
    if re.match(r"(?:it|there|this|that)\b|\Z", conclusion):
        conclusion = answer[:start]  # what "it" is was said earlier
    return bool(
        re.fullmatch(r"(?:,? (?:because|since) [^.]*)?\.?", answer[end:])
        and not HEDGE.search(answer)
        and not re.search(r"\b(?:after|first|initially)\b", sentence)
        and _stems(conclusion) <= _stems(f"{question} {_NEUTRAL}")
    )


def clause_before(text: str, start: int) -> str:
    return re.split(r"[.?!;]\s+|,\s+(?!\d)|\n\n| so ", text[:start])[-1]


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall("[a-z]+", text)}
