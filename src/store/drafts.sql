-- The code that a class's players are writing. The version is in user_version.

CREATE TABLE drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- The player's id, which nobody who takes the name later has.
    player TEXT NOT NULL,
    species TEXT NOT NULL,
    -- Why this version was kept. It is null for the text in the editor, of which a player has one.
    occasion TEXT,
    -- Unix seconds.
    time INTEGER NOT NULL,
    source TEXT NOT NULL
);

CREATE INDEX drafts_by_player ON drafts (player, id);

PRAGMA user_version = 1;
