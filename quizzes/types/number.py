"""One number."""

from collections.abc import Mapping
from fractions import Fraction

from pydantic import Field

from quizzes.reading.numbers import read_number
from quizzes.types.base import Entry, Input, Mark
from quizzes.types.slips import Computed, ComputedSettings
from quizzes.types.tolerance import (
    Tolerance,
    check_typable,
    describe_tolerance,
    is_near,
    is_typable,
)
from quizzes.variants.values import as_number, show


class NumberSettings(ComputedSettings):
    tolerance: Tolerance = "0"
    arithmetic: bool = Field(True, description="Whether a student may answer 3*5*5 for 75")
    unit: str = Field("", max_length=40)


class NumberQuiz(Computed[NumberSettings, str, Fraction]):
    """An answer is an exact fraction as text, such as "75" or "1/4"."""

    name = "number"
    settings_model = NumberSettings

    def prepare(self) -> None:
        super().prepare()
        check_typable(self.expected, self.settings.tolerance, self.settings.answer)

    def convert(self, value: object) -> Fraction:
        return as_number(value)

    def agrees(self, given: Fraction, value: Fraction) -> bool:
        return is_near(given, value, self.settings.tolerance)

    def view(self, inputs: Mapping[str, Input]) -> Mapping[str, object]:
        working = "A number, or arithmetic like 2*(3+4)."
        hint = working if self.settings.arithmetic else "The result only, without arithmetic."
        hint = f"{hint} {describe_tolerance(self.settings.tolerance)}".strip()
        return {**inputs, "unit": self.settings.unit, "hint": hint}

    def parse(self, entry: Entry) -> str:
        arithmetic, unit = self.settings.arithmetic, self.settings.unit
        return str(read_number(entry["answer"], self.expected, arithmetic=arithmetic, unit=unit))

    def mark(self, answer: str) -> Mark:
        given = Fraction(answer)
        if self.agrees(given, self.expected):
            return self.graded(1)
        slip, feedback = self.slip_for(given)
        return self.wrong(slip, feedback or f"Your answer, read as {show(given)}, is not right.")

    def key(self) -> str:
        typable = is_typable(self.expected)
        value = show(self.expected) if typable else f"about {float(self.expected):.6g}"
        return f"{value} {self.settings.unit}".strip()

    def typed_key(self) -> str:
        return show(self.expected)
