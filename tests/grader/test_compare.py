import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.checks import assert_close, assert_equal


@given(st.integers(0, 2**32), st.integers(-6, 6))
def test_the_tolerance_scales_so_float32_passes_and_zeros_do_not(seed, exponent):
    rng = np.random.default_rng(seed)
    a, b = rng.normal(size=(4, 200)) * 10.0**exponent, rng.normal(size=(200, 3))
    assert_close(a.astype(np.float32) @ b.astype(np.float32), a @ b)
    for wrong in (np.zeros((4, 3)), a @ b * 1.001):
        with pytest.raises(AssertionError):
            assert_close(wrong, a @ b)


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        ([[1, 2]], np.array([[1.0, 2.0]])),
        (np.float32(0.1), 0.1),
        (np.array([1 + 1e-9j]), [1.0]),
        (20490.0, 20490),
        (10**30, 10**30),
        ([2, 3], (2, 3)),
        ([-np.inf, 1], [-np.inf, 1]),
        (np.array([True, False]), [1.0, 0.0]),
        ({"a": 1.0, "extra": None}, {"a": 1.0}),
    ],
)
def test_equal_values_pass_in_any_form(got, expected):
    assert assert_close(got, expected) is None


@pytest.mark.parametrize(
    ("got", "expected", "words"),
    [
        (np.ones((2, 3, 5, 4)), np.ones((2, 3, 4, 4)), r"axis 2 \(height\) is 5, not 4\.$"),
        (np.ones((1, 3)), np.ones((2, 3)), "axis 0 is 1, not 2"),
        (np.ones((3, 4, 4)), np.ones((1, 3, 4, 4)), "number of axes is 3, not 4"),
        (20491, 20490, "should be 20490, but it is 20491"),
        (2**60 + 1, 2**60, "should be"),
        (10**30 + 1, 10**30, "should be"),
        (np.uint8([0]), np.uint8([1]), "should be 1"),
        ([1.0, np.nan], [1.0, 2.0], r"The first, \[1\], should be 2, but it is nan"),
        ([np.inf], [-np.inf], "should be -inf"),
        ([[1], [1, 2]], [[1, 1], [1, 2]], "should be an array of shape"),
        ("1.0", 1.0, "should be a number"),
        (None, np.ones(2), "no `return`"),
        (np.ones(2), (np.ones(2), 1.0), "a tuple of 2 values"),
        ((np.ones(2), 2.0), (np.ones(2), 1.0), r"The output\[1\] should be 1"),
        ({}, {"mean": 1.0}, "keys"),
    ],
)
def test_a_difference_is_named(got, expected, words):
    with pytest.raises(AssertionError, match=words):
        assert_close(got, expected)


def test_expecting_nan_is_the_authors_error():
    with pytest.raises(ValueError, match="not numbers"):
        assert_close([np.nan], [np.nan])


def test_assert_equal_takes_a_list_for_a_tuple_but_no_other_value():
    assert_equal([2, np.int64(3)], (2, 3))
    for wrong in ((2, 4), (2, 3, 1), None, (2, np.nan), "23"):
        with pytest.raises(AssertionError, match=r"should be `\(2, 3\)`"):
            assert_equal(wrong, (2, 3))
