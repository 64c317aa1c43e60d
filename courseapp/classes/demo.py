"""The class that `up` makes from the bundled course."""

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import QuerySet

from courseapp.accounts.models import User
from courseapp.classes.models import Class, Enrolment, Role
from quizzes.course import Course
from quizzes.folder import BUNDLED
from quizzes.storage import publish

SLUG = "demo"
ROLES = (Role.INSTRUCTOR, Role.STUDENT)


@transaction.atomic
def install() -> None:
    """On a later start this only publishes what has changed in the course, as new versions."""
    version = publish(Course.from_folder(BUNDLED / "cnn"))
    klass, is_new = Class.objects.get_or_create(
        slug=SLUG, defaults={"title": version.title, "course": version.course}
    )
    for role in ROLES if is_new else ():
        user = User.objects.create(username=role, name=f"Demo {role}", password=make_password(None))
        klass.enrolments.create(user=user, role=role)


def people() -> QuerySet[Enrolment]:
    enrolments = Enrolment.objects.filter(klass__slug=SLUG, user__username__in=ROLES)
    return enrolments.select_related("user").order_by("pk")
