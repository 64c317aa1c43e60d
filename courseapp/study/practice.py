"""What a person can do with a quiz: answer it, see its solution, or draw another variant."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import msgspec
from django.db import transaction
from django.utils import timezone

from courseapp.classes.models import Enrolment
from courseapp.study.models import Draw
from courseapp.study.sheets import Sheet, draws, sheets
from courseapp.submissions.models import Mode, State, Submission
from courseapp.submissions.submit import check_rate
from grader.job import new_seed
from quizzes.models import QuestionVersion
from quizzes.reading.typed import Unreadable
from quizzes.types.base import Entry, Variant

REDRAWS = 20
MAX_REVEALED = 50


class StalePage(Exception):
    """The page showed another variant or version than the current one, so nothing was done."""


def answer(
    enrolment: Enrolment, version: QuestionVersion, seen: str, form: Mapping[str, object]
) -> Sheet:
    with _current(enrolment, version, seen) as (draw, sheet):
        entry = sheet.variant.entry_from_form(form)
        if sheet.submission and sheet.submission.answer == entry:
            return sheet
        check_rate(enrolment)
        result = _result(sheet.variant, entry)
        draw.latest = Submission.objects.create(
            enrolment=enrolment,
            question_id=version.question_id,
            version=version,
            mode=Mode.SUBMIT if draw.earns else Mode.RUN,
            answer=entry,
            seed=draw.seed,
            state=State.DONE,
            result=result,
            status=result["status"],
            score=result.get("score"),
            mistake=result.get("slip") or "",
            finished_at=timezone.now(),
        )
        if not draw.solution_shown and (draw.latest.score == 1 or draw.latest.status == "review"):
            draw.solution_shown, draw.revealed_at = True, None
        draw.save()
    return Sheet.of_draw(version, draw)


def show_solution(enrolment: Enrolment, version: QuestionVersion, seen: str) -> Sheet:
    with _current(enrolment, version, seen) as (draw, _):
        if not draw.solution_shown:
            draw.solution_shown, draw.revealed_at = True, timezone.now()
            draw.revealed_seeds = [*draw.revealed_seeds, draw.seed][-MAX_REVEALED:]
            draw.save()
    return Sheet.of_draw(version, draw)


def try_another(enrolment: Enrolment, version: QuestionVersion, seen: str) -> Sheet:
    """Clears the sheet. It earns again only with a key that no solution has given away."""
    with _current(enrolment, version, seen) as (draw, sheet):
        known = {*draw.revealed_seeds, *([] if draw.earns else [draw.seed])}
        draw.seed, draw.seen_before = _redraw(sheet, known)
        draw.solution_shown, draw.latest = False, None
        draw.save()
    return Sheet.of_draw(version, draw)


def put_solution_away(enrolment: Enrolment, version: QuestionVersion) -> None:
    """Readies a quiz for practice. An answer that is still being worked on stays."""
    sheet = sheets(enrolment, [version])[version.question.slug]
    if sheet.solution_shown:
        with suppress(StalePage):  # a double click
            try_another(enrolment, version, sheet.fingerprint)


@contextmanager
def _current(
    enrolment: Enrolment, version: QuestionVersion, seen: str
) -> Iterator[tuple[Draw, Sheet]]:
    with transaction.atomic():
        enrolment.lock()
        draw = draws(enrolment, [version.question_id])[version.question_id]
        sheet = Sheet.of_draw(version, draw)
        if sheet.fingerprint != seen:
            raise StalePage
        yield draw, sheet


def _result(variant: Variant[Any, Any], entry: Entry) -> dict[str, Any]:
    try:
        return dict(msgspec.to_builtins(variant.mark(variant.read(entry))))
    except Unreadable as error:
        return {"status": "invalid", "message": error.message, "field": error.field}


def _redraw(sheet: Sheet, known_seeds: set[str]) -> tuple[str, bool]:
    """A seed and whether its key is known. An unknown key matters most, then other numbers."""
    quiz = sheet.quiz
    if not quiz.varies:
        return str(new_seed()), bool(known_seeds)
    known = [quiz.variant(int(seed)) for seed in known_seeds]
    drawn = []
    for _ in range(REDRAWS):
        variant = quiz.variant(seed := new_seed())
        given_away = any(old.gives_away(variant) for old in known)
        repeated = _asked(variant) == _asked(sheet.variant)
        drawn.append((given_away, repeated, seed))
        if not repeated and not (given_away and quiz.key_varies):
            break
    given_away, _, seed = min(drawn)
    return str(seed), given_away


def _asked(variant: Variant[Any, Any]) -> tuple[str, str]:
    return variant.statement, variant.key()
