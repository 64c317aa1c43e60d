"""How a value is spelled between cells: as a flat list, children before their container.

Being flat, a hostile reply has no depth for the decoder to recurse into.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

MAX_TOKENS = 500_000
MAX_DEPTH = 32
MAX_AXES = 16

Count = Annotated[int, Meta(ge=0, le=1 << 31)]
Name = Annotated[str, Meta(max_length=200)]


class _Token(Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    pass


class Group(_Token, tag=0):
    """Gathers the `size` values before it. A dict takes keys and values in turn."""

    kind: Literal["list", "tuple", "dict"]
    size: Count
    # A tuple stays where it was made as well, so that a layer's cache can be passed back as it is.
    ref: Count | None = None


class Array(_Token, tag=1):
    dtype: Name
    shape: Annotated[tuple[Count, ...], Meta(max_length=MAX_AXES)]
    data: bytes
    kind: Literal["array", "tensor", "leaf"] = "array"


class Ref(_Token, tag=2):
    """Anything else. It stays in its program; `path` leads on through its attributes."""

    id: Count
    type_name: Name = ""
    path: Annotated[tuple[Name, ...], Meta(max_length=MAX_DEPTH)] = ()


class BigInt(_Token, tag=3):
    """An integer beyond the 64 bits that MessagePack has."""

    data: Annotated[bytes, Meta(max_length=1024)]


Token = None | bool | int | float | str | Group | Array | Ref | BigInt
Tokens = Annotated[list[Token], Meta(max_length=MAX_TOKENS)]
