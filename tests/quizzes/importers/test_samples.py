"""Real chapters, from the folder that TENSORGRADE_SAMPLES names."""

import re

import pytest

from courseapp.accounts.models import User
from courseapp.classes.models import Class
from quizzes.storage import publish

KEYS = {
    2: ("choice", "No"),
    3: ("number", "32"),
    4: ("number", "75"),
    9: ("shape", "(20, 8, 3, 3)"),
    10: ("shape", "(32, 16, 20, 20)"),
    11: ("shape", "(64, 32, 7, 7)"),
    13: ("choice", "No"),
    14: ("choice", "No"),
    15: ("choice", "No"),
}


@pytest.fixture(scope="module")
def cnn(convert, chapters):
    return convert(chapters / "cnn-chapter.md")


@pytest.fixture(scope="module")
def endings(chapters):
    """The last words of each of the chapter's answers."""
    answers = re.findall("</summary>\n(.*)\n", (chapters / "cnn-chapter.md").read_text())
    return [max(re.split("[$`]", answer), key=len).strip() for answer in answers]


def test_the_cnn_chapter_has_its_quizzes_in_order_with_their_keys(cnn, endings):
    assert len(cnn.variants) == 15
    for number, (variant, ending) in enumerate(zip(cnn.variants, endings, strict=True), 1):
        type, key = KEYS.get(number, ("self-check", "Anything"))
        assert variant.name == type
        assert variant.mark(variant.read_text(key)).score == (1 if number in KEYS else None)
        assert ending in variant.solution.explanation


def test_the_cnn_chapter_keeps_its_content_and_reports_its_faults(cnn):
    counts = [cnn.html.count(tag) for tag in ("<convolution-explorer ", "<table>", "<details>")]
    assert counts == [1, 3, 4]
    assert ":::" not in cnn.html
    assert (cnn.lines("pics/cnn.png is missing"), cnn.lines("stray")) == ([3], [365])
    assert len(cnn.lines("guessed")) == len(KEYS)
    assert not cnn.report.skipped
    assert "InspectableCNN" not in cnn.stored


def test_no_page_has_an_answer_until_it_is_asked_for(cnn, endings, db, client):
    klass = Class.objects.create(slug="c", title="C", course=publish(cnn.course).course)
    user = User.objects.create(username="ada")
    klass.enrolments.create(user=user, role="student")
    client.force_login(user)
    quizzes = [f"quizzes/{id}/" for id in cnn.lesson.question_ids]
    pages = [client.get(f"/classes/c/{p}") for p in ["", f"lessons/{cnn.lesson.id}/", *quizzes]]
    assert {page.status_code for page in pages} == {200}
    for secret in ("InspectableCNN", "pooled_2", "20, 8, 3, 3", *endings):
        assert not any(secret in page.text for page in pages)
    seen = re.search(r'name="_seen" value="(\w+)"', pages[-1].text)[1]
    shown = client.post(f"/classes/c/{quizzes[-1]}", {"_seen": seen, "_action": "solution"})
    assert endings[-1] in shown.text


@pytest.mark.parametrize(
    ("name", "opening"),
    [
        ("carpentries-advanced-layer-types.md", r":+ *solution"),
        ("coderefinery-test-design.md", r"`+\{solution\}"),
        ("javascript-questions.md", r"<details><summary><b>Answer"),
        ("plymi-generators-and-comprehensions.md", r"## .*Solutions"),
    ],
)
def test_other_chapters_lose_each_answer_and_say_where(convert, chapters, name, opening):
    converted = convert(chapters / name)
    lines = (chapters / name).read_text().split("\n")
    starts = [number for number, line in enumerate(lines, 1) if re.match(opening, line.strip())]
    assert starts
    assert set(starts) <= set(converted.lines("looks like an answer"))
    assert not re.search("Answer:|# Solution|: Solution|correct solution", converted.stored)
    assert len(converted.html) > 3000


def test_plain_text_becomes_a_lesson_with_its_maths(convert, chapters):
    assert convert(chapters / "cnn-blog.txt").html.count('<math display="block">') >= 4
