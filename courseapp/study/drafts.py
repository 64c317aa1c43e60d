from datetime import timedelta
from typing import Annotated

from django.db import transaction
from django.utils import timezone
from msgspec import Meta, Struct

from courseapp.classes.models import Enrolment
from courseapp.refusals import Refusal
from grader.job import MAX_SOURCE_BYTES

DRAFTS_KEPT = 20
# Above the limit for a submission, so that code which is too long can be kept while it is cut down.
MAX_DRAFT_CHARACTERS = 2 * MAX_SOURCE_BYTES


class Edit(Struct):
    id: Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
    revision: Annotated[int, Meta(ge=0, lt=2**31)]
    files: dict[str, str]
    age_ms: Annotated[int, Meta(ge=0, le=10**13)]


def save_draft(enrolment: Enrolment, question_id: int, edit: Edit) -> None:
    if sum(len(name) + len(text) for name, text in edit.files.items()) > MAX_DRAFT_CHARACTERS:
        raise Refusal(f"A draft may have at most {MAX_DRAFT_CHARACTERS:,} characters.", 413)
    drafts = enrolment.drafts.filter(question_id=question_id)
    values = {
        "revision": edit.revision,
        "files": edit.files,
        "edited_at": timezone.now() - timedelta(milliseconds=edit.age_ms),
    }
    own = drafts.filter(tab=edit.id)
    with transaction.atomic():
        enrolment.lock()
        if own.filter(revision__lt=edit.revision).update(**values) or own.exists():
            return
        drafts.filter(pk__in=drafts.values("pk")[DRAFTS_KEPT - 1 :]).delete()
        enrolment.drafts.create(question_id=question_id, tab=edit.id, **values)
