"""The SQLite file under a project: opening it safely, and transactions from any thread."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from threading import RLock
from typing import Any
from urllib.parse import quote

from castviewer.errors import CastviewerError
from castviewer.project.schema import APPLICATION_ID

_BUSY_SECONDS = 30
_PAGE_BYTES = 32768  # several crops to a page: the file is a quarter smaller, and quicker to check
_PRAGMAS = (
    f"page_size = {_PAGE_BYTES}",  # of a new file
    "foreign_keys = ON",
    "trusted_schema = OFF",
    "secure_delete = ON",
    "synchronous = EXTRA",  # also syncs the journal's removal, or a power cut could take back an acknowledged edit
)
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
    """Whether the file is a project, of any version. It is only read.

    By SQLite: if we closed the file ourselves, POSIX would drop the locks that another thread holds on it.
    """
    if not os.path.isfile(path):  # noqa: PTH113 (never raises)
        return False
    try:
        with closing(sqlite3.connect(f"{_uri(path)}?immutable=1&mode=ro", uri=True)) as connection:
            return connection.execute("PRAGMA application_id").fetchone() == (APPLICATION_ID,)
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_CORRUPT  # cut short, which opening it will say


def _uri(path: Path) -> str:
    """`Path.as_uri` would make a Windows share's server the authority, which SQLite refuses."""
    absolute = path.absolute().as_posix()
    return "file://" + quote(os.fsencode(absolute if absolute.startswith("/") else f"/{absolute}"), safe="/:")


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
        if not is_new and not os.access(path, os.R_OK):
            raise CastviewerError(f"{path} cannot be read: permission denied.")
        if not is_new and not is_project(path):
            raise CastviewerError(f"{path.name} is not a castviewer project.")
        self._unwritable: CastviewerError | None = None
        with self._plain_errors():
            self._connection = sqlite3.connect(path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            with self.distrusting():
                for pragma in _PRAGMAS:
                    self.rows(f"PRAGMA {pragma}")
        except BaseException:
            self.close()
            raise

    @contextmanager
    def read_only_copy(self, cause: CastviewerError) -> Iterator[None]:
        """Go on with a temporary copy, which can be changed inside this block. Later changes raise `cause`."""
        copy = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        with closing(self._connection) as original, self._plain_errors():
            self._connection = copy
            original.backup(copy)
        yield
        self._unwritable = cause

    @contextmanager
    def distrusting(self) -> Iterator[None]:
        """For the first reading: values that make no sense mean a damaged file."""
        try:
            yield
        except (
            ValueError,
            TypeError,
            LookupError,
            AttributeError,
            ArithmeticError,
            RecursionError,
            sqlite3.Error,
        ) as error:
            raise CastviewerError(f"{self.path.name} is damaged.") from error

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
        if self._unwritable:
            raise CastviewerError(str(self._unwritable))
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
        except UnicodeEncodeError as error:
            raise CastviewerError(f"{error.object!a} cannot be saved, as it is not Unicode: rename it.") from error
        except sqlite3.DatabaseError as error:
            trouble = _TROUBLES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if trouble is None:
                raise
            raise CastviewerError(f"{self.path.name} {trouble}.") from error
