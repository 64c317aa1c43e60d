"""Free text, which the student compares with the model answer. No program marks it."""

from quizzes.reading.typed import Unreadable
from quizzes.types.base import Entry, Mark, Settings, Variant


class SelfCheckQuiz(Variant[Settings, str]):
    name = "self-check"
    settings_model = Settings
    needs_explanation = True

    def prepare(self) -> None:
        """There is no key: the model answer is the question's worked solution."""

    def parse(self, entry: Entry) -> str:
        if not entry["answer"].strip():
            raise Unreadable("Write your own answer first.")
        return entry["answer"].strip()

    def mark(self, answer: str) -> Mark:
        return Mark("review", None, feedback="", html="")

    def key(self) -> str:
        return ""

    def typed_key(self) -> str:
        return self.solution.explanation.strip()[:1000]
