"""What a person can do with a quiz: answer it, see its solution, or draw another variant."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import msgspec
from django.db import transaction
from django.utils import timezone

from courseapp.classes.models import Enrolment
from courseapp.study.models import Draw
from courseapp.study.sheets import Sheet, draws
from courseapp.submissions.models import Mode, State
from courseapp.submissions.submit import check_rate
from grader.job import new_seed
from quizzes.models import QuestionVersion
from quizzes.reading.typed import Unreadable
from quizzes.types.base import Entry, Variant

REDRAWS = 20


class StalePage(Exception):
    """The page showed another variant or version than the current one, so nothing was done."""


def answer(
    enrolment: Enrolment, version: QuestionVersion, seen: str, form: Mapping[str, object]
) -> None:
    with _current(enrolment, version, seen) as (draw, sheet):
        entry = sheet.variant.entry_from_form(form)
        if sheet.submission and sheet.submission.answer == entry:
            return
        check_rate(enrolment)
        result = _result(sheet.variant, entry)
        draw.latest = enrolment.submissions.create(
            question_id=version.question_id,
            version=version,
            mode=Mode.RUN if draw.solution_shown else Mode.SUBMIT,
            answer=entry,
            seed=draw.seed,
            state=State.DONE,
            result=result,
            status=result["status"],
            score=result.get("score"),
            mistake=result.get("slip") or "",
            finished_at=timezone.now(),
        )
        draw.solution_shown |= draw.latest.score == 1 or draw.latest.status == "review"
        draw.save()


def show_solution(enrolment: Enrolment, version: QuestionVersion, seen: str) -> None:
    with _current(enrolment, version, seen) as (draw, _):
        draw.solution_shown = True
        draw.save()


def try_another(enrolment: Enrolment, version: QuestionVersion, seen: str) -> None:
    with _current(enrolment, version, seen) as (draw, sheet):
        # Where every seed asks the same, a new one would only earn marks for a key already seen.
        seeds = (new_seed() for _ in range(REDRAWS if sheet.quiz.varies else 0))
        old = _asked(sheet.variant)
        for seed in seeds:
            if _asked(sheet.quiz.variant(seed)) != old:
                draw.seed, draw.solution_shown, draw.latest = str(seed), False, None
                draw.save()
                return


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


def _asked(variant: Variant[Any, Any]) -> tuple[str, str]:
    return variant.statement, variant.key()
