"""The folders that a warm parent and its cells live in."""

import contextlib
import fcntl
import os
import secrets
import tempfile
from pathlib import Path

_PREFIX = "tensorgrade-sandbox-"


class Home:
    """A private folder that lasts as long as one warm parent."""

    def __init__(self) -> None:
        _remove_abandoned()
        unlocked = Path(tempfile.mkdtemp()).resolve()
        # The lock shows that its owner lives, to us and to systemd-tmpfiles.
        self._lock = os.open(unlocked, os.O_RDONLY)
        fcntl.flock(self._lock, fcntl.LOCK_EX)
        self.path = unlocked.rename(unlocked.with_name(_PREFIX + secrets.token_hex(8)))
        self.import_root = self.path / "imports"
        self.scratch_root = self.path / "scratch"

    def remove(self) -> None:
        _remove_home(self.path)
        os.close(self._lock)


def remove_tree(top: Path) -> None:
    """Remove a folder of any depth: a cell can nest deeper than a path or a recursion can go."""
    entered: list[str] = []
    here = os.open(top, os.O_RDONLY)
    try:
        while (folder := _remove_files(here)) or entered:
            previous, here = here, os.open(folder or "..", os.O_RDONLY, dir_fd=here)
            os.close(previous)
            if folder:
                entered.append(folder)
            else:
                os.rmdir(entered.pop(), dir_fd=here)
    finally:
        os.close(here)
    top.rmdir()


def _remove_files(fd: int) -> str | None:
    """Remove a folder's files until a subfolder turns up, and give its name."""
    with os.scandir(fd) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                return entry.name
            os.unlink(entry.name, dir_fd=fd)
    return None


def _remove_home(path: Path) -> None:
    with contextlib.suppress(FileNotFoundError):
        (path / "scratch").chmod(0o700)
    with contextlib.suppress(FileNotFoundError):
        remove_tree(path)


def _remove_abandoned() -> None:
    """A host that was killed could not tidy up."""
    for path in Path(tempfile.gettempdir()).glob(_PREFIX + "*"):
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            lock = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            stack.callback(os.close, lock)
            if os.fstat(lock).st_uid == os.geteuid():
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                _remove_home(path)
