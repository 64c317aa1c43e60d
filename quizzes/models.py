"""Published courses. The files are the record, and everything else is derived from them.

`Course` and `Question` are identities that last. Their versions never change once written.
"""

from typing import Any

from django.db import models


class Immutable(models.Model):
    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError(f"A {type(self).__name__} never changes; publish a new version.")
        super().save(*args, **kwargs)


class Blob(Immutable):
    """A file's bytes, stored once however many versions hold them."""

    digest = models.CharField(max_length=64, primary_key=True)
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.digest


class Course(models.Model):
    slug = models.SlugField(max_length=80, unique=True)
    # Null only inside the transaction that first publishes the course.
    current = models.ForeignKey("CourseVersion", models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return self.slug


class Question(models.Model):
    course = models.ForeignKey(Course, models.PROTECT, related_name="questions")
    slug = models.SlugField(max_length=80)
    # Null once the course no longer has this question. Its versions, and answers to them, stay.
    current = models.ForeignKey("QuestionVersion", models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = (models.UniqueConstraint(fields=["course", "slug"], name="one_question_id"),)

    def __str__(self) -> str:
        return self.slug


class Version(Immutable):
    number = models.PositiveIntegerField()
    title = models.CharField(max_length=200)
    # Each file's path in the course folder, and the digest of its Blob.
    files = models.JSONField()
    # Of the course's id and `files`: it names the content, so parsed content is cached under it.
    digest = models.CharField(max_length=64)
    published_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class QuestionVersion(Version):
    question = models.ForeignKey(Question, models.PROTECT, related_name="versions")
    type = models.CharField(max_length=20)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["question", "number"], name="one_question_version"),
        )

    def __str__(self) -> str:
        return f"{self.title}, version {self.number}"


class CourseVersion(Version):
    course = models.ForeignKey(Course, models.PROTECT, related_name="versions")

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["course", "number"], name="one_course_version"),
        )

    def __str__(self) -> str:
        return f"{self.title}, version {self.number}"


class Picture(Immutable):
    """A blob that may be served to a course's readers, under this name."""

    course = models.ForeignKey(Course, models.PROTECT, related_name="pictures")
    name = models.CharField(max_length=80)
    blob = models.ForeignKey(Blob, models.PROTECT, related_name="+")

    class Meta:
        constraints = (models.UniqueConstraint(fields=["course", "name"], name="one_picture_name"),)

    def __str__(self) -> str:
        return self.name
