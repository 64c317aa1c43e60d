"""Django's SQLite backend, but the first connection makes the data folder."""

from typing import Any

from django.conf import settings
from django.db.backends.sqlite3 import base

from courseapp import datafolder


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        datafolder.prepare(settings.DATA_DIR)
        return super().get_new_connection(conn_params)
