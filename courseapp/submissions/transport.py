"""A Celery broker in a folder, in which a message appears and is taken by one atomic rename.

kombu's own filesystem transport writes in place, so a worker can read half a message and exit.
"""

import json
import logging
import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem

log = logging.getLogger(__name__)


class Channel(filesystem.Channel):  # type: ignore[misc]
    # Fanout would keep routing tables in files, with the same fault; we only use named queues.
    supports_fanout = False

    def get_table(self, exchange: str) -> Any:
        return self.state.exchanges[exchange]["table"]

    def _put(self, queue: str, message: dict[str, Any], **_: object) -> None:
        draft = self._private_file()
        try:
            draft.write_text(json.dumps(message))
            draft.rename(draft.with_name(f"{time.time_ns()}_{draft.stem}.{queue}.msg"))
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str) -> Any:
        for path in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            try:
                mine = path.rename(self._private_file())
            except FileNotFoundError:
                continue  # another worker was quicker
            try:
                return json.loads(mine.read_bytes())
            except ValueError:
                log.warning("Dropped the unreadable message %s; its job is sent again.", path.name)
            finally:
                mine.unlink()
        raise Empty

    def _private_file(self) -> Path:
        return Path(self.data_folder_in, f"{uuid.uuid4().hex}.tmp")


class Transport(filesystem.Transport):  # type: ignore[misc]
    Channel = Channel

    def drain_events(self, connection: Any, timeout: float | None = None) -> None:
        # Celery looks for a stop signal only between two of these, and would wait two seconds.
        super().drain_events(connection, timeout and min(timeout, 0.2))
