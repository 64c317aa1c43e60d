"""Landlock layers: read these paths, write in that folder, and touch no other file."""

import ctypes
import os
from collections.abc import Iterable, Iterator

from landlock import FSAccess, Ruleset, plumbing

_PATH_BENEATH = 1
_SCRATCH = (
    FSAccess.READ_FILE
    | FSAccess.WRITE_FILE
    | FSAccess.TRUNCATE
    | FSAccess.READ_DIR
    | FSAccess.MAKE_REG
    | FSAccess.MAKE_DIR
    | FSAccess.REMOVE_FILE
    | FSAccess.REMOVE_DIR
    | FSAccess.REFER
)


class FileRules:
    """Paths are opened once, in the warm parent: the binding's Ruleset would do it in each cell."""

    def __init__(self, readable: Iterable[str], devices: Iterable[str]) -> None:
        self._rules = [_rule(path, rights) for path, rights in _grants(readable, devices)]
        self._handled = plumbing.RulesetAttr(FSAccess.all())
        self._scratch_rights = int(_SCRATCH & FSAccess.all())

    def restrict(self, writable: str) -> None:
        """Leaves descriptors open, for the caller to close."""
        size = ctypes.sizeof(self._handled)
        ruleset = plumbing.get_create_ruleset()(self._handled, size, 0)
        add_rule = plumbing.get_add_rule()
        for rule in (*self._rules, _rule(writable, self._scratch_rights)):
            add_rule(ruleset, _PATH_BENEATH, rule, 0)
        plumbing.get_restrict_self()(ruleset, 0)


def restrict_once(
    readable: Iterable[str], listable: Iterable[str], devices: Iterable[str], writable: str
) -> None:
    """For thousands of paths, which could not all be open at once."""
    ruleset = Ruleset()
    for path, rights in _grants(readable, devices):
        ruleset.allow(path, rules=rights)
    ruleset.allow(*listable, rules=FSAccess.READ_DIR)
    ruleset.allow(writable, rules=_SCRATCH & FSAccess.all())
    ruleset.apply()


def _grants(readable: Iterable[str], devices: Iterable[str]) -> Iterator[tuple[str, FSAccess]]:
    for path in readable:
        yield path, FSAccess.READ_FILE | (FSAccess.READ_DIR if os.path.isdir(path) else 0)
    for device in devices:
        yield device, FSAccess.READ_FILE | FSAccess.WRITE_FILE


def _rule(path: str, rights: int) -> plumbing.PathBeneathAttr:
    return plumbing.PathBeneathAttr(rights, os.open(path, os.O_PATH))
