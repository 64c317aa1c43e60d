import random
import re

import pytest
import torch
from playwright.sync_api import expect

from tests.browser.actions import open_class, press, sign_in
from tests.browser.audit import faults_on_every_screen

LESSONS = "/classes/explorer/lessons"
TAG = """<convolution-explorer
  input-preset="stripe"
  input-size="5">
</convolution-explorer>"""
FILES = {
    "course.md": "---\nid: explorer\ntitle: Explorer\n---\n",
    "lessons/1-with.md": f"---\ntitle: With\n---\n{TAG}\n",
    "lessons/2-without.md": "---\ntitle: Without\n---\n::question later\n",
    "questions/later.md": f"---\ntype: number\ntitle: T\nanswer: 1\n---\n1?\n## Solution\n{TAG}\n",
}
INPUTS = ["vertical-edge", "horizontal-edge", "stripe", "diagonal", "checker", "dot", "ramp"]
KERNELS = ["ones", "identity", "vertical-edge", "horizontal-edge", "sharpen"]

REPLACE = """attributes => {
  const explorer = document.createElement("convolution-explorer");
  for (const entry of Object.entries(attributes)) explorer.setAttribute(...entry);
  document.querySelector("convolution-explorer").replaceWith(explorer);
}"""
READ = """grids => grids.map(grid => [...grid.querySelectorAll("[role=row]")].map(row =>
  [...row.querySelectorAll("input, button")].map(cell =>
    Number((cell.value || cell.textContent).replace("−", "-")))))"""


@pytest.fixture(scope="module")
def links(site):
    return open_class(site, "explorer", {path: text.encode() for path, text in FILES.items()})


@pytest.fixture
def explorer(page, links):
    sign_in(page, links.pop())
    page.goto(f"{LESSONS}/with/")
    found = page.get_by_role("group", name="Convolution explorer")
    expect(found).to_be_visible()
    return found


def embed(explorer, **attributes):
    explorer.page.evaluate(REPLACE, {k.replace("_", "-"): str(v) for k, v in attributes.items()})


def grids(explorer, name):
    return explorer.locator(f"[role=grid][aria-label^='{name}']")


def read(explorer, name):
    return torch.tensor(grids(explorer, name).evaluate_all(READ), dtype=torch.float64)


def cell(explorer, name, row, column, index=0):
    return grids(explorer, name).nth(index).get_by_label(f"row {row}, column {column}").first


def keys(page, text):
    for key in text.split():
        page.keyboard.press(key)


