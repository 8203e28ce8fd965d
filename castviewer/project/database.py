"""The SQLite file under a project: opening it safely, and transactions from any thread."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from copy import copy
from itertools import chain
from pathlib import Path
from threading import RLock
from typing import Any
from urllib.parse import quote

import numpy as np

from castviewer.common.files import file_version
from castviewer.errors import CastviewerError
from castviewer.project.schema import APPLICATION_ID

JOURNAL = "-journal"  # SQLite's ending for the file that it keeps beside a project during a change
MAX_NAME_BYTES = 255 - len(JOURNAL)

_MAX_PATH_BYTES = 512 - len(JOURNAL)  # SQLite's own limit on Linux and macOS
_BUSY_SECONDS = 30
_PAGE_BYTES = 32768  # several crops to a page: the file is a quarter smaller, and quicker to check
_PRAGMAS = (
    f"page_size = {_PAGE_BYTES}",  # of a new file
    "foreign_keys = ON",
    "trusted_schema = OFF",
    "secure_delete = ON",
    "synchronous = EXTRA",  # also syncs the journal's removal, or a power cut could take back an acknowledged edit
    "fullfsync = ON",  # on macOS, an ordinary sync leaves the data in the drive's cache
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


def length_trouble(path: Path) -> str | None:
    """Why the path is too long for a project, as a clause; None if it is not."""
    real = Path(os.path.realpath(path))
    if len(os.fsencode(real.name)) > MAX_NAME_BYTES:
        return f"its name is longer than {MAX_NAME_BYTES} bytes"
    if len(os.fsencode(real)) > _MAX_PATH_BYTES:
        return f"its path is longer than {_MAX_PATH_BYTES} bytes"
    return None


def _uri(path: Path) -> str:
    """`Path.as_uri` would make a Windows share's server the authority, which SQLite refuses."""
    absolute = path.absolute().as_posix()
    return "file://" + quote(os.fsencode(absolute if absolute.startswith("/") else f"/{absolute}"), safe="/:")


def _connect(file: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(file, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")
    except BaseException:
        connection.close()
        raise
    return connection


class Database:
    """One connection, shared between threads under `lock`.

    The rollback journal keeps the project a single file, and works on network drives, where WAL does not.
    """

    def __init__(self, path: Path, create: bool) -> None:
        self.path = path
        self.lock = RLock()
        if trouble := length_trouble(path):
            raise CastviewerError(f"{path.name} cannot be used as a project, because {trouble}: shorten it.")
        # An empty file is what a crash during creation leaves, and holds nothing to lose.
        is_new = not path.exists() or (create and path.is_file() and path.stat().st_size == 0)
        if is_new and not create:
            raise CastviewerError(f"{path} does not exist.")
        if not is_new and not os.access(path, os.R_OK):
            raise CastviewerError(f"{path} cannot be read: permission denied.")
        if not is_new and not is_project(path):
            raise CastviewerError(f"{path.name} is not a castviewer project.")
        self._unwritable: CastviewerError | None = None
        self._version: tuple[int, ...] = ()  # of the file, when this connection last changed it
        self._file = path.absolute()  # the working folder may change
        with self.distrusting(), self._plain_errors():
            self._connection = _connect(path)
        self._note_version()

    @contextmanager
    def read_only_copy(self, cause: CastviewerError) -> Iterator[None]:
        """Go on with a temporary copy, which can be changed inside this block. Later changes raise `cause`."""
        temporary = _connect("")
        with closing(self._connection) as original, self._plain_errors():
            self._connection = temporary
            original.backup(temporary)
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

    def numbers(self, query: str, values: Sequence[Any] = ()) -> np.ndarray:
        """For very many rows, which as tuples would take several times the memory."""
        with self.lock, self._plain_errors():
            rows = self._connection.execute(query, values)
            return np.fromiter(chain.from_iterable(rows), float).reshape(-1, len(rows.description))

    def value(self, query: str, values: Sequence[Any] = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(query, values)
        return rows[0][0] if rows else None

    def write(self, statement: str, values: Sequence[Any] = ()) -> int:
        """Run a statement, and give the id of the row that it inserted."""
        if self._unwritable:
            raise CastviewerError(str(self._unwritable))
        with self.lock, self._plain_errors(), closing(self._connection.execute(statement, values)) as cursor:
            if not self._connection.in_transaction:
                self._note_version()
            return cursor.lastrowid or 0

    @contextmanager
    def transaction(self, writing: bool = True) -> Iterator[None]:
        """All or nothing, and unseen by other threads and programs until it ends. Inner ones join the outer."""
        with self.lock, self._plain_errors():
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            try:
                with self._connection:
                    yield
            finally:
                if writing:
                    self._note_version()

    @contextmanager
    def rewriting(self) -> Iterator["Database"]:
        """Gives a temporary copy to change. It is then compacted, and replaces every page of the file in one step.

        Deleting rows would leave copies of them in the file, and a VACUUM afterwards may find the disk full.
        """
        with self.lock, self._plain_errors(), closing(_connect("")) as temporary:
            file, draft = self._connection, copy(self)
            draft._connection = temporary
            file.execute("PRAGMA locking_mode = EXCLUSIVE")  # which keeps the lock after a transaction
            try:
                with self.transaction():
                    self.write(f"PRAGMA application_id = {APPLICATION_ID}")
                file.backup(temporary)
                yield draft
                temporary.execute("VACUUM")
                file.execute("PRAGMA locking_mode = NORMAL")  # the lock goes with the next transaction
                temporary.backup(file)
            finally:
                file.execute("PRAGMA locking_mode = NORMAL")
                self.value("PRAGMA user_version")
                self._note_version()

    def reconnect_if_changed(self) -> sqlite3.Connection | None:
        """If anybody else has touched the file, gives the former connection, to be closed.

        SQLite alone does not notice a file that was overwritten, and would mix its cached pages into it.
        """
        if self._unwritable:
            return None
        try:
            version = file_version(self._file)
        except OSError as error:
            raise CastviewerError(
                f"{self.path.name} has been moved, renamed, deleted or unplugged while it was open, so no more changes"
                " can be saved. Open it from its new place: your earlier edits are in it."
            ) from error
        if version == self._version:
            return None
        if not is_project(self._file):
            raise CastviewerError(f"{self.path.name} has been overwritten by a file that is not a castviewer project.")
        with self._plain_errors():
            former, self._connection, self._version = self._connection, _connect(self._file), version
        return former

    def _note_version(self) -> None:
        with suppress(OSError):  # the next change will say that it is gone
            self._version = file_version(self._file)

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
