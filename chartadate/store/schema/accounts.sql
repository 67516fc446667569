-- A deleted account keeps its row, so that its work stays, but has an empty name.
CREATE TABLE accounts (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    -- The name with case and look-alike forms folded away.
    name_key TEXT UNIQUE,
    password_hash TEXT NOT NULL DEFAULT '',
    role TEXT NOT NULL CHECK (role IN ('volunteer', 'archivist')),
    blocked INTEGER NOT NULL DEFAULT 0,
    deleted INTEGER NOT NULL DEFAULT 0,
    on_leaderboard INTEGER NOT NULL DEFAULT 0,
    created_at REAL NOT NULL DEFAULT 0
);

-- Tokens are kept as hashes, so that a copy of the collection signs nobody in.
CREATE TABLE sessions (
    token_hash TEXT PRIMARY KEY,
    account_id INTEGER NOT NULL REFERENCES accounts,
    seen_at REAL NOT NULL
) WITHOUT ROWID;

CREATE INDEX sessions_by_account ON sessions (account_id);

-- A link that makes an account with `role`, or sets the password of `account_id`.
CREATE TABLE links (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    token_hash TEXT NOT NULL UNIQUE,
    purpose TEXT NOT NULL CHECK (purpose IN ('first', 'invitation', 'reset')),
    role TEXT NOT NULL CHECK (role IN ('volunteer', 'archivist')),
    account_id INTEGER REFERENCES accounts,
    made_by INTEGER REFERENCES accounts,
    note TEXT NOT NULL,
    uses_left INTEGER NOT NULL,
    expires_at REAL NOT NULL
);