def test_its_numbers_are_torchs(explorer):
    rng, possible = random.Random(0), 0
    for case in range(40):
        layer = {"stride": rng.randint(1, 4), "padding": rng.randint(0, 4)}
        layer["dilation"] = rng.choice([1, 1, 2, 3, 4])
        k, filters = rng.randint(1, 5), rng.randint(1, 3)
        embed(
            explorer,
            input_preset="random" if case % 2 else INPUTS[case // 2 % len(INPUTS)],
            kernel_preset="random" if case % 3 else KERNELS[case // 3 % len(KERNELS)],
            input_size=rng.randint(1, 10),
            kernel_size=k,
            input_channels=rng.randint(1, 4),
            output_channels=filters,
            **layer,
        )
        for name in ("Input", "Kernel"):
            cell(explorer, name, 0, 0).fill(str(rng.randint(-9999, 9999) / 100))
        x = read(explorer, "Input")
        if not grids(explorer, "Output").count():
            expect(explorer.get_by_role("alert")).to_contain_text("There is no output")
            with pytest.raises(RuntimeError, match="Kernel size can't be greater"):
                torch.conv2d(x, read(explorer, "Kernel")[None], **layer)
            continue
        possible += 1
        y = read(explorer, "Output")
        row, column = rng.randrange(len(y[0])), rng.randrange(len(y[0]))
        for index in range(filters):
            cell(explorer, "Output", row, column, index).focus()
            w = read(explorer, "Kernel")
            torch.testing.assert_close(y[index], torch.conv2d(x, w[None], **layer)[0])
        window = torch.nn.functional.unfold(x, k, **layer)[:, row * len(y[0]) + column]
        working = re.sub("[()]", "", " ".join(explorer.locator(".cx-term").all_text_contents()))
        terms = re.findall(r"(-?[\d.]+)×(-?[\d.]+)", working.replace("−", "-"))
        expected = torch.stack([window, w.flatten()], 1).tolist()
        assert [[float(value), float(weight)] for value, weight in terms] == expected
        result = explorer.locator(".cx-total strong").text_content()
        assert float(result.replace("−", "-")) == y[-1, row, column]
        assert explorer.locator(".cx-formula").text_content().endswith(f"+1={len(y[0])}")
        assert explorer.locator(".cx-lit").count() == w.numel()
    assert 20 < possible < 40


def test_it_is_used_by_keyboard_alone(explorer, page):
    assert read(explorer, "Output").tolist() == [[[3, 0, -3]] * 3]
    cell(explorer, "Input", 0, 0).focus()
    keys(page, "ArrowDown ArrowRight ArrowLeft - 2 , 5 Tab 2 Tab")
    expect(cell(explorer, "Output", 0, 0)).to_be_focused()
    assert read(explorer, "Output")[0, :, 0].tolist() == [5.5, -2, 3]
    keys(page, "ArrowDown End")
    expect(explorer.locator(".cx-working")).to_contain_text("Output, row 1, column 2")
    keys(page, "Tab Enter")
    expect(explorer.get_by_role("status")).to_have_text("Output, row 1, column 1 is 0.")
    keys(page, "Tab Tab Space Space")
    expect(explorer.get_by_role("status")).to_have_text("Output, row 2, column 0 is 3.")
    keys(page, "Shift+Tab " * 10 + "ArrowDown")
    expect(explorer.get_by_label("Stride")).to_be_focused()
    expect(explorer.get_by_role("status")).to_have_text("The output is 2 by 2.")
    assert read(explorer, "Input")[0, 1, 0] == -2.5
    assert not faults_on_every_screen(page)
    press(explorer, "Reset")
    assert read(explorer, "Output").tolist() == [[[3, 0, -3]] * 3]


def test_play_fills_the_output_and_stops_at_its_end(explorer, page):
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 60)
    press(explorer, "Play")
    page.clock.run_for(1500)
    expect(explorer.locator(".cx-ahead")).to_have_count(6)
    page.clock.run_for(10_000)
    expect(explorer.get_by_role("status")).to_have_text("Output, row 2, column 2 is −3.")
    expect(explorer.get_by_role("button", name="Play")).to_be_visible()
    window = explorer.locator(".cx-window").first
    expect(window).not_to_have_css("transition-duration", "0s")
    page.emulate_media(reduced_motion="reduce")
    expect(window).to_have_css("transition-duration", "0s")


def test_what_cannot_be_used_is_explained(explorer, page):
    embed(explorer, input_preset="<b>cat", kernel_preset=" Vertical Edge", stride=0, dilation=4)
    expect(explorer).to_contain_text('input-preset="<b>cat" is not one of vertical-edge, ')
    expect(explorer).to_contain_text('stride="0" is not a whole number from 1 to 4, so 1 is used')
    expect(explorer).not_to_contain_text("kernel-preset")
    expect(explorer.get_by_role("alert")).to_contain_text("spans 9 cells, but the input has only 7")
    expect(explorer.get_by_role("button", name="Play")).to_be_disabled()
    assert not faults_on_every_screen(page)
    explorer.get_by_label("Padding").select_option("1")
    expect(explorer.get_by_role("alert")).to_be_empty()
    weight = cell(explorer, "Kernel", 0, 0)
    weight.fill("lots")
    weight.press("Tab")
    expect(explorer.get_by_role("alert")).to_contain_text("“lots” is not a number")
    expect(weight).to_have_value("−1")


def test_a_wide_layer_fits_a_phone(explorer, page):
    embed(explorer, input_size=6, padding=4, kernel_size=5, stride=4, output_channels=2)
    cell(explorer, "Kernel", 0, 0).fill("-999.99")
    assert not faults_on_every_screen(page)


def test_it_is_fetched_only_once_a_page_holds_one(explorer, page):
    page.goto(f"{LESSONS}/without/")
    fetched = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert [
        url.rpartition("/")[2] for url in fetched if "/explorer/" in url and "/static/" in url
    ] == ["load.js"]
    page.get_by_role("textbox").fill("1")
    press(page, "Check")
    expect(explorer).to_contain_text("Output size")


def test_arrows_leave_a_cell_that_was_just_typed_in(explorer, page):
    cell(explorer, "Input", 0, 1).click()
    keys(page, "4 ArrowLeft 5 ArrowLeft 6 ArrowRight F2 ArrowLeft 1")
    assert read(explorer, "Input")[0, 0, :2].tolist() == [6, 14]


def test_the_size_formula_has_only_the_terms_in_use(explorer):
    formula = explorer.locator(".cx-formula math")
    expect(formula).to_have_text(["n−k+1", "=5−3+1=3"])
    for setting, text in (
        ("Padding", "n+2p−k+1"),
        ("Stride", "⌊n+2p−ks⌋+1"),
        ("Dilation", "⌊n+2p−d(k−1)−1s⌋+1"),
    ):
        explorer.get_by_label(setting).select_option("2")
        expect(formula.first).to_have_text(text)
