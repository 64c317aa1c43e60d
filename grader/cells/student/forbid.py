"""Notice calls to torch functions that the author forbade. This detects; it cannot prevent."""

import traceback
from collections.abc import Callable, Container, Iterable
from typing import Any

from torch.overrides import TorchFunctionMode

from grader.cells.messages import Forbidden
from grader.cells.servant import own_frames


def report_calls(
    names: Iterable[str], files: Container[str], send: Callable[[Forbidden], None]
) -> None:
    # By its last word, `F.conv2d` is also torch.conv2d, aten.conv2d and what nn.Conv2d calls.
    watched = {name.rpartition(".")[2]: name for name in names}

    class Lookout(TorchFunctionMode):
        def __torch_function__(
            self, func: Any, types: Any, args: Any = (), kwargs: Any = None
        ) -> Any:
            if name := watched.pop(getattr(func, "__name__", "").partition(".")[0], None):
                frames = own_frames(traceback.walk_stack(None), files)
                send(Forbidden(name, frames[0] if frames else None))
            return func(*args, **(kwargs or {}))

    Lookout().__enter__()  # type: ignore[no-untyped-call]
