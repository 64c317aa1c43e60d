"""Publish a course to the database, and get it back parsed, at no cost after the first time."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import PurePosixPath
from typing import TypeVar

from django.db import transaction
from django.db.models import Max, OuterRef, Subquery

from grader.document import ContentError, Problem
from quizzes import models
from quizzes.course import Course, Outline, Question, is_outline_file, parse_question, read_outline
from quizzes.folder import PICTURE_TYPES, TEXT_SUFFIXES, digest_of, picture_names, picture_urls

MAX_CACHED_QUESTIONS = 10_000
MAX_CACHED_OUTLINES = 100

T = TypeVar("T")

# By the version's digest, which names its content, so no entry can go stale.
_questions: dict[str, Question] = {}
_outlines: dict[str, Outline] = {}


@transaction.atomic
def publish(course: Course) -> models.CourseVersion:
    """Make this the course's current version. Whatever has not changed keeps its version."""
    models.Course.objects.get_or_create(slug=course.outline.id)
    row = models.Course.objects.select_for_update().get(slug=course.outline.id)
    digest = _digest(row, course.digests)
    if row.current and row.current.digest == digest:
        return row.current
    _store_files(row, course)
    _publish_questions(row, course)
    row.current = row.versions.create(
        number=row.current.number + 1 if row.current else 1,
        title=course.outline.title,
        files=dict(course.digests),
        digest=digest,
    )
    row.save(update_fields=["current"])
    return row.current


def _digest(course: models.Course, files: Mapping[str, str]) -> str:
    return digest_of(json.dumps([course.slug, sorted(files.items())]).encode())


def _store_files(row: models.Course, course: Course) -> None:
    stored = set(row.current.files.values()) if row.current else set()
    new = {d: course.files[path] for path, d in course.digests.items() if d not in stored}
    blobs = [models.Blob(digest, new[digest]) for digest in sorted(new)]
    models.Blob.objects.bulk_create(blobs, ignore_conflicts=True, batch_size=200)
    pictures = [
        models.Picture(course=row, name=name, blob_id=course.digests[path])
        for path, name in picture_names(course.digests).items()
    ]
    models.Picture.objects.bulk_create(pictures, ignore_conflicts=True)


def _publish_questions(row: models.Course, course: Course) -> None:
    known = set(row.questions.values_list("slug", flat=True))
    models.Question.objects.bulk_create(
        models.Question(course=row, slug=slug) for slug in course.questions if slug not in known
    )
    versions, withdrawn = [], []
    for pk, slug, current, last in row.questions.annotate(last=Max("versions__number")).values_list(
        "pk", "slug", "current__digest", "last"
    ):
        if slug not in course.questions:
            withdrawn.append(pk)
            continue
        files = {path: course.digests[path] for path in course.question_files[slug]}
        if (digest := _digest(row, files)) != current:
            question = course.questions[slug]
            versions.append(
                models.QuestionVersion(
                    question_id=pk,
                    number=(last or 0) + 1,
                    type=question.type,
                    title=question.title,
                    files=files,
                    digest=digest,
                )
            )
    models.QuestionVersion.objects.bulk_create(versions)
    newest = models.QuestionVersion.objects.filter(question=OuterRef("pk")).order_by("-number")
    for batch in _batches(version.question_id for version in versions):
        row.questions.filter(pk__in=batch).update(current=Subquery(newest.values("pk")[:1]))
    for batch in _batches(withdrawn):
        row.questions.filter(pk__in=batch).update(current=None)


def _batches(items: Iterable[T]) -> Iterator[list[T]]:
    """Few enough for one statement's parameters in SQLite."""
    iterator = iter(items)
    while batch := list(islice(iterator, 900)):
        yield batch


def _blobs(digests: Iterable[str]) -> dict[str, bytes]:
    return {
        digest: bytes(data)
        for batch in _batches(set(digests))
        for digest, data in models.Blob.objects.filter(pk__in=batch).values_list("digest", "data")
    }


def files_of(version: models.Version) -> dict[str, bytes]:
    """The files that were published, by their paths in the course folder."""
    blobs = _blobs(version.files.values())
    return {path: blobs[digest] for path, digest in version.files.items()}


def load_outline(version: models.CourseVersion) -> Outline:
    """One query the first time in a process, then none. `files` may be deferred."""
    if outline := _outlines.get(version.digest):
        return outline
    wanted = {path: digest for path, digest in version.files.items() if is_outline_file(path)}
    blobs = _blobs(wanted.values())
    problems: list[Problem] = []
    outline = read_outline({p: blobs[d] for p, d in wanted.items()}, version.files, problems)
    if problems:
        raise ContentError(problems)
    _remember(_outlines, {version.digest: outline}, MAX_CACHED_OUTLINES)
    return outline


def load_question(version: models.QuestionVersion) -> Question:
    return load_questions([version])[0]


def load_questions(versions: Iterable[models.QuestionVersion]) -> list[Question]:
    """In order. Two queries for all that this process has not seen yet, and none for the rest."""
    versions = list(versions)
    found = {v.digest: question for v in versions if (question := _questions.get(v.digest))}
    if missing := [version.pk for version in versions if version.digest not in found]:
        parsed = dict(_parse_questions(missing))
        _remember(_questions, parsed, MAX_CACHED_QUESTIONS)
        found |= parsed
    return [found[version.digest] for version in versions]


def _parse_questions(pks: list[int]) -> Iterator[tuple[str, Question]]:
    for batch in _batches(pks):
        rows = models.QuestionVersion.objects.filter(pk__in=batch).values_list(
            "digest", "files", "question__slug", "question__course__slug"
        )
        blobs = _blobs(d for row in rows for p, d in row[1].items() if p.endswith(TEXT_SUFFIXES))
        for digest, files, slug, course in rows:
            texts = {path: blobs[d] for path, d in files.items() if path.endswith(TEXT_SUFFIXES)}
            yield digest, parse_question(slug, texts, picture_urls(course, files))


def _remember(cache: dict[str, T], new: Mapping[str, T], limit: int) -> None:
    if len(cache) > limit:
        cache.clear()
    cache.update(new)


def load_picture(course: str, name: str) -> tuple[bytes, str] | None:
    """The bytes and media type behind /pictures/COURSE/NAME. They never change."""
    rows = models.Picture.objects.filter(course__slug=course, name=name)
    data = rows.values_list("blob__data", flat=True).first()
    return None if data is None else (bytes(data), PICTURE_TYPES[PurePosixPath(name).suffix])
