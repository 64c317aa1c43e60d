"""What is particular to each type."""

from collections import Counter

import pytest
from django.template.loader import render_to_string

from quizzes.reading.typed import Unreadable
from tests.quizzes.samples import TRACE, mark, quiz, sample


@pytest.mark.parametrize(
    ("text", "slip", "words"),
    [
        ("64 7 7 32", "channels-last", "channels last"),
        ("32 7 7", "batch-dropped", "batch axis"),
        ("32 64 7 7", "axes-out-of-order", "wrong order"),
        ("64 16 7 7", None, "second (channels) axis is off"),
        ("64 32 8 8", None, "third (height) and fourth (width) axes are off"),
        ("64 1568", None, "has 2 axes"),
    ],
)
def test_a_wrong_shape_is_diagnosed(text, slip, words):
    result = mark(sample("shape").variant(0), text)
    assert (result.score, result.slip) == (0, slip)
    assert words in result.feedback


def test_the_inputs_of_a_choice_are_the_same_whichever_option_is_right():
    pages = set()
    for right in "xyz":
        options = ", ".join(f"{{text: {text}, correct: {text == right}}}" for text in "xyz")
        widget = quiz(f"type: choice\noptions: [{options}]").variant(7).widget("w")
        pages.add(render_to_string(widget.template, {"widget": widget}))
    assert len(pages) == 1


def test_the_right_option_is_equally_often_in_each_place():
    choice = quiz("type: choice\noptions: [{text: x, correct: true}, {text: y}, {text: z}]")
    places = Counter(choice.variant(seed).entry_from_text("x")["answer"] for seed in range(600))
    assert all(160 < places[place] < 240 for place in "012")


@pytest.mark.parametrize(("text", "score"), [("a", 0.5), ("a b c", 0), ("a, c", 0), ("b\na", 1)])
def test_ticking_everything_earns_nothing(text, score):
    assert mark(sample("choice").variant(3), text).score == score


def test_a_concept_needs_the_reason_as_well_as_the_verdict():
    result = mark(sample("concept").variant(1), "No\nA maximum is the same wherever it is found.")
    assert (result.score, result.wrong) == (0, ["reason"])
    assert "within one window" in result.feedback


def test_wrong_cells_of_a_tensor_are_named_and_the_rest_earn_credit():
    variant = quiz("type: tensor\nanswer: [[4, 5], [6, 4]]").variant(0)
    result = mark(variant, "4 5\n7 4")
    assert (result.score, result.wrong) == (0.75, ["cell-1-0"])
    assert mark(variant, "4 6\n5 4").slip == "transposed"
    with pytest.raises(Unreadable, match="Row 1, column 2 is empty") as error:
        variant.read({"cell-0-0": "4"})
    assert error.value.field == "cell-0-1"


def test_one_slip_in_a_trace_costs_once():
    text = TRACE.replace("28", "26").replace("14", "13").replace("3136", "2704")
    result = mark(sample("trace").variant(0), text.replace("31370", "27,050"))
    assert (result.wrong, result.slip) == (["cell-1-shape"], "padding-ignored")
    assert len(result.carried) == 4
    assert result.score == pytest.approx(12 / 13)


def test_a_trace_may_return_to_the_truth_after_a_row_that_nothing_follows_from():
    result = mark(sample("trace").variant(0), TRACE.replace("(16, 28, 28); 0", "(5,); 0"))
    assert (result.wrong, result.carried) == (["cell-2-shape"], [])


def test_a_trace_with_absurd_sizes_is_just_wrong():
    result = mark(sample("trace").variant(0), TRACE.replace("(16, 28, 28)", "(16, 1e999, 0)"))
    assert result.wrong == ["cell-1-shape"]


def test_a_receptive_field_follows_the_students_own_jump():
    variant = quiz("""
type: trace
input: (1, 28, 28)
ask: receptive_field, jump
layers:
  - conv(16, 3, padding=1)
  - max_pool(2)
  - conv(32, 3, padding=1)
  - max_pool(2)""").variant(0)
    assert mark(variant, "3×3, 1\n4, 2\n8, 2\n10, 4").score == 1
    assert mark(variant, "3 1\n4 1\n6 1\n7 2").wrong == ["cell-2-jump"]


def test_a_list_left_as_it_was_dealt_earns_nothing():
    for seed in range(50):
        variant = sample("ordering").variant(seed)
        assert variant.mark(variant.read({"order": "0,1,2,3"})).score == 0
    assert mark(variant, "b a c d").score == pytest.approx(2 / 3)


def test_items_may_share_a_match_and_rich_matches_get_letters():
    variant = quiz("""
type: matching
pairs: [{item: one, match: $x$}, {item: two, match: $y$}, {item: three, match: $x$}]""").variant(0)
    assert mark(variant, "one: x\ntwo: x\nthree: x").score == pytest.approx(2 / 3)
    assert variant.widget("w").view["menu"] == ["A", "B"]


def test_short_text_keeps_what_matters():
    variant = quiz("type: text\nanswers: [nn.ReLU, x-1]\ncase_sensitive: true").variant(0)
    scores = [mark(variant, text).score for text in ("`nn.ReLU`", "nn.relu", "x−1", "x1")]
    assert scores == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("row", "slip"),
    [
        ("15; 6", None),
        ("7; 6", "earlier-strides-ignored"),
        ("27; 6", "own-stride-counted"),
        ("9; 6", "dilation-ignored"),
        ("18; 6", "whole-kernel-added"),
        ("15; 2", "own-stride-only"),
        ("15; 5", "strides-added"),
    ],
)
def test_a_wrong_field_or_jump_is_diagnosed(row, slip):
    trace = quiz("""
type: trace
input: (1, 64, 64)
ask: [receptive_field, jump]
layers:
  - conv(4, 3, stride=3)
  - conv(4, 3, stride=2, dilation=2)
""")
    result = mark(trace.variant(0), f"3; 3\n{row}")
    assert (result.slip, result.score) == (slip, 0.75 if slip else 1)
