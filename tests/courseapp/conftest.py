"""The fixed cast: an instructor, a TA, two students, and an outsider who teaches another class."""

import uuid

import pytest
from django.test import Client

from courseapp.accounts.models import User
from courseapp.classes.models import Class
from courseapp.submissions import waiting
from tests.courseapp.material import RIGHT, publish_course


class Person(Client):
    def __init__(self, klass, username, role):
        super().__init__()
        self.user = User.objects.create(username=username)
        self.enrolment = klass.enrolments.create(user=self.user, role=role)
        self.force_login(self.user)

    def script(self, path, data=None, **options):
        """POSTs as our pages' scripts do."""
        options.setdefault("content_type", "application/json")
        headers = {"X-Page-User": str(self.user.pk)}
        return self.post(f"/classes/c/{path}", data, headers=headers, **options)

    def submit(self, code=RIGHT, mode="submit", token=None):
        data = {"mode": mode, "files": {"conv2d.py": code}, "token": token or uuid.uuid4().hex}
        return self.script("exercises/conv2d/submit/", data)

    def send(self, *args, **kwargs):
        assert self.submit(*args, **kwargs).status_code in (200, 202)
        return self.enrolment.submissions.latest("pk")


@pytest.fixture(autouse=True)
def no_wait(monkeypatch):
    monkeypatch.setattr(waiting, "WAIT_SECONDS", 0)


@pytest.fixture
def klass(db):
    return Class.objects.create(slug="c", title="The class", course=publish_course())


@pytest.fixture
def enrol(klass):
    return lambda username, role="student": Person(klass, username, role)


@pytest.fixture
def student(enrol):
    return enrol("ada")


@pytest.fixture
def classmate(enrol):
    return enrol("bo")


@pytest.fixture
def ta(enrol):
    return enrol("cy", "ta")


@pytest.fixture
def instructor(enrol):
    return enrol("di", "instructor")


@pytest.fixture
def outsider(klass):
    course = publish_course({"course.md": "---\nid: other\ntitle: Other\n---\n"})
    return Person(Class.objects.create(slug="other", course=course), "ed", "instructor")
