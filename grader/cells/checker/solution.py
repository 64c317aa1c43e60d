"""The author's solution. A diagnosis reruns each case many times, so it remembers its replies."""

from collections.abc import Hashable
from types import ModuleType

from grader.cells.checker.programs import LocalProgram
from grader.cells.messages import Raised, Request, Returned


class Solution(LocalProgram):
    def __init__(self, module: ModuleType, files: dict[str, bytes]) -> None:
        super().__init__(module, files)
        self._histories: dict[Hashable, list[tuple[Request, Returned | Raised]]] = {}
        self.recall(None)

    def recall(self, case: Hashable) -> None:
        """Answer from this case's last run, for as long as the same things are asked."""
        self._history = self._histories.setdefault(case, [])
        self._skipped: list[Request] | None = []

    def exchange(self, request: Request) -> Returned | Raised:
        if self._skipped is not None and len(self._skipped) < len(self._history):
            earlier, reply = self._history[len(self._skipped)]
            earlier.case = request.case
            if earlier == request:
                self._skipped.append(request)
                return reply
        self._catch_up()
        reply = super().exchange(request)
        self._history.append((request, reply))
        return reply

    def cpu_seconds(self) -> float:
        self._catch_up()  # what is being timed must really run
        return super().cpu_seconds()

    def _catch_up(self) -> None:
        """Carry out the requests that were answered from memory: later ones need their objects."""
        if self._skipped is not None:
            del self._history[len(self._skipped) :]
            for request in self._skipped:
                super().exchange(request)
            self._skipped = None
