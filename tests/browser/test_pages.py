import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.actions import EXERCISE, LESSON, press, sign_in, submit
from tests.courseapp.material import FLIPPED


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_pages_pass_axe_and_fit_the_screen(page, site, scheme, width):
    def check():
        results = Axe().run(page)
        assert not results.violations_count, f"{page.url}\n{results.generate_report()}"
        assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url

    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    page.goto("/")
    check()
    sign_in(page, site.command("signin_link", "instructor").stdout.strip())
    check()
    page.goto(LESSON)
    quiz = page.locator("#question-conv-weight-shape")
    quiz.get_by_label("Shape").fill(f"1x{width}")
    press(quiz, "Check")
    expect(quiz).to_contain_text("Not yet")
    check()
    page.goto(EXERCISE)
    submit(page, FLIPPED, "known mistake")
    check()
    page.get_by_role("link", name="Answers").click()
    check()
    page.get_by_role("row").nth(2).get_by_role("link").click()
    check()


def test_a_quiz_says_when_an_answer_did_not_arrive_and_keeps_it(page, username):
    page.goto(LESSON)
    quiz = page.locator("#question-conv-weight-shape")
    quiz.get_by_label("Shape").fill("1x2")
    page.context.set_offline(True)
    press(quiz, "Check")
    expect(quiz.get_by_role("alert")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    press(quiz, "Check")
    expect(quiz).to_contain_text("Not yet")
    press(quiz, "Show solution")
    expect(quiz.locator(".solution")).to_be_focused()
    press(quiz, "Try another")
    expect(quiz.get_by_label("Shape")).to_have_value("")
