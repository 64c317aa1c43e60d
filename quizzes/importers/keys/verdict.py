"""Yes or no."""

import re

from quizzes.importers.keys.wording import sentences

_POLAR = re.compile(
    r"(?:(?:if|when|after|with|in|for|given)\b[^?]*, )?"
    r"(?:is|are|was|were|do|does|did|can|could|will|would|should|must|has|have)\b.*\?"
)
# "No" to a negative question, or to "this or that?", can mean either thing.
_UNCLEAR = re.compile(
    r"n't\b|\b(?:not|no|never|cannot|or|what|why|how|which|(?:can|could) you (?:name|say|give))\b"
)
_QUALIFIED = re.compile(
    r"\b(?:yes|if|when|unless|only (?:for|with|in|at)|except|provided|assuming|as long as"
    r"|depends?|sometimes|but"
    r"|although|though|partly|usually|mostly|in (?:theory|principle|general)|and no|or no)\b"
)
_END = r"\s*(?:[.,!:;—–]|- |\n\n|\Z)"


def stated_verdict(request: str, answer: str) -> str:
    request = re.sub(r",? \(?(?:yes or no|or not)\)?(?=\?)", "", request)
    if not _POLAR.fullmatch(request) or _UNCLEAR.search(request):
        return ""
    denials = ["no", "not at all"]
    if re.search(r"\bcan\b", request):
        denials.append("not reliably")
    if re.search(r"\b(?:always|must|necessarily|guarantee[ds]?)\b", request):
        denials += ["not always", "not necessarily"]
    if not (match := re.match(rf"(yes|{'|'.join(denials)})(?={_END})", answer)):
        return ""
    first, *later = sentences(answer)
    turn = rf"\b(?:yes|no){_END}|^(?:but|unless|except|only|it depends|however|otherwise)\b"
    limited = re.match(r"\W+(?:not )?(?:for|in|with|on|at|during)\b", first[match.end() :])
    if limited or _QUALIFIED.search(first, match.end()) or any(re.search(turn, s) for s in later):
        return ""
    return "Yes" if match[1] == "yes" else "No"
