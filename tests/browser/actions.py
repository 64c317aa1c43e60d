from playwright.sync_api import expect

EXERCISE = "/classes/demo/exercises/conv2d/"
LESSON = "/classes/demo/lessons/convolution/"


def press(scope, name):
    scope.get_by_role("button", name=name).first.click()


def sign_in(page, link):
    page.goto(link)
    press(page, "Sign in")


def write(page, code):
    """Pastes over everything in the editor."""
    page.locator("#editor").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(code)


def code_in(page):
    return page.evaluate("ace.edit('editor').getValue()")


def submit(page, code, verdict, button="Submit"):
    write(page, code)
    press(page, button)
    expect(page.locator("#verdict:not([aria-busy])")).to_contain_text(verdict)
