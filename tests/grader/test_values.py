import tracemalloc
from types import ModuleType

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from msgspec import msgpack

from grader.cells import tokens
from grader.cells.messages import Returned
from grader.cells.servant import Servant
from tests.grader.replies import read

ARRAYS = arrays.arrays(
    arrays.boolean_dtypes() | arrays.integer_dtypes() | arrays.floating_dtypes(sizes=(32, 64)),
    arrays.array_shapes(min_dims=0, min_side=0, max_side=3),
)
TEXT = st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"]), max_size=5)
SINGLES = st.none() | st.booleans() | st.integers(-(2**200), 2**200) | st.floats() | TEXT | ARRAYS
VALUES = st.recursive(
    SINGLES,
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(TEXT, inner),
    max_leaves=10,
)
COUNTS = st.sampled_from([0, 1, 2, 3, 8, 1 << 31])
TOKENS = st.lists(
    st.none()
    | st.floats()
    | st.integers(-2, 2)
    | TEXT
    | st.builds(
        tokens.Group, st.sampled_from(["list", "tuple", "dict"]), COUNTS, st.none() | COUNTS
    )
    | st.builds(tokens.Ref, COUNTS)
    | st.builds(tokens.BigInt, st.binary(max_size=200))
    | st.builds(
        tokens.Array,
        st.sampled_from(["<f8", "|b1", "<u8", "<c8", "|O", "<U1", "V8", "f8,f8"]),
        st.lists(COUNTS, max_size=3).map(tuple),
        st.sampled_from([b"", b"\2", bytes(8), b"\xff" * 16]),
    ),
    max_size=6,
)


def encoded(value):
    return msgpack.encode(Returned(Servant(ModuleType("m"), ()).flatten(value)))


@given(VALUES)
def test_a_plain_value_arrives_as_it_left(value):
    np.testing.assert_equal(read(encoded(value)), value)


@given(ARRAYS)
def test_an_array_keeps_its_shape_whatever_its_layout(array):
    arrived = read(encoded(array.T))
    assert arrived.shape == array.T.shape
    assert arrived.flags.writeable


@given(st.binary(max_size=100))
def test_any_bytes_are_refused_or_are_what_they_spell(data):
    assert read(data) is None or msgpack.decode(data)


@given(VALUES, st.data())
def test_a_reply_that_is_cut_short_is_refused_and_a_damaged_one_never_raises(value, data):
    frame = bytearray(encoded(value))
    position = data.draw(st.integers(0, len(frame) - 1))
    assert read(frame[:position]) is None
    frame[position] = data.draw(st.integers(0, 255))
    read(frame)


@given(TOKENS)
def test_no_tokens_make_an_array_of_objects_or_text(spelling):
    value = read(msgpack.encode(Returned(spelling)))
    assert not isinstance(value, np.ndarray) or value.dtype.kind in "biufc"


@pytest.mark.parametrize(
    "frame",
    [
        b"\x92\xa8Returned" + b"\x91" * 1_000_000,
        b"\x92\xa8Returned\xdd\xff\xff\xff\xff",
        b"\x92\xa8Returned\xdd\x00\x10\x00\x00" + bytes(1 << 20),
        msgpack.encode(Returned([0, *[tokens.Group("list", 1)] * 100])),
        msgpack.encode(Returned([tokens.Array("<f8", (1 << 31, 1 << 31, 0), b"")])),
        msgpack.encode(Returned([*range(10_000), tokens.Group("dict", 10_000)])),
    ],
    ids=["deep", "claims a long list", "long", "deep once built", "empty but vast", "many keys"],
)
def test_a_bomb_is_refused_in_little_memory(frame):
    read(b"")
    tracemalloc.start()
    try:
        assert read(frame) is None
        assert tracemalloc.get_traced_memory()[1] < 10 << 20
    finally:
        tracemalloc.stop()


def test_what_is_not_plain_stays_behind():
    loop = []
    loop.append(loop)
    first, second, third = read(encoded([object(), {frozenset(): 1}, loop]))
    assert [repr(first), repr(second), repr(third)] == ["<object>", "<dict>", "[<list>]"]
