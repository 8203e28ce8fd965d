"""The tables that each format version adds. A released list never changes: see `migrations`."""

APPLICATION_ID = 0x43415354  # "CAST"

FORMAT_1 = (
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE films (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        path TEXT NOT NULL,
        relative_path TEXT NOT NULL,
        fingerprint TEXT NOT NULL UNIQUE,
        width INTEGER NOT NULL,
        height INTEGER NOT NULL,
        duration REAL NOT NULL,
        rate REAL NOT NULL,
        clip TEXT NOT NULL,
        detector TEXT NOT NULL DEFAULT '',
        embedder TEXT NOT NULL DEFAULT ''
    )""",
    """CREATE TABLE chunks (
        film INTEGER NOT NULL REFERENCES films ON DELETE CASCADE,
        start REAL NOT NULL,
        stop REAL NOT NULL,
        cuts TEXT NOT NULL,
        unreadable TEXT NOT NULL,
        PRIMARY KEY (film, start)
    )""",
    """CREATE TABLE tracks (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        film INTEGER NOT NULL REFERENCES films ON DELETE CASCADE,
        origin TEXT NOT NULL CHECK (origin IN ('scan', 'drawn', 'object')),
        start REAL NOT NULL,
        stop REAL NOT NULL,
        score REAL NOT NULL,
        boxes BLOB NOT NULL
    )""",
    "CREATE INDEX tracks_by_film ON tracks (film, stop)",
    """CREATE TABLE faces (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        track INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
        time REAL NOT NULL,
        x REAL NOT NULL, y REAL NOT NULL, w REAL NOT NULL, h REAL NOT NULL,
        quality REAL NOT NULL
    )""",
    "CREATE INDEX faces_by_track ON faces (track, time)",
    # The bulky columns stand apart, so that opening a project reads little.
    """CREATE TABLE descriptions (
        face INTEGER PRIMARY KEY REFERENCES faces ON DELETE CASCADE,
        landmarks BLOB,
        embedding BLOB,
        outfit BLOB
    )""",
    "CREATE TABLE crops (face INTEGER PRIMARY KEY REFERENCES faces ON DELETE CASCADE, jpeg BLOB NOT NULL)",
    """CREATE TABLE edits (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        title TEXT NOT NULL,
        decisions TEXT NOT NULL,
        undone INTEGER NOT NULL DEFAULT 0
    )""",
    """CREATE TABLE groupings (
        after_edit INTEGER PRIMARY KEY,
        tracks BLOB NOT NULL,
        people BLOB NOT NULL,
        confidence BLOB NOT NULL
    )""",
)

FORMAT_2 = (
    """CREATE TABLE placements (
        film INTEGER PRIMARY KEY REFERENCES films ON DELETE CASCADE,
        is_final INTEGER NOT NULL,
        rows BLOB NOT NULL
    )""",
    "CREATE TABLE former_faces (film INTEGER PRIMARY KEY REFERENCES films ON DELETE CASCADE, rows BLOB NOT NULL)",
    """CREATE TABLE erased_places (
        film INTEGER NOT NULL REFERENCES films ON DELETE CASCADE,
        start REAL NOT NULL,
        stop REAL NOT NULL,
        boxes BLOB NOT NULL
    )""",
    "CREATE INDEX erased_places_by_film ON erased_places (film, stop)",
)

FORMAT_3 = ("CREATE TABLE maps (face INTEGER PRIMARY KEY REFERENCES faces ON DELETE CASCADE, levels BLOB NOT NULL)",)
