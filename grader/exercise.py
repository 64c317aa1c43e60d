"""An exercise folder: question.md, starter.py, solution.py, tests.py and mistakes/*.py."""

import ast
import marshal
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator

from grader.document import ContentError, Document, Problem, read_text

REQUIRED_FILES = ("question.md", "starter.py", "solution.py", "tests.py")

_MISTAKE_FILE = re.compile(r"mistakes/([a-z0-9]+(?:-[a-z0-9]+)*)(?:\.[a-z0-9-]+)?\.py")


class Limits(BaseModel):
    """What a student's cell may use, beyond what the runtime's own imports took."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    seconds: float = Field(default=5, gt=0, le=3600, description="CPU time for each check")
    memory_mb: int = Field(default=1024, ge=32, le=262_144)
    threads: int = Field(default=32, ge=1, le=512)
    scratch_mb: int = Field(default=64, ge=1, le=65_536)


class Settings(BaseModel):
    """The front matter of question.md."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    type: Literal["code"]
    title: str = Field(min_length=1, max_length=200)
    runtime: Literal["numpy", "torch"] = "numpy"
    file: str = Field(default="submission.py", pattern=r"^[A-Za-z_][A-Za-z0-9_]{0,60}\.py$")
    limits: Limits = Limits()
    forbid: tuple[str, ...] = ()

    @field_validator("forbid")
    @classmethod
    def _torch_functions(cls, names: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if names and info.data.get("runtime") != "torch":
            raise ValueError("it names torch functions, so it needs `runtime: torch`")
        for name in names:
            if not re.fullmatch(r"(\w+\.)*[a-z_][a-z0-9_]{0,60}", name):
                raise ValueError(f"name a function such as `F.conv2d`, not `{name}`")
        return names


@dataclass(frozen=True)
class Mistake:
    """A wrong solution. Files `ID.py` and `ID.anything.py` are forms of the same mistake."""

    id: str
    file: str
    explanation: str


@dataclass(frozen=True)
class Exercise:
    settings: Settings
    document: Document
    files: Mapping[str, str]
    mistakes: tuple[Mistake, ...]
    # Compiled once here, since the checker cell would otherwise compile for every submission.
    bytecode: Mapping[str, bytes]

    @classmethod
    def from_folder(cls, folder: Path) -> "Exercise":
        return cls.from_files(read_folder(folder))

    @classmethod
    def from_files(cls, files: Mapping[str, str]) -> "Exercise":
        """Raises ContentError, with file names relative to the exercise's folder."""
        if missing := [name for name in REQUIRED_FILES if name not in files]:
            raise ContentError(Problem(name, 1, "this file is missing") for name in missing)
        document = Document.parse(files["question.md"], "question.md")
        settings = document.validate(Settings)
        code = {name: files[name] for name in sorted(files) if name.endswith(".py")}
        bytecode = {name: _compile(name, text) for name, text in code.items()}
        mistakes = tuple(_mistake(n, text) for n, text in code.items() if n.startswith("mistakes/"))
        return cls(settings, document, dict(files), mistakes, bytecode)

    @property
    def starter(self) -> dict[str, str]:
        """The named files that a student starts from."""
        return self.submission_of(self.files["starter.py"])

    def submission_of(self, source: str) -> dict[str, str]:
        return {self.settings.file: source}


def read_folder(folder: Path) -> dict[str, str]:
    """The texts of an exercise's files, by their names relative to its folder."""
    paths = [folder / name for name in REQUIRED_FILES] + sorted(folder.glob("mistakes/[!.]*.py"))
    names = [path.relative_to(folder).as_posix() for path in paths if path.exists()]
    return {name: read_text(folder / name, name) for name in names}


def _compile(name: str, text: str) -> bytes:
    try:
        return marshal.dumps(compile(text, name, "exec", dont_inherit=True, optimize=0))
    except SyntaxError as error:
        raise ContentError.at(name, error.lineno or 1, f"syntax error: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise ContentError.at(name, 1, f"cannot be compiled: {error}") from None


def _mistake(name: str, text: str) -> Mistake:
    match = _MISTAKE_FILE.fullmatch(name)
    if not match:
        raise ContentError.at(name, 1, "name a mistake in lower case, like `flipped-kernel.py`")
    explanation = ast.get_docstring(ast.parse(text))
    if not explanation:
        raise ContentError.at(name, 1, "start with a docstring that explains the mistake")
    return Mistake(match[1], name, " ".join(explanation.split()))
