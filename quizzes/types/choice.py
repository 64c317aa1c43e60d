"""One option, or several."""

from collections.abc import Mapping, Sequence
from typing import Self

from pydantic import Field, ValidationInfo, field_validator

from quizzes.reading.options import read_options
from quizzes.reading.typed import Unreadable
from quizzes.types.base import Entry, Input, Mark, Settings, Variant
from quizzes.types.options import MAX_OPTIONS, Option, Options


class ChoiceSettings(Settings):
    multiple: bool = False
    shuffle: bool = True
    options: list[Option] = Field(min_length=2, max_length=MAX_OPTIONS)

    @field_validator("options")
    @classmethod
    def _has_a_key(cls, options: list[Option], info: ValidationInfo) -> list[Option]:
        right = sum(option.correct for option in options)
        if right == 0:
            raise ValueError("no option has `correct: true`")
        if right > 1 and not info.data.get("multiple"):
            raise ValueError(f"{right} options are correct, which needs `multiple: true`")
        return options


class ChoiceQuiz(Variant[ChoiceSettings, list[int]]):
    """An answer is the sorted indexes of the chosen options, in the order of the file."""

    name = "choice"
    settings_model = ChoiceSettings

    def prepare(self) -> None:
        dice = "options" if self.settings.shuffle else ""
        self.options = Options(self.settings.options, self.scope, self.markup, dice)

    def names(self) -> Sequence[str]:
        if self.settings.multiple:
            return [f"option-{position}" for position in range(len(self.options.order))]
        return ["answer"]

    def view(self, inputs: Mapping[str, Input]) -> Mapping[str, object]:
        if self.settings.multiple:
            return {"multiple": True, "options": self.options.checkboxes(inputs)}
        return {"multiple": False, "options": self.options.radios(inputs["answer"])}

    def entry_from_text(self, text: str) -> Entry:
        positions = {self.options.position_of(i) for i in read_options(text, self.options.texts)}
        if self.settings.multiple:
            return {f"option-{position}": "on" for position in positions}
        if len(positions) != 1:
            raise Unreadable("Choose exactly one option.")
        return {"answer": positions.pop()}

    def parse(self, entry: Entry) -> list[int]:
        if not self.settings.multiple:
            return [self.options.index_at(entry["answer"], "answer", "Choose an option first.")]
        chosen = [i for p, i in enumerate(self.options.order) if entry[f"option-{p}"]]
        if not chosen:
            raise Unreadable("Choose at least one option first.")
        return sorted(chosen)

    def mark(self, answer: list[int]) -> Mark:
        options = self.options
        if answer == options.right:
            return self.graded(1, options.explain(answer))
        wrong = [index for index in answer if index not in options.right]
        found = len(answer) - len(wrong)
        # Shares, not counts, so that ticking every box earns nothing.
        decoys = len(options.texts) - len(options.right)
        score = max(0, found / len(options.right) - len(wrong) / (decoys or 1))
        notes = [options.explain(wrong) or ("You chose a wrong option." if wrong else "")]
        if self.settings.multiple and found < len(options.right):
            notes.append("At least one right option is not ticked.")
        return self.graded(score, "\n\n".join(filter(None, notes)), options.slip(wrong))

    def gives_away(self, other: Self) -> bool:
        # Unshuffled, the right option keeps its place whatever it says.
        return not self.settings.shuffle or self.options.gives_away(other.options)

    def key(self) -> str:
        return self.options.key()

    def typed_key(self) -> str:
        return self.options.typed(self.options.right)
