"""The pictures beside a source file."""

import re
from pathlib import Path

from quizzes.folder import MAX_ASSET_BYTES, MAX_COURSE_BYTES, PICTURE_TYPES
from quizzes.importers.material import Refusal
from quizzes.importers.names import Ids


class NoPicture(Exception):
    """The message ends the sentence "The picture …"."""


class Pictures:
    """Reads from one folder and those below it. Nothing is fetched."""

    def __init__(self, folder: Path) -> None:
        self.files: dict[str, bytes] = {}
        # What a lesson writes for each of them.
        self.links: dict[str, str] = {}
        self._folder = folder.resolve()
        self._names: dict[Path, str] = {}
        self._ids = Ids("picture")
        self._bytes = 0

    def link_to(self, address: str) -> str:
        """What a lesson or a quiz writes to show this picture."""
        if re.match(r"\w\w+:|//", address):
            raise NoPicture("is an address, and nothing is fetched")
        try:
            path = (self._folder / address.replace("\\", "/")).resolve()
            if path not in self._names:
                self._names[path] = self._copy(path)
        except (OSError, RuntimeError, ValueError):  # also a loop of links, or an impossible name
            raise NoPicture("cannot be read") from None
        return self.links[self._names[path]]

    def _copy(self, path: Path) -> str:
        if not path.is_relative_to(self._folder):
            raise NoPicture("is outside the source's folder")
        if not path.is_file():
            raise NoPicture("is missing")
        if path.suffix.lower() not in PICTURE_TYPES:
            raise NoPicture("is not an SVG, PNG, JPEG, GIF or WebP file")
        if (size := path.stat().st_size) > MAX_ASSET_BYTES:
            raise NoPicture(f"is larger than the limit of {MAX_ASSET_BYTES >> 20} MB")
        self._bytes += size
        if self._bytes > MAX_COURSE_BYTES:
            raise Refusal(f"its pictures are past the limit of {MAX_COURSE_BYTES >> 20} MB")
        name = f"pictures/{self._ids.take(path.stem)}{path.suffix.lower()}"
        self.files[name] = path.read_bytes()
        self.links[name] = f"../{name}"
        return name
