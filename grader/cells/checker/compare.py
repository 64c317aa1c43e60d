"""Compare what a program returned with what it should have, and say how they differ."""

import math
import reprlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NoReturn

import numpy as np
from numpy.typing import NDArray

from grader.cells.checker.programs import Handle

IMAGE_AXES = ("batch", "channel", "height", "width")

# However large a whole number is, the one next to it is wrong.
_INTEGER_ERROR = 0.01

Flaw = Literal["type", "shape", "values"]
Size = int | tuple[int, int]


@dataclass(frozen=True)
class Window:
    """How each output cell comes from a patch of `image`, so that the patch can be lit."""

    image: Any
    size: Size
    stride: Size = 1
    padding: Size = 0
    dilation: Size = 1
    # As in pooling, an output channel reads only the same channel of the image.
    per_channel: bool = False


@dataclass
class Comparison:
    name: str
    got: Any
    expected: Any
    allowed: float = 0.0
    window: Window | None = None
    flaw: Flaw | None = None


# The comparisons of the case that is running. They are the evidence for a diagnosis.
recorded: list[Comparison] = []


class Mismatch(AssertionError):
    pass


def assert_close(
    got: Any,
    expected: Any,
    *,
    tolerance: float = 1e-4,
    atol: float = 1e-12,
    name: str = "the output",
    axes: Sequence[str] = (),
    window: Window | None = None,
) -> None:
    """Fail unless the shapes are equal and no error is above a bound that scales.

    The bound is `tolerance` times the largest expected magnitude, plus `atol`. Tuples, dicts and
    lists of arrays are compared part by part; strings, None and whole numbers must be equal.
    """
    if _has_parts(expected):
        for key in _matching_keys(got, expected, name):
            part = f"{name}[{key!r}]"
            assert_close(
                got[key],
                expected[key],
                tolerance=tolerance,
                atol=atol,
                name=part,
                axes=axes,
                window=window,
            )
        return
    if isinstance(expected, str | None) or (type(expected) is int and abs(expected) >> 63):
        assert_equal(got, expected, name=name)
        return

    wanted = as_numbers(expected)
    peak = math.nan if wanted is None else float(np.abs(wanted).max(initial=0))
    if wanted is None or math.isnan(peak):
        raise ValueError(f"the expected value of {name} is not numbers: {brief(expected)}")
    given = as_numbers(got)
    allowed = tolerance * (peak if math.isfinite(peak) else largest(wanted))
    if wanted.dtype.kind in "biu":
        allowed = min(allowed, _INTEGER_ERROR)
    comparison = Comparison(name, got, wanted, allowed + atol, window)
    recorded.append(comparison)
    if given is None:
        kind = f"an array of shape {wanted.shape}" if wanted.ndim else "a number"
        fail(comparison, "type", f"should be {kind}, but it is {kind_of(got)}.")
    elif given.shape != wanted.shape:
        fail(comparison, "shape", _shape_trouble(given.shape, wanted.shape, axes))
    elif (wrong := wrong_cells(given, wanted, comparison.allowed)).any():
        fail(comparison, "values", _value_trouble(given, wanted, wrong))


def assert_equal(got: Any, expected: Any, *, name: str = "the output") -> None:
    """Fail unless two plain values, such as shapes, are equal. A list may stand for a tuple."""
    comparison = Comparison(name, got, expected)
    recorded.append(comparison)
    if not alike(got, expected, 0.0):
        fail(comparison, "values", f"should be {brief(expected)}, but it is {kind_of(got)}.")


def fail(comparison: Comparison, flaw: Flaw, trouble: str) -> NoReturn:
    comparison.flaw = flaw
    name = comparison.name
    # A name of one word is a variable's, whose case matters.
    raise Mismatch(f"{name[0].upper() + name[1:] if ' ' in name else f'`{name}`'} {trouble}")


