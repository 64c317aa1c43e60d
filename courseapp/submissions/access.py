from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from courseapp.classes.models import Enrolment
from courseapp.submissions.models import Submission


def submissions(reader: Enrolment) -> QuerySet[Submission]:
    """A student's own; for staff, all of their class's."""
    if reader.is_staff:
        return Submission.objects.filter(enrolment__klass=reader.klass_id)
    return Submission.objects.filter(enrolment=reader)


def submission(reader: Enrolment, pk: int) -> Submission:
    return get_object_or_404(submissions(reader), pk=pk)
