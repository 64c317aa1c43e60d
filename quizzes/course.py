"""A whole course, parsed from its files, with every fault reported at once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Literal

from pydantic import Field

from grader.document import ContentError, Document, Problem
from quizzes.code_question import CodeQuestion
from quizzes.folder import TEXT_SUFFIXES, digest_of, picture_urls, read_files
from quizzes.lesson import Lesson, place_of
from quizzes.markup.html import Html
from quizzes.markup.render import Markup
from quizzes.quiz import Quiz
from quizzes.types.base import ID, ID_RULE, Id, Model

Question = Quiz | CodeQuestion

_MISPLACED = re.compile(r"(?:lessons?|questions?)/.*\.(?:md|markdown|txt)", re.IGNORECASE)


class CourseSettings(Model):
    id: Id
    title: str = Field(min_length=1, max_length=200)
    # So that a later release can tell this format from its own.
    format: Literal["1"] = "1"


@dataclass(frozen=True, eq=False)
class Outline:
    """A course without its questions, which is all that a page needs to have in memory."""

    id: str
    title: str
    lessons: Mapping[str, Lesson]
    document: Document
    markup: Markup

    @cached_property
    def introduction(self) -> Html:
        return self.markup.render(self.document.body)


@dataclass(frozen=True, eq=False)
class Course:
    outline: Outline
    questions: Mapping[str, Question]
    files: Mapping[str, bytes]
    digests: Mapping[str, str]
    # The files that make up each question: its own, and the pictures that it shows.
    question_files: Mapping[str, list[str]]

    @classmethod
    def from_folder(cls, folder: Path) -> "Course":
        """Raises ContentError with every problem found."""
        return cls._checked(*read_files(folder))

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "Course":
        """The same for files from elsewhere, whose Markdown and Python must be UTF-8 already."""
        return cls._checked(files, [])

    @classmethod
    def _checked(cls, files: Mapping[str, bytes], problems: list[Problem]) -> "Course":
        course = cls.read(files, problems)
        if problems:
            raise ContentError(sorted(set(problems)))
        return course

    @classmethod
    def read(cls, files: Mapping[str, bytes], problems: list[Problem]) -> "Course":
        """Whatever is sound in these files. The faults of the rest are added to `problems`."""
        digests = {path: digest_of(data) for path, data in files.items()}
        unread = [problem.file for problem in problems]
        outline = read_outline(files, digests, problems)
        problems += outline.markup.problems(outline.document.body, outline.document.body_line)
        questions, question_files = {}, {}
        groups = _group_questions(files, problems)
        for id, paths in groups.items():
            with _collect(problems):
                question = parse_question(id, {p: files[p] for p in paths}, outline.markup.pictures)
                if faults := list(question.problems()):
                    raise ContentError(faults)
                questions[id] = question
                question_files[id] = sorted({*paths, *question.markup.pictures})
        known = groups.keys() | _group_questions(unread, []).keys()
        problems += _check_lessons(outline.lessons.values(), known)
        return cls(outline, questions, files, digests, question_files)


@contextmanager
def _collect(problems: list[Problem]) -> Iterator[None]:
    try:
        yield
    except ContentError as error:
        problems += error.problems


def is_outline_file(path: str) -> bool:
    folder, _, name = path.partition("/")
    return path == "course.md" or (folder == "lessons" and name.endswith(".md") and "/" not in name)


def read_outline(
    files: Mapping[str, bytes], digests: Mapping[str, str], problems: list[Problem]
) -> Outline:
    # Stand-ins for a broken course.md, so that the other files are still checked.
    id, title, document = "course", "", Document("course.md", {}, {}, "", 1)
    with _collect(problems):
        if "course.md" not in files:
            raise ContentError.at("course.md", 1, "this file is missing")
        document = Document.parse(files["course.md"].decode(), "course.md")
        settings = document.validate(CourseSettings)
        id, title = settings.id, settings.title
    pictures = picture_urls(id, digests)
    lessons: dict[str, Lesson] = {}
    for path in sorted((p for p in files if is_outline_file(p) and p != "course.md"), key=place_of):
        with _collect(problems):
            lesson = Lesson.parse(files[path].decode(), path, pictures)
            if not ID.fullmatch(lesson.id):
                raise ContentError.at(path, 1, f"rename this file: {ID_RULE}")
            if (twin := lessons.setdefault(lesson.id, lesson)) is not lesson:
                raise ContentError.at(path, 1, f"{twin.markup.file} has the id `{lesson.id}` too")
    return Outline(id, title, lessons, document, Markup("course.md", pictures))


def parse_question(id: str, files: Mapping[str, bytes], pictures: Mapping[str, str]) -> Question:
    folder = f"questions/{id}"
    if (file := f"{folder}.md") in files:
        return Quiz.parse(files[file].decode(), file, pictures)
    texts = {
        path.removeprefix(f"{folder}/"): data.decode()
        for path, data in files.items()
        if path.startswith(f"{folder}/") and path.endswith(TEXT_SUFFIXES)
    }
    return CodeQuestion.parse(texts, folder, pictures)


def _group_questions(paths: Iterable[str], problems: list[Problem]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for path in sorted(paths):
        top, *rest = path.split("/")
        if top == "questions" and rest and (len(rest) > 1 or path.endswith(".md")):
            groups[rest[0] if len(rest) > 1 else rest[0].removesuffix(".md")].append(path)
        elif _MISPLACED.fullmatch(path) and not is_outline_file(path):
            message = "would be ignored; name it lessons/NAME.md or questions/ID.md"
            problems.append(Problem(path, 1, message))
    # A folder of pictures is no exercise.
    found = {id: own for id, own in groups.items() if any(p.endswith(TEXT_SUFFIXES) for p in own)}
    for id, own in found.items():
        if not ID.fullmatch(id):
            problems.append(Problem(own[0], 1, f"rename `{id}`: {ID_RULE}"))
        if f"questions/{id}.md" in own and len(own) > 1:
            problems.append(Problem(own[0], 1, f"the folder questions/{id} has this id too"))
    return found


def _check_lessons(lessons: Iterable[Lesson], questions: set[str]) -> Iterator[Problem]:
    placed: dict[str, str] = {}
    suggestions = 20  # each one compares against every id
    for lesson in lessons:
        yield from lesson.problems()
        file = lesson.markup.file
        for id, line in lesson.slots:
            if id not in questions:
                suggestions -= 1
                near = get_close_matches(id, questions, n=1, cutoff=0.8) if suggestions > 0 else []
                hint = f"; did you mean `{near[0]}`?" if near else ""
                yield Problem(file, line, f"there is no question `{id}` in questions/{hint}")
            elif id in placed:
                yield Problem(file, line, f"question `{id}` is placed already, at {placed[id]}")
            else:
                placed[id] = f"{file}:{line}"