def alike(one: Any, other: Any, allowed: float) -> bool:
    """Whether two results are the same, NaNs included. Two handles never are."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(alike(one[k], other[k], allowed) for k in one)
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(alike, one, other, [allowed] * len(one)))
    a, b = as_numbers(one), as_numbers(other)
    if a is None or b is None:
        return isinstance(one, str | int | None) and type(one) is type(other) and one == other
    if a.shape != b.shape:
        return False
    wrong = wrong_cells(a, b, allowed)
    return not wrong.any() or not (wrong & ((a == a) | (b == b))).any()


def is_array(value: Any) -> bool:
    """Whether it is an array or a tensor with at least one axis."""
    return hasattr(type(value), "ndim") and value.ndim > 0


def as_numbers(value: Any) -> NDArray[Any] | None:
    """Arrays, tensors, numbers and evenly nested lists of them, as an array; else None."""
    if hasattr(type(value), "detach"):
        value = value.detach().numpy()
    if not isinstance(value, np.ndarray):
        try:
            value = np.asarray(value)
        except (ValueError, TypeError, RuntimeError):
            return None
    return value if value.dtype.kind in "biufc" else None


def wrong_cells(got: NDArray[Any], expected: NDArray[Any], allowed: float) -> NDArray[np.bool_]:
    with np.errstate(all="ignore"):
        # Written so that NaN, which is within no bound, is wrong.
        return np.asarray(~((np.abs(difference(got, expected)) <= allowed) | (got == expected)))


def difference(got: NDArray[Any], expected: NDArray[Any]) -> NDArray[Any]:
    if got.dtype.kind in "biu" and expected.dtype.kind in "biu":
        return np.asarray(np.subtract(got, expected, dtype=np.int64, casting="unsafe"), float)
    return np.asarray(got - expected)


def largest(array: NDArray[Any]) -> float:
    """The largest finite magnitude."""
    return float(np.abs(array).max(initial=0, where=np.isfinite(array)))


def brief(value: Any) -> str:
    return f"`{reprlib.repr(tuple(value) if isinstance(value, tuple) else value)}`"


def _has_parts(expected: Any) -> bool:
    if isinstance(expected, list):
        return any(map(is_array, expected))
    return isinstance(expected, tuple | dict)


def _matching_keys(got: Any, expected: Any, name: str) -> list[Any]:
    if isinstance(expected, dict):
        if isinstance(got, dict) and got.keys() >= expected.keys():
            return list(expected)
        kind = f"a dict with the keys {brief(list(expected))}"
    elif isinstance(got, list | tuple) and len(got) == len(expected):
        return list(range(len(expected)))
    else:
        kind = f"a tuple of {len(expected)} values"
    recorded.append(comparison := Comparison(name, got, expected))
    fail(comparison, "type", f"should be {kind}, but it is {kind_of(got)}.")


def kind_of(value: Any) -> str:
    if value is None:
        return "`None`, as from a function with no `return`"
    if isinstance(value, Handle):
        return f"an object of type `{repr(value)[1:-1]}`"
    if is_array(value):
        return f"an array of shape {tuple(value.shape)}"
    if isinstance(value, tuple | list) and any(map(is_array, value)):
        return f"a {'list' if isinstance(value, list) else 'tuple'} of {len(value)} values"
    return brief(value)


def _shape_trouble(got: tuple[int, ...], wanted: tuple[int, ...], axes: Sequence[str]) -> str:
    start = f"has shape {got}, but it should be {wanted}"
    names = axes or (IMAGE_AXES if len(wanted) == len(IMAGE_AXES) else ())
    if len(got) != len(wanted):
        listed = f" ({', '.join(names)})" if names else ""
        return f"{start}: the number of axes is {len(got)}, not {len(wanted)}{listed}."
    labels = [f"axis {i} ({names[i]})" if i < len(names) else f"axis {i}" for i in range(len(got))]
    off = [
        f"{label} is {a}, not {b}"
        for label, a, b in zip(labels, got, wanted, strict=True)
        if a != b
    ]
    return f"{start}: {'; '.join(off)}."


def _value_trouble(got: NDArray[Any], wanted: NDArray[Any], wrong: NDArray[np.bool_]) -> str:
    index = first(wrong)
    values = f"should be {_number(wanted[index])}, but it is {_number(got[index])}."
    if wrong.size == 1:
        return values
    return (
        f"is wrong in {int(wrong.sum())} of {wrong.size} cells. The first, {list(index)}, {values}"
    )


def first(wrong: NDArray[np.bool_]) -> tuple[int, ...]:
    return tuple(int(i) for i in np.unravel_index(wrong.argmax(), wrong.shape))


def _number(value: Any) -> str:
    return f"{value:.6g}" if value.dtype.kind in "fc" else str(value)
