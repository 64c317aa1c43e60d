from fractions import Fraction

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from quizzes.reading.grids import split_grid
from quizzes.reading.numbers import read_number
from quizzes.reading.options import read_options
from quizzes.reading.shapes import read_shape
from quizzes.reading.typed import Unreadable

FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


SPELLINGS = """
    4640 | 4,640 | 4 640 | 4\u202f640 | 4'640 | 4_640 | 4640.0 | 4640,0 | 4.64e3 | 4,64E+3 | +4640
    | 4,640.00 | 4.640,0 | 32*(16*3*3+1) | 32 × (16·3² + 1) | 32(16x9+1) | 2^5 * 145 | 2**5*145
    | 9280/2 | floor(9281/2) | ⌊9281/2⌋ | 9281//2 | answer: 4640 | Answer = 4640. | = 4640 | N=4640
    | The answer is 4640 | 4640 weights | 4,640 trainable parameters. | 4640 (with biases)
    | 32*145 = 4640 | n = 4608 + 32 = 4640 params | `4640` | **4640** | "4640" | $4640$ | (4640)
    | \ufeff4640\u200b | 4.64 thousand | about 4640 | 4640px | 4640 in total
"""


@pytest.mark.parametrize("text", SPELLINGS.split("|"))
def test_spellings_of_a_whole_number(text):
    assert read_number(text, like=Fraction(4640)) == 4640


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("−3", -3),
        ("– 3", -3),
        ("0,125", "1/8"),
        (",5", "1/2"),
        ("2,5", "5/2"),
        ("1.125", "9/8"),
        ("½", "1/2"),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("10⁻³", "1/1000"),
        ("3.e-01", "3/10"),
        ("1,00,000", 100_000),
        ("1.000.000", 10**6),
        ("Three", 3),
        ("ln(100) ≈ 4.61", "4.61"),
        ("4.61 (natural log)", "4.61"),
        (str(10**40 + 1), 10**40 + 1),
    ],
)
def test_other_numbers(text, value):
    assert read_number(text) == Fraction(value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("4,640", "Write 4640 for the large number, or 4.64 "),
        ("9**9**9", "too large"),
        ("1e999999999", "too large"),
        ("2^4000*2^4000", "too large"),
        ("(" * 200 + "1", "nested"),
        ("1/0", "divides by zero"),
        ("3*(4+", "missing after “3\\*\\(4\\+”"),
        ("3 $ 4", "“\\$” after “3”"),
        ("75 or 76", "“or”"),
        ("75, 76", "after “75”"),
        ("a=3, b=4", "after “3”"),
        ("7 5", "“5” after “7”"),
        ("75\n100", "several lines"),
        ("12k", "“k”"),
        ("12 M", "“M”"),
        ("5 squared", "“squared”"),
        ("5!", "“!”"),
        ("50%", "“%”"),
        ("1½", "after “1”"),
        ("1,2,3", "odd places"),
        ("ln(100)", "“ln” is not worked out for you. Work out its value"),
        ("-2 np.log(0.1)", "Work out its value"),
        ("loss = ln 100", "Work out its value"),
        ("√2", "Work out its value"),
        ("nan", "at the start"),
        ("it is not 75", "“not”"),
        ("n != 75", "at the start"),
    ],
)
def test_a_doubtful_number_is_sent_back(text, message):
    with pytest.raises(Unreadable, match=message):
        read_number(text, like=Fraction(1, 2))


def test_a_point_before_three_digits_is_queried_only_where_it_may_group_thousands():
    with pytest.raises(Unreadable, match="two things"):
        read_number("4.640", like=Fraction(4640))
    assert read_number("75.000", like=Fraction(75)) == 75


def test_arithmetic_can_be_forbidden_and_units_are_ignored():
    assert read_number("3*5*5 = 75", arithmetic=False) == 75
    assert read_number("-7.5e1 %", arithmetic=False, unit="%") == -75
    assert read_number("75mb", unit="MB") == 75
    for text in ("3*5*5", "floor(75.5)", "3(25)", "150/2"):
        with pytest.raises(Unreadable, match="no arithmetic"):
            read_number(text, arithmetic=False)


@given(
    st.integers(-(10**60), 10**60), st.sampled_from([",", " ", "'", "\u00a0", ""]), st.booleans()
)
def test_any_integer_is_read_exactly(number, separator, wide):
    text = f"{number:,}".replace(",", separator).translate(FULL_WIDTH if wide else {})
    assert read_number(text, like=Fraction(number)) == number


