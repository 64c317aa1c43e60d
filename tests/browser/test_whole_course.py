"""Every page of the bundled course, found from the course itself, and the staff's pages."""

import pytest
from playwright.sync_api import expect

from quizzes.course import Course
from quizzes.folder import BUNDLED
from tests.browser.actions import EXERCISE, LESSON, press, sign_in, submit
from tests.browser.audit import faults_on_every_screen
from tests.courseapp.material import FLIPPED

HOME = "/classes/demo/"
REVEAL = """
from courseapp.classes.models import Enrolment
from courseapp.study.sheets import draws
from django.utils import timezone
enrolment = Enrolment.objects.get(user__username={username!r})
draws(enrolment, [v.question_id for v in enrolment.klass.questions().values() if v.type != "code"])
enrolment.draws.update(solution_shown=True, revealed_at=timezone.now())
"""


@pytest.fixture(scope="module")
def course():
    return Course.from_folder(BUNDLED / "cnn")


def walk(page, urls):
    assert urls
    found = []
    for url in urls:
        assert page.goto(url).ok, url
        found += faults_on_every_screen(page)
    return found


def test_every_lesson_with_its_quizzes_and_their_solutions(page, site, username, course):
    found = walk(page, [HOME])
    assert not site.command("shell", "--no-imports", "-c", REVEAL.format(username=username)).stderr
    for id, lesson in course.outline.lessons.items():
        found += walk(page, [f"{HOME}lessons/{id}/"])
        quizzes = [q for q in lesson.question_ids if course.questions[q].type != "code"]
        expect(page.locator(".solution")).to_have_count(len(quizzes))
        expect(page.locator("convolution-explorer .notice:not(:empty)")).to_have_count(0)
    page.goto(HOME)
    expect(page.get_by_role("region", name="Practise again")).to_contain_text("You looked at")
    page.locator("details").evaluate_all("all => all.forEach(details => details.open = true)")
    found += faults_on_every_screen(page)
    assert not found, "\n".join(found)


def test_every_exercise_and_every_quiz_that_stands_alone(page, username, course):
    placed = {id for lesson in course.outline.lessons.values() for id in lesson.question_ids}
    exercises = {id for id, question in course.questions.items() if question.type == "code"}
    one_of_each_type = {question.type: id for id, question in course.questions.items()}
    quizzes = {*one_of_each_type.values(), *course.questions.keys() - placed} - exercises
    urls = [f"{HOME}exercises/{id}/" for id in exercises] + [f"{HOME}quizzes/{q}/" for q in quizzes]
    found = walk(page, sorted(urls))
    assert not found, "\n".join(found)


def test_signing_in_marks_and_the_staffs_pages(page, site):
    link = site.command("signin_link", "instructor").stdout.strip()
    found = walk(page, ["/", link])
    sign_in(page, link)
    page.goto(LESSON)
    quiz = page.locator("#question-conv-weight-shape")
    quiz.get_by_label("Shape").fill("1x2")
    press(quiz, "Check")
    expect(quiz).to_contain_text("Not yet")
    page.goto(EXERCISE)
    submit(page, FLIPPED, "known mistake")
    found += faults_on_every_screen(page)
    found += walk(page, [HOME, f"{HOME}submissions/?errors", f"{HOME}submissions/"])
    newest = page.get_by_role("row").get_by_role("link").all()[:2]
    found += walk(page, [link.get_attribute("href") for link in newest])
    assert page.goto(f"{HOME}lessons/none/").status == 404
    found += faults_on_every_screen(page)
    assert not found, "\n".join(found)
