CREATE TABLE runs (
    number       INTEGER PRIMARY KEY,
    id           TEXT NOT NULL UNIQUE,
    owner        BLOB NOT NULL,
    status       TEXT NOT NULL,
    summary      TEXT NOT NULL,
    prompt_file  BLOB,
    engineer     TEXT,
    agent        TEXT NOT NULL,
    target       BLOB NOT NULL,
    directory    BLOB NOT NULL,
    started_at   TEXT NOT NULL,
    finished_at  TEXT,
    branch       TEXT,
    start_commit TEXT,
    end_commit   TEXT,
    exit_code    INTEGER,
    error        TEXT,
    stat         TEXT
) STRICT;

CREATE TABLE changes (
    run        TEXT NOT NULL REFERENCES runs (id),
    path       BLOB NOT NULL,
    kind       TEXT NOT NULL,
    insertions INTEGER,
    deletions  INTEGER,
    PRIMARY KEY (run, path)
) STRICT;
