"""How a process locks itself in. Every step raises on failure, and nothing runs after that."""

import os
import signal
import tempfile

from landlock import FSAccess, Ruleset

from grader.sandbox import kernel
from grader.sandbox.orders import Plan

CHANNEL_FD = 3

_SCRATCH_RIGHTS = (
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
_READ = FSAccess.READ_FILE | FSAccess.READ_DIR
_DEVICE_RIGHTS = FSAccess.READ_FILE | FSAccess.WRITE_FILE


class Walls:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        if plan.use_landlock:
            self._handled = FSAccess.all()
            self._scratch_rights = _SCRATCH_RIGHTS & self._handled
            self._cell_rules = self._reading(plan.trees)

    def confine_parent(self) -> None:
        """Cells inherit this precise Landlock layer, so that each adds only a short one."""
        plan = self._plan
        kernel.prctl(kernel.PR_SET_NO_NEW_PRIVS, 1)
        if plan.in_bubblewrap:
            # Cells share a user, and would otherwise be let into each other's memory.
            # Without bubblewrap Landlock keeps them out, and the supervisor needs them dumpable.
            kernel.prctl(kernel.PR_SET_DUMPABLE, 0)
        if plan.use_landlock:
            listing = [(folder, FSAccess.READ_DIR) for folder in plan.listable]
            self._restrict_files(self._reading(plan.entries) + listing, plan.scratch_root)

    def confine_cell(self, scratch_name: str) -> None:
        """Runs in a fresh fork, whose channel to the host is CHANNEL_FD."""
        plan = self._plan
        scratch = f"{plan.scratch_root}/{scratch_name}"
        kernel.prctl(kernel.PR_SET_PDEATHSIG, signal.SIGKILL)
        _move_into(scratch)
        kernel.drop_capabilities()
        if plan.use_landlock:
            self._restrict_files(self._cell_rules, scratch)
        os.closerange(CHANNEL_FD + 1, 1 << 30)
        kernel.load_seccomp(plan.seccomp)

    def _reading(self, paths: list[str]) -> list[tuple[str, FSAccess]]:
        rules = [(path, _READ if os.path.isdir(path) else FSAccess.READ_FILE) for path in paths]
        return rules + [(device, _DEVICE_RIGHTS) for device in self._plan.devices]

    def _restrict_files(self, rules: list[tuple[str, FSAccess]], writable: str) -> None:
        ruleset = Ruleset(self._handled)
        for path, rights in rules:
            ruleset.allow(path, rules=rights)
        ruleset.allow(writable, rules=self._scratch_rights)
        ruleset.apply()


def _move_into(scratch: str) -> None:
    os.mkdir(scratch, 0o700)
    os.chdir(scratch)
    tempfile.tempdir = os.environ["HOME"] = os.environ["TMPDIR"] = scratch
