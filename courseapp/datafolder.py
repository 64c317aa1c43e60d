"""The folder that holds a site's state. Only its owner may enter it."""

import secrets
import stat
import tempfile
from contextlib import suppress
from pathlib import Path


def prepare(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Closing a folder such as /tmp would lock everyone else out of it.
    if folder.stat().st_mode & stat.S_ISVTX:
        raise PermissionError(f"{folder} is shared with other users; name a folder inside it")
    folder.chmod(0o700)


def secret_key(folder: Path) -> str:
    """The site's secret key, made on first use."""
    path = folder / "secret-key"
    if not path.exists():
        prepare(folder)
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            # Of several processes that start at once, one wins and the rest read its whole key.
            with suppress(FileExistsError):
                path.hardlink_to(draft.name)
    return path.read_text().strip()
