"""The two kinds of value that authors write: formulas, and Markdown with formulas in it.

Both are parsed once, when the file is read, and know their line for later errors.
"""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

from grader.document import KeyPath
from quizzes.variants.dice import DRAWS
from quizzes.variants.functions import FUNCTIONS, OPERATORS

MAX_FORMULA_LENGTH = 2000
MAX_FORMULA_DEPTH = 50

# Braces belong to LaTeX and brackets to tensors, so a formula in a text stands in << and >>.
PLACEHOLDER = re.compile(r"<<([^<\n](?:(?!<<|>>)[^\n])*)>>")

_NODES = (
    *(ast.BinOp, ast.BoolOp, ast.UnaryOp, ast.Compare, ast.IfExp, ast.And, ast.Or, *OPERATORS),
    *(ast.Call, ast.keyword, ast.Constant, ast.Name, ast.Load),
    *(ast.Tuple, ast.List, ast.Subscript, ast.Slice),
)


class Fault(Exception):
    """The author's mistake, at a line of the question's file."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


@dataclass
class Formula:
    source: str
    line: int = 1
    tree: ast.expr = field(init=False, repr=False)
    names: frozenset[str] = field(init=False, repr=False)
    calls: frozenset[str] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.source = " ".join(self.source.split())
        self.tree = _parse(self.source)
        nodes = list(ast.walk(self.tree))
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        self.calls = frozenset(map(ast.unparse, called))
        self.names = frozenset(n.id for n in nodes if isinstance(n, ast.Name) and n not in called)
        if unknown := self.calls - FUNCTIONS.keys() - DRAWS:
            raise ValueError(f"there is no function named `{min(unknown)}`")

    @classmethod
    def __get_pydantic_core_schema__(cls, _: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_plain_validator_function(
            lambda value: cls(_as_source(value)),
            json_schema_input_schema=handler.generate_schema(str | float | list[Any]),
        )


def _as_source(value: object) -> str:
    """YAML has already taken `[1, n]` apart, so it is put together again."""
    if isinstance(value, list):
        return f"[{', '.join(map(_as_source, value))}]"
    if not isinstance(value, str):
        raise ValueError("expected a formula")
    return value


def _parse(source: str) -> ast.expr:
    if len(source) > MAX_FORMULA_LENGTH:
        raise ValueError(f"a formula may have at most {MAX_FORMULA_LENGTH} characters")
    if "<<" in source:
        raise ValueError("this is a formula already, so leave out << and >>")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise ValueError(f"`{source[:60]}` is not a formula like (n - k) // s + 1") from None
    level: list[ast.AST] = [tree]
    for _ in range(MAX_FORMULA_DEPTH):
        for node in level:
            if isinstance(node, ast.BitXor):
                raise ValueError("write a power with `**`, not `^`")
            if not isinstance(node, _NODES) or (isinstance(node, ast.keyword) and not node.arg):
                raise ValueError(f"`{source[:60]}` uses Python that formulas do not have")
        if not (level := [child for node in level for child in ast.iter_child_nodes(node)]):
            return tree
    raise ValueError(f"a formula may be nested {MAX_FORMULA_DEPTH} deep at most")


@dataclass
class Text:
    source: str
    line: int = 1
    # By the text between << and >>. Empty in a question without variables, where << is just text.
    formulas: dict[str, Formula] = field(default_factory=dict, repr=False)

    def find_formulas(self) -> Iterator[Fault]:
        line, position = self.line, 0
        for match in PLACEHOLDER.finditer(self.source):
            line += self.source.count("\n", position, match.start())
            position = match.start()
            try:
                self.formulas.setdefault(match[1], Formula(match[1], line))
            except ValueError as error:
                yield Fault(line, str(error))

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> CoreSchema:
        text = core_schema.str_schema(min_length=1, strip_whitespace=True)
        return core_schema.no_info_after_validator_function(cls, text)


def find_sources(value: object, keys: KeyPath = ()) -> Iterator[tuple[KeyPath, Formula | Text]]:
    """Every formula and text in a question's settings, with the keys that lead to it."""
    if isinstance(value, Formula | Text):
        yield keys, value
    elif isinstance(value, BaseModel | dict):
        for key, item in dict(value).items():
            yield from find_sources(item, (*keys, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from find_sources(item, (*keys, index))
