"""What an importer gives: plain data, with no ids, paths or front matter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


class Refusal(Exception):
    """Nothing can be converted. The message names the cause."""


@dataclass(frozen=True, order=True)
class Note:
    line: int
    reason: str


@dataclass
class Notes:
    # Questions, answers and blocks of the source that the course does not have as such.
    skipped: list[Note] = field(default_factory=list)
    # What is in the course but needs a look: guesses, repairs and missing pictures.
    warnings: list[Note] = field(default_factory=list)

    def skip(self, line: int, reason: str) -> None:
        self.skipped.append(Note(line, reason))

    def warn(self, line: int, reason: str) -> None:
        self.warnings.append(Note(line, reason))


@dataclass(frozen=True)
class Question:
    """Texts are in the course's Markdown. `settings` is the rest of the type's front matter."""

    line: int
    title: str
    type: str
    statement: str
    solution: str = ""
    settings: Mapping[str, object] = field(default_factory=dict)


# A block of Markdown, or a question in its place.
Part = str | Question


@dataclass(frozen=True)
class Lesson:
    title: str
    parts: Sequence[Part]


@dataclass(frozen=True)
class Material:
    title: str
    lessons: Sequence[Lesson]
    # By their paths in the course folder.
    pictures: Mapping[str, bytes]
    notes: Notes