@given(
    st.recursive(
        st.integers(1, 99).map(str),
        lambda inner: st.tuples(inner, st.sampled_from("+-*"), inner, st.booleans()).map(
            lambda t: ("({} {} {})" if t[3] else "{}{}{}").format(*t)
        ),
        max_leaves=12,
    )
)
def test_arithmetic_agrees_with_python(text):
    assert read_number(text) == eval(text)


@given(
    st.lists(st.integers(1, 99), min_size=1, max_size=6),
    st.sampled_from([", ", ",", "x", "X", " × ", " ", "*", "; ", " by ", "\t", "\n"]),
    st.sampled_from(["{}", "({})", "[{}]", "torch.Size([{}])", "y.shape = ({}).", "Shape: `{}`"]),
    st.booleans(),
)
def test_any_spelling_of_a_shape(sizes, separator, form, wide):
    text = form.format(separator.join(map(str, sizes))).translate(FULL_WIDTH if wide else {})
    assert read_shape(text) == tuple(sizes)


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("(20, 8, 3, 3,)", (20, 8, 3, 3)),
        ("(10,)", (10,)),
        ("(64, 32*7*7)", (64, 1568)),
        ("(N=2, C=3, H=4, W=5)", (2, 3, 4, 5)),
        ("N=2, C=3", (2, 3)),
        ("(1,3,224,224)", (1, 3, 224, 224)),
        ("(64,128)", (64, 128)),
        ("(64,128,7, 7)", (64, 128, 7, 7)),
        ("(8, 3,224,224)", (8, 3, 224, 224)),
        ("64 128 128", (64, 128, 128)),
        ("(2, 13.0)", (2, 13)),
    ],
)
def test_other_shapes(text, shape):
    assert read_shape(text) == shape


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(20, 8, 3", "never closed"),
        ("(20, 8) or (8, 20)", "whole number"),
        ("(20,, 3)", "number 2 is missing"),
        ("(20, 8.5)", "number 2, “8.5”"),
        ("(-1, 8)", "number 1"),
        ("(N, 8)", "number 1, “N”"),
        ("(20, 8 3)", "comma is missing"),
        ("(64, 1,568)", "Write 1568 or 1, 568"),
        ("64 x 1,568", "one size or several"),
        ("()", "no sizes"),
    ],
)
def test_a_doubtful_shape_is_sent_back(text, message):
    with pytest.raises(Unreadable, match=message):
        read_shape(text)


def table(separator, decimal="."):
    return lambda a: "\r\n".join(
        separator.join(f"{cell:g}".replace(".", decimal) for cell in row) for row in a
    )


@given(
    arrays(
        np.float32,
        array_shapes(min_dims=2, max_dims=2, max_side=16),
        elements=st.integers(-99, 99).map(lambda n: n / 4),
    ),
    st.sampled_from(
        [
            repr,
            str,
            lambda a: str(a.tolist()),
            lambda a: str([list(row) for row in a]),
            lambda a: f"y = {torch.tensor(a, requires_grad=True)[None, None] * 1}",
            *(table(separator) for separator in ("\t", ",", ", ", " ", " | ")),
            *(table(separator, decimal=",") for separator in ("\t", ";", " ")),
        ]
    ),
)
def test_a_grid_is_read_however_it_was_printed(array, print_):
    cells = split_grid(print_(array), *array.shape)
    assert [[read_number(cell) for cell in row] for row in cells] == array.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "4 5; 6 4",
        "4 5 / 6 4",
        "My result\n```text\n| 4 | 5 |\n|---|---|\n| 6 | 4 |\n```",
        "4,5,6,4",
        "((4, 5), (6, 4))",
        "[4 5;6 4]",
    ],
)
def test_a_grid_as_people_type_it(text):
    assert split_grid(text, 2, 2) == [["4", "5"], ["6", "4"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [("1 2\n3", "row 2 has 1"), ("1 2\n3 4\n5 6", "not 3"), ("[[1,2],[3,4],5]", "outside")],
)
def test_a_grid_of_another_size_is_sent_back(text, message):
    with pytest.raises(Unreadable, match=message):
        split_grid(text, 2, 2)


def test_an_option_is_found_by_its_words_before_its_letter():
    assert read_options("`relu`.", ["`ReLU`", "Tanh"]) == [0]
    assert read_options("B)", ["ReLU", "Tanh"]) == [1]
    assert read_options("b", ["b", "c", "a"]) == [0]
    assert read_options("k", ["K", "k"]) == [1]
    assert read_options("y", ["No", "Yes"]) == [1]
    assert read_options("3, 3", ["3", "3, 3"]) == [1]
    with pytest.raises(Unreadable):
        read_options("1", ["3", "5"])
