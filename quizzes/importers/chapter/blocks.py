"""Spell blocks in the course's Markdown."""

import re
from collections.abc import Sequence
from html import escape

from quizzes.importers.chapter.inline import plain
from quizzes.importers.material import Part

_RULERS = {"text-align:left": ":--", "text-align:center": ":-:", "text-align:right": "--:"}


def fenced(code: str, language: str = "") -> str:
    ticks = "`" * max(3, max(map(len, re.findall("`+", code)), default=0) + 1)
    name = re.match(r"[{.]*([\w+#-]*)", language.strip())
    return "\n".join([ticks + (name[1] if name else ""), code.strip("\n"), ticks])


def table(rows: Sequence[Sequence[str]], alignments: Sequence[str]) -> str:
    head, *body = ([" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows)
    ruler = [_RULERS.get(alignment, "---") for alignment in alignments]
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ruler, *body])


def prefixed(text: str, first: str, rest: str) -> str:
    head, *tail = text.split("\n")
    return "\n".join([first + head, *(rest + row if row else rest.rstrip() for row in tail)])


def listed(items: Sequence[tuple[str, str]]) -> str:
    """Each item is its marker and its text."""
    # A list that follows its item's first line directly keeps the outer one tight.
    texts = [(m, re.sub(r"\A(.*)\n\n(?=[-*+] |1\. )", "\\1\n", text)) for m, text in items if text]
    gap = "\n\n" if any("\n\n" in text for _, text in texts) else "\n"
    return gap.join(prefixed(text, f"{m} ", " " * (len(m) + 1)) for m, text in texts)


def aside(title: str, body: str) -> str:
    heading = f"**{title.replace('**', '')}**" if title else ""
    return prefixed("\n\n".join(filter(None, [heading, body])), "> ", "> ")


def fold(title: str, body: str) -> str:
    # Markdown is read inside an element only between blank lines.
    summary = escape(title, quote=False) if plain(title) == title else f"\n\n{title}\n\n"
    return aside("", f"<details>\n<summary>{summary}</summary>\n\n{body}\n\n</details>")


def split(parts: Sequence[Part]) -> tuple[str, list[Part]]:
    """The text, and the questions, which cannot stand inside another block and so follow it."""
    text = "\n\n".join(part for part in parts if isinstance(part, str) and part)
    return text, [part for part in parts if not isinstance(part, str)]
