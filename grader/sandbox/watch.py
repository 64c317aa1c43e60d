"""Holds a cell to its limits, from outside."""

import enum
import resource
import time
from dataclasses import dataclass

from grader.sandbox import kernel, process
from grader.sandbox.warm import Cell

# How often a running cell is looked at, and so how long it can be over a limit.
TICK_SECONDS = 0.02
OPEN_FILES = 64
SCRATCH_ENTRIES = 1000

_MB = 1 << 20
# The C library's usual stack, which takes address space whether it is used or not.
_THREAD_STACK = 8 * _MB
_HEADLESS_LOOKS = 10
# Adding up a cell's files costs ten times what the rest of a look does.
_LOOKS_PER_DISK_CHECK = 4


@dataclass(frozen=True)
class Allowance:
    # CPU time for each step. A cell may also sleep for as long.
    seconds: float
    memory_mb: int
    threads: int
    scratch_mb: int


class Breach(enum.Enum):
    TIME = enum.auto()
    SLEEP = enum.auto()
    MEMORY = enum.auto()
    THREADS = enum.auto()
    SCRATCH = enum.auto()
    # Its main thread left and others run on, where /proc no longer shows what they hold.
    HEADLESS = enum.auto()


class Watch:
    """Methods raise OSError if the cell cannot be watched, which is the platform's fault."""

    def __init__(self, cell: Cell, allowance: Allowance) -> None:
        self.cell = cell
        self.allowance = allowance
        self._clock = kernel.cpu_clock(cell.pid)
        self._looks = self._headless_looks = 0
        self._set_kernel_limits()
        self.begin_step()

    def begin_step(self) -> None:
        self._cpu_at_start = time.clock_gettime(self._clock)
        self.slept = 0.0

    @property
    def ended(self) -> bool:
        status = process.status(self.cell.pid)
        return status.address_space == 0 and status.threads == 1

    @property
    def busy(self) -> bool:
        return process.wants_a_core(self.cell.pid)

    def breach(self) -> Breach | None:
        allowance = self.allowance
        if time.clock_gettime(self._clock) - self._cpu_at_start > allowance.seconds:
            return Breach.TIME
        if self.slept > allowance.seconds:
            return Breach.SLEEP
        status = process.status(self.cell.pid)
        if status.threads > allowance.threads:
            return Breach.THREADS
        if status.address_space == 0:
            # For a moment this is how any process with threads ends.
            self._headless_looks += status.threads > 1
            return Breach.HEADLESS if self._headless_looks > _HEADLESS_LOOKS else None
        if status.memory - self.cell.baseline.memory > allowance.memory_mb * _MB:
            return Breach.MEMORY
        self._looks += 1
        due = self._looks % _LOOKS_PER_DISK_CHECK == 0
        return Breach.SCRATCH if due and self.scratch_is_full() else None

    def scratch_is_full(self) -> bool:
        limit = self.allowance.scratch_mb * _MB
        try:
            return (
                process.disk_use(self.cell.pid, self.cell.scratch, limit, SCRATCH_ENTRIES) > limit
            )
        except OSError:
            if process.status(self.cell.pid).address_space == 0:
                return False  # it ended while we looked
            raise

    def _set_kernel_limits(self) -> None:
        allowance = self.allowance
        room = allowance.memory_mb * _MB + allowance.threads * _THREAD_STACK
        for kind, limit in (
            (resource.RLIMIT_AS, self.cell.baseline.address_space + room),
            (resource.RLIMIT_FSIZE, allowance.scratch_mb * _MB),
            (resource.RLIMIT_NOFILE, OPEN_FILES),
            # Too small for a core file, and the one value that also stops a piped core handler.
            (resource.RLIMIT_CORE, 1),
        ):
            _, ceiling = resource.getrlimit(kind)
            if ceiling != resource.RLIM_INFINITY:
                limit = min(limit, ceiling)
            resource.prlimit(self.cell.pid, kind, (limit, limit))
