"""A course folder as plain data: its files' bytes by their paths."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from grader.document import ContentError, Problem, read_text

MAX_FILES = 50_000
MAX_ASSET_BYTES = 20 * 1024 * 1024
MAX_COURSE_BYTES = 500 * 1024 * 1024

PICTURES_URL = "/pictures/"
BUNDLED = Path(__file__).parent / "bundled"
TEXT_SUFFIXES = (".md", ".py")
PICTURE_TYPES = {
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}

# What editors, archivers and Python leave behind. Names that start with a dot are skipped too.
_LITTER = ("__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini", "~")


def read_files(folder: Path) -> tuple[dict[str, bytes], list[Problem]]:
    """Markdown and Python come as UTF-8 with Unix line ends, however they were saved."""
    if not (folder / "course.md").is_file():
        raise ContentError.at("course.md", 1, f"there is no such file in {folder}")
    files: dict[str, bytes] = {}
    problems: list[Problem] = []
    total = 0
    for number, path in enumerate(_walk(folder), 1):
        name = path.relative_to(folder).as_posix()
        try:
            files[name] = _read(path, name)
            total += len(files[name])
        except ContentError as error:
            problems += error.problems
        if number > MAX_FILES or total > MAX_COURSE_BYTES:
            limit = f"{MAX_FILES:,} files and {MAX_COURSE_BYTES >> 20} MB"
            raise ContentError.at(name, 1, f"takes the course past the limit of {limit}")
    return files, problems


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(filter(_is_content, folders))
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (Path(parent, name) for name in sorted(filter(_is_content, names)) + links)


def _is_content(name: str) -> bool:
    return not name.startswith(".") and not name.endswith(_LITTER)


def _read(path: Path, name: str) -> bytes:
    if not name.isprintable():
        raise ContentError.at(ascii(name), 1, "has a name that is not printable text")
    if path.is_symlink() or not path.is_file():
        raise ContentError.at(name, 1, "is a link or a device; a course holds plain files only")
    if name.endswith(TEXT_SUFFIXES):
        return read_text(path, name).encode()
    try:
        if path.stat().st_size > MAX_ASSET_BYTES:
            raise ContentError.at(
                name, 1, f"is larger than the limit of {MAX_ASSET_BYTES >> 20} MB"
            )
        return path.read_bytes()
    except OSError as error:
        raise ContentError.at(name, 1, f"cannot be read: {error.strerror}") from None


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def picture_names(digests: Mapping[str, str]) -> dict[str, str]:
    """Pictures are served by digest, so nobody can guess the address of one in a solution."""
    suffixes = {path: PurePosixPath(path).suffix.lower() for path in digests}
    return {path: digests[path] + s for path, s in suffixes.items() if s in PICTURE_TYPES}


def picture_urls(course_id: str, digests: Mapping[str, str]) -> dict[str, str]:
    names = picture_names(digests)
    return {path: f"{PICTURES_URL}{course_id}/{name}" for path, name in names.items()}


def find_course(name: str) -> Path:
    """The folder at this path or, if there is none, the bundled course with this id."""
    path = Path(name)
    if path.name == "course.md":
        return path.parent
    bundled = name in {course.name for course in BUNDLED.iterdir()}
    return BUNDLED / name if bundled and not (path / "course.md").exists() else path
