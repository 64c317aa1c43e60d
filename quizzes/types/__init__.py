"""The quiz types, by the name that a question's `type` gives."""

from typing import Any

from quizzes.types.base import Variant
from quizzes.types.choice import ChoiceQuiz
from quizzes.types.number import NumberQuiz
from quizzes.types.shape import ShapeQuiz

_ALL: list[type[Variant[Any, Any]]] = [ShapeQuiz, NumberQuiz, ChoiceQuiz]

TYPES = {kind.name: kind for kind in _ALL}
