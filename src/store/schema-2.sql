-- From schema 1 to 2. A file is brought up to date by its first write.

PRAGMA user_version = 2;

-- Authors' latest sources, which no rewind takes away. `species` is the name in lower case.
CREATE TABLE sources (
    species TEXT PRIMARY KEY,
    about TEXT NOT NULL,
    source TEXT NOT NULL,
    checksum INTEGER NOT NULL
) STRICT;
