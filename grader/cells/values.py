"""Turn values into tokens and back. Nothing is unpickled, and no class is named by the sender."""

import math
import sys
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from grader.cells.tokens import MAX_AXES, MAX_DEPTH, MAX_TOKENS, Array, BigInt, Group, Ref, Token

MAX_ELEMENTS = 1 << 25
MAX_KEYS = 2000

_DTYPES = {dtype.str: dtype for dtype in map(np.dtype, "?bBhHiIlLefdFD")}
_DTYPE_NAMES = {dtype: name for name, dtype in _DTYPES.items()}
_KEY_TYPES = (str, int, float, bool, type(None))
_NUMPY_TYPES = (np.ndarray, np.generic)
_CONTAINERS = (list, tuple, dict)
_SMALL_INTEGERS = range(-(1 << 63), 1 << 63)
_BIG_INTEGER_BITS = 8000


class Refused(Exception):
    """These tokens spell no value, or this value is too large to be spelled."""


class Flattener:
    """Subclasses decide what becomes of the things that are not plain values."""

    def __init__(self) -> None:
        self._tokens: list[Token] = []
        self._inside: list[int] = []

    def refer(self, value: object) -> Ref:
        raise NotImplementedError

    def add_tuple(self, value: tuple[Any, ...]) -> None:
        self.add_group("tuple", value, value)

    def flatten(self, value: object) -> list[Token]:
        self._tokens, self._inside = [], []
        self.add(value)
        return self._tokens

    def add(self, value: Any) -> None:
        if len(self._tokens) >= MAX_TOKENS:
            raise Refused(f"it has more than {MAX_TOKENS:,} parts")
        if type(value) is np.ndarray and value.dtype in _DTYPE_NAMES:
            self._tokens.append(_array(value, "array"))
        elif isinstance(value, _NUMPY_TYPES):
            self._add_numpy(value)
        elif not isinstance(value, _CONTAINERS):
            self._tokens.append(self._single(value))
        elif len(self._inside) >= MAX_DEPTH or id(value) in self._inside:
            self._tokens.append(self.refer(value))
        elif isinstance(value, tuple):
            self.add_tuple(value)
        elif isinstance(value, list):
            self.add_group("list", value, value)
        elif all(isinstance(key, _KEY_TYPES) for key in value):
            self.add_group("dict", value, [part for item in value.items() for part in item])
        else:
            self._tokens.append(self.refer(value))

    def add_token(self, token: Token) -> None:
        self._tokens.append(token)

    def add_group(
        self,
        kind: Literal["list", "tuple", "dict"],
        owner: object,
        items: Any,
        ref: int | None = None,
    ) -> None:
        self._inside.append(id(owner))
        for item in items:
            self.add(item)
        self._inside.pop()
        self._tokens.append(Group(kind, len(items), ref))

    def _add_numpy(self, value: Any) -> None:
        if value.dtype.kind in "OU" or (
            isinstance(value, np.generic) and value.dtype.char in "?bBhHiIlLqQefd"
        ):
            self.add(value.tolist())
        else:
            self._tokens.append(_array(value, "array") or self.refer(value))

    def _single(self, value: Any) -> Token:
        if value is None or type(value) is bool:
            return value
        if isinstance(value, int):
            return _integer(int(value))
        if isinstance(value, float):
            return float(value)
        if isinstance(value, str):
            return printable(value)
        if isinstance(value, complex):
            return _array(value, "array")
        torch = sys.modules.get("torch")
        if torch and isinstance(value, torch.Tensor) and value.layout == torch.strided:
            plain = value.float() if value.dtype == torch.bfloat16 else value
            return _array(plain.numpy(force=True), "leaf" if value.requires_grad else "tensor")
        return self.refer(value)


def rebuild(
    tokens: list[Token],
    resolve: Callable[[Ref], object],
    make_tuple: Callable[[list[object], int | None], object],
) -> Any:
    """The value that these tokens spell. They may be hostile: the only exception is Refused."""
    values: list[object] = []
    depths: list[int] = []
    for token in tokens:
        value: object = token
        depth = 0
        if type(token) is Array:
            value = _from_array(token)
        elif type(token) is Group:
            start = len(values) - token.size
            if start < 0:
                raise Refused("a container is missing its parts")
            depth = max(depths[start:], default=0) + 1
            if depth > MAX_DEPTH:
                raise Refused(f"it is nested more than {MAX_DEPTH} levels deep")
            value = _from_group(token, values[start:], make_tuple)
            del values[start:], depths[start:]
        elif type(token) is Ref:
            value = resolve(token)
        elif type(token) is BigInt:
            value = int.from_bytes(token.data, "big", signed=True)
        values.append(value)
        depths.append(depth)
    if len(values) != 1:
        raise Refused("it is not one value")
    return values[0]


def printable(text: str) -> str:
    """Lone surrogates cannot be encoded, and PostgreSQL cannot store NUL."""
    if type(text) is str and text.isprintable():
        return text
    return str.encode(text, errors="replace").decode().replace("\0", "\ufffd")


def _integer(value: int) -> int | BigInt:
    if value in _SMALL_INTEGERS:
        return value
    if value.bit_length() > _BIG_INTEGER_BITS:
        raise Refused(f"it is an integer of more than {_BIG_INTEGER_BITS:,} bits")
    return BigInt(value.to_bytes(value.bit_length() // 8 + 1, "big", signed=True))


def _array(value: Any, kind: Literal["array", "tensor", "leaf"]) -> Array | None:
    array = np.asarray(value)
    if array.size > MAX_ELEMENTS or array.ndim > MAX_AXES:
        raise Refused(f"an array of shape {array.shape} is too large")
    if array.dtype not in _DTYPE_NAMES:
        widest = {"i": "l", "u": "L", "f": "d", "c": "D"}.get(array.dtype.kind)
        if not widest:
            return None
        array = array.astype(widest)
    return Array(_DTYPE_NAMES[array.dtype], array.shape, array.tobytes(), kind)


def _from_array(token: Array) -> object:
    dtype = _DTYPES.get(token.dtype)
    # An empty array could otherwise claim axes of any length, for the checker to loop over.
    if dtype is None or math.prod(filter(None, token.shape)) > MAX_ELEMENTS:
        raise Refused("an array has an unknown type or too many elements")
    if math.prod(token.shape) * dtype.itemsize != len(token.data):
        raise Refused("an array's bytes do not fit its shape")
    array = np.ndarray(token.shape, dtype, bytearray(token.data))
    torch = sys.modules.get("torch")
    if token.kind == "array" or not torch:
        return array
    return torch.from_numpy(array).requires_grad_(token.kind == "leaf" and dtype.kind in "fc")


def _from_group(
    token: Group, items: list[object], make_tuple: Callable[[list[object], int | None], object]
) -> object:
    if token.kind == "list":
        return items
    if token.kind == "tuple":
        return make_tuple(items, token.ref)
    keys = items[::2]
    if len(items) % 2 or not all(isinstance(key, _KEY_TYPES) for key in keys):
        raise Refused("a dict has keys that are not numbers or strings")
    # Hashes of numbers are easy to make collide, and each collision costs a scan of the others.
    if len(keys) > MAX_KEYS:
        raise Refused(f"a dict has more than {MAX_KEYS:,} keys")
    return dict(zip(keys, items[1::2], strict=True))
