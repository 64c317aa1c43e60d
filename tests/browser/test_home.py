from playwright.sync_api import expect

from tests.browser.actions import EXERCISE, LESSON, press, write

HOME = "/classes/demo/"


def resume(page):
    page.goto(HOME)
    page.get_by_role("link", name="Continue", exact=True).click()


def test_one_click_leads_back_to_what_was_last_read_answered_or_typed(page, username):
    expect(page.get_by_role("link", name="Start", exact=True)).to_be_visible()
    with page.expect_response("**/bookmark/"):
        page.goto(LESSON)
    heading = page.locator("article > h2").nth(1)
    with page.expect_response("**/bookmark/"):
        heading.evaluate("heading => heading.scrollIntoView()")
    resume(page)
    expect(heading).to_be_in_viewport()

    page.goto(f"{HOME}quizzes/conv-weight-shape/")
    page.get_by_label("Shape").fill("1x2")
    press(page, "Check")
    expect(page.locator("main")).to_contain_text("Not yet")
    with page.expect_response("**/bookmark/"):
        resume(page)
    expect(page.locator("#question-conv-weight-shape")).to_be_in_viewport()

    page.goto(EXERCISE)
    with page.expect_response("**/draft/"):
        write(page, "# so far")
    resume(page)
    expect(page.locator("#editor")).to_contain_text("so far")
