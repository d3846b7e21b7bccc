-- A world's file, schema 1. `about` is JSON, as records.rs lays it out, and `checksum` covers its row.
-- Later versions are steps from this one, each with a file and a fixture of its own.

PRAGMA auto_vacuum = FULL;
PRAGMA user_version = 1;

CREATE TABLE world (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    engine_version INTEGER NOT NULL,
    about TEXT NOT NULL,
    checksum INTEGER NOT NULL
) STRICT;

-- `edit` is laid out by formats/logged.rs.
CREATE TABLE edits (
    seq INTEGER PRIMARY KEY,
    about TEXT NOT NULL,
    edit BLOB NOT NULL,
    checksum INTEGER NOT NULL
) STRICT;

-- `snapshot` is a snapshot file, which has a checksum of its own.
CREATE TABLE checkpoints (
    seq INTEGER NOT NULL,
    tick INTEGER NOT NULL,
    about TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    snapshot BLOB NOT NULL,
    PRIMARY KEY (seq, tick)
) STRICT;

-- One row for each era, named by the seq that it starts at. `log` is JSON in zlib.
CREATE TABLE stats (
    era INTEGER PRIMARY KEY,
    log BLOB NOT NULL
) STRICT;
