"""Which importer reads a file."""

import re
from pathlib import Path

from grader.document import ContentError, read_text
from quizzes.importers.chapter.reader import read_chapter
from quizzes.importers.material import Material, Refusal

_SUPPORTED = "only chapters in MyST or Markdown can be converted so far"
_CHAPTERS = (".md", ".markdown", ".myst", ".txt")

# Read as a chapter, each of these would show its keys as text.
_DATA = re.compile(r"\s*(?:<\?xml|<quiz>|<questestinterop|(?:\[\s*)?\{\s*\")")
_GIFT = re.compile(
    r"^[ \t]*(?:\$CATEGORY:|::[^:\n]+::)"
    r"|(?<![\\^_}])(?<![a-z]{2})\{\s*(?:[=~#]|(?:T|F|TRUE|FALSE)\s*[#}])",
    re.MULTILINE,
)


def read_source(path: Path) -> Material:
    if not path.is_file():
        raise Refusal("it is not a file" if path.exists() else "there is no such file")
    suffix = path.suffix.lower()
    if suffix not in _CHAPTERS:
        raise Refusal(f"{_SUPPORTED}, and their names end in one of {', '.join(_CHAPTERS)}")
    text = _text_of(path)
    if _DATA.match(text):
        raise Refusal(f"it holds JSON or XML, and {_SUPPORTED}")
    if suffix == ".txt" and _GIFT.search(text):
        raise Refusal(f"it looks like GIFT, and {_SUPPORTED}; if it is one, name it .md")
    return read_chapter(text, path)


def _text_of(path: Path) -> str:
    try:
        text = read_text(path, path.name)
    except ContentError as error:
        raise Refusal(f"it {error.problems[0].message}") from None
    if "\0" in text:
        raise Refusal("it is not text in UTF-8, UTF-16 or Windows-1252")
    if not text.strip():
        raise Refusal("it is empty")
    return text
