"""The SQLite file under a project: opening it safely, and transactions from any thread."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

from castviewer.errors import CastviewerError
from castviewer.project.schema import APPLICATION_ID, FORMAT_VERSION, TABLES

_SQLITE_MAGIC = b"SQLite format 3\0"
_APPLICATION_ID_BYTES = slice(68, 72)
_BUSY_SECONDS = 30
_TROUBLES = {
    sqlite3.SQLITE_FULL: "cannot be saved: the disk is full",
    sqlite3.SQLITE_READONLY: "cannot be changed: it or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened for writing: check that its folder exists and is not read-only",
    sqlite3.SQLITE_BUSY: "is kept busy by another program",
    sqlite3.SQLITE_IOERR: "cannot be read or written: the disk is full, failing or unplugged",
    sqlite3.SQLITE_CORRUPT: "is damaged",
    sqlite3.SQLITE_NOTADB: "is damaged",
}


def is_project(path: Path) -> bool:
    """Whether the file is a project, of any version. It is only read."""
    try:
        with path.open("rb") as file:
            header = file.read(_APPLICATION_ID_BYTES.stop)
    except OSError:
        return False
    return header.startswith(_SQLITE_MAGIC) and int.from_bytes(header[_APPLICATION_ID_BYTES]) == APPLICATION_ID


class Database:
    """One connection, shared between threads under `lock`.

    The rollback journal keeps the project a single file, and works on network drives, where WAL does not.
    """

    def __init__(self, path: Path, create: bool) -> None:
        self.path = path
        self.lock = RLock()
        # An empty file is what a crash during creation leaves, and holds nothing to lose.
        is_new = not path.exists() or (create and path.is_file() and path.stat().st_size == 0)
        if is_new and not create:
            raise CastviewerError(f"{path} does not exist.")
        if not is_new and not is_project(path):
            raise CastviewerError(f"{path.name} is not a castviewer project.")
        with self._plain_errors():
            self._connection = sqlite3.connect(path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            self._prepare(is_new)
        except BaseException:
            self.close()
            raise

    def _prepare(self, is_new: bool) -> None:
        for pragma in ("foreign_keys = ON", "trusted_schema = OFF", "secure_delete = ON"):
            self.rows(f"PRAGMA {pragma}")
        if is_new:
            with self.transaction():
                if not self.value("PRAGMA user_version"):  # another process may have been first
                    for table in TABLES:
                        self.write(table)
                    self.write(f"PRAGMA application_id = {APPLICATION_ID}")
                    self.write(f"PRAGMA user_version = {FORMAT_VERSION}")
        if self.value("PRAGMA user_version") > FORMAT_VERSION:
            raise CastviewerError(f"{self.path.name} was made by a newer castviewer: update to open it.")

    def close(self) -> None:
        with self.lock:
            self._connection.close()

    @property
    def writes(self) -> int:
        """How many rows this connection has changed, counting those rolled back."""
        return self._connection.total_changes

    def rows(self, query: str, values: Sequence[Any] = ()) -> list[Any]:
        with self.lock, self._plain_errors():
            return self._connection.execute(query, values).fetchall()

    def value(self, query: str, values: Sequence[Any] = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(query, values)
        return rows[0][0] if rows else None

    def write(self, statement: str, values: Sequence[Any] = ()) -> int:
        """Run a statement, and give the id of the row that it inserted."""
        with self.lock, self._plain_errors(), closing(self._connection.execute(statement, values)) as cursor:
            return cursor.lastrowid or 0

    @contextmanager
    def transaction(self, writing: bool = True) -> Iterator[None]:
        """All or nothing, and unseen by other threads and programs until it ends. Inner ones join the outer."""
        with self.lock, self._plain_errors():
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            with self._connection:
                yield

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            trouble = _TROUBLES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if trouble is None:
                raise
            raise CastviewerError(f"{self.path.name} {trouble}.") from error
