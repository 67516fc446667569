-- One person's piece of work on one charter. The browser knows it only by its random token:
-- a catalogue's ids, and even their order, can give the year away.
CREATE TABLE tasks (
    id INTEGER PRIMARY KEY,
    token TEXT NOT NULL UNIQUE,
    account_id INTEGER NOT NULL REFERENCES accounts,
    charter_id INTEGER NOT NULL REFERENCES charters,
    kind TEXT NOT NULL CHECK (kind IN ('transcribe', 'guess', 'review')),
    state TEXT NOT NULL CHECK (state IN ('open', 'skipped', 'done')),
    leased_until REAL NOT NULL,
    changed_at REAL NOT NULL,
    UNIQUE (account_id, kind, charter_id)
);

CREATE INDEX tasks_by_charter ON tasks (charter_id, kind);

-- `writer` is the browser tab that saved last, and `sequence` its own count of its edits.
CREATE TABLE drafts (
    task_id INTEGER PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    writer TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    saved_at REAL NOT NULL,
    text TEXT NOT NULL
);

-- Drafts that were overwritten, or refused because another tab had saved first.
CREATE TABLE earlier_drafts (
    id INTEGER PRIMARY KEY,
    task_id INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    refused_writer TEXT,
    saved_at REAL NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (task_id, refused_writer)
);

-- Every version of every text, and every step of its review. Rows are only ever added.
CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    charter_id INTEGER NOT NULL REFERENCES charters,
    account_id INTEGER REFERENCES accounts,
    kind TEXT NOT NULL CHECK (kind IN (
        'submitted', 'second reading', 'approved', 'corrected', 'returned', 'restored',
        'sent back', 'send-back cancelled'
    )),
    -- The version that this one returns, restores or cancels.
    subject_id INTEGER REFERENCES versions,
    created_at REAL NOT NULL,
    note TEXT NOT NULL,
    text TEXT NOT NULL
);

CREATE INDEX versions_by_charter ON versions (charter_id);
CREATE INDEX versions_by_account ON versions (account_id, kind, charter_id, created_at);

-- Where each charter's versions stand. Derived from them, for the queues.
CREATE TABLE standings (
    charter_id INTEGER PRIMARY KEY REFERENCES charters,
    submissions INTEGER NOT NULL,
    collecting INTEGER NOT NULL,
    unreviewed INTEGER NOT NULL,
    approved INTEGER NOT NULL,
    sent_back_at REAL,
    changed_at REAL NOT NULL
);

CREATE TABLE guesses (
    id INTEGER PRIMARY KEY,
    charter_id INTEGER NOT NULL REFERENCES charters,
    account_id INTEGER NOT NULL REFERENCES accounts,
    year_min INTEGER NOT NULL,
    year_max INTEGER NOT NULL,
    made TEXT NOT NULL CHECK (made IN ('blind', 'after reading', 'after the answer')),
    created_at REAL NOT NULL
);

CREATE INDEX guesses_by_charter ON guesses (charter_id);
CREATE INDEX guesses_by_account ON guesses (account_id, charter_id);

-- What a person has been shown of a charter, so that a later guess is known not to be blind.
CREATE TABLE things_seen (
    account_id INTEGER NOT NULL REFERENCES accounts,
    charter_id INTEGER NOT NULL REFERENCES charters,
    what TEXT NOT NULL CHECK (what IN ('own text', 'text', 'answer')),
    PRIMARY KEY (account_id, charter_id, what)
) WITHOUT ROWID;

CREATE TABLE flags (
    id INTEGER PRIMARY KEY,
    charter_id INTEGER NOT NULL REFERENCES charters,
    account_id INTEGER NOT NULL REFERENCES accounts,
    note TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('open', 'upheld', 'dismissed')),
    created_at REAL NOT NULL
);

CREATE INDEX flags_by_charter ON flags (charter_id);

-- One person's word is not enough to take a charter from everybody's queue.
CREATE VIEW withheld_charters AS
SELECT charter_id FROM flags JOIN accounts ON accounts.id = account_id
WHERE state = 'upheld' OR (state = 'open' AND NOT blocked)
GROUP BY charter_id HAVING max(state = 'upheld') OR count(DISTINCT account_id) >= 2;

-- So that a crash between a write and its new estimate leaves the estimate known to be stale.
CREATE TRIGGER guess_added AFTER INSERT ON guesses BEGIN
    UPDATE estimates SET revision = -1
    WHERE run_id = (SELECT id FROM current_run) AND charter_id = new.charter_id;
END;

CREATE TRIGGER guesser_blocked AFTER UPDATE OF blocked ON accounts BEGIN
    UPDATE estimates SET revision = -1
    WHERE run_id = (SELECT id FROM current_run)
        AND charter_id IN (SELECT charter_id FROM guesses WHERE account_id = new.id);
END;
