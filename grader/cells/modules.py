"""Make compiled files importable without writing them to disk."""

import contextlib
import marshal
import sys
from collections.abc import Mapping
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType


class Files:
    """An importer for a flat set of files, by their names: `layers.py` is module `layers`."""

    def __init__(self, code: Mapping[str, CodeType | bytes]) -> None:
        self._code = code

    def install(self) -> None:
        # Last, so that a file named like a library cannot break the runtime's own imports.
        sys.meta_path.append(self)

    def load(self, file: str) -> ModuleType:
        name = file.removesuffix(".py")
        module = ModuleType(name)
        sys.modules.setdefault(name, module)
        # A file that ends in `exit()` or `unittest.main()` has defined what it defines.
        with contextlib.suppress(SystemExit):
            self.exec_module(module)
        return module

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if f"{name}.py" in self._code else None  # type: ignore[arg-type]

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        module.__file__ = f"{module.__name__}.py"
        code = self._code[module.__file__]
        # Only the host's own compiler supplies marshalled code.
        exec(marshal.loads(code) if isinstance(code, bytes) else code, vars(module))
