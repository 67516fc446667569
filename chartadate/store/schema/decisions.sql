-- The archivist's log. Nothing in it changes: to undo a decision adds a row to `undoings`.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    charter_id INTEGER NOT NULL REFERENCES charters,
    kind TEXT NOT NULL
        CHECK (kind IN ('confirm', 'correct', 'tradition', 'accept', 'send_back', 'bound')),
    -- The date, tradition or bound decided on, in words, and what it replaced.
    value TEXT NOT NULL,
    previous TEXT NOT NULL,
    year_min INTEGER,
    year_max INTEGER,
    note TEXT NOT NULL,
    account_id INTEGER REFERENCES accounts,
    -- The model and the state of the charter that the archivist had in view.
    run_id INTEGER,
    revision INTEGER NOT NULL,
    send_back_id INTEGER,
    decided_at REAL NOT NULL
);

CREATE INDEX decisions_by_charter ON decisions (charter_id, kind);

CREATE TABLE undoings (
    decision_id INTEGER PRIMARY KEY REFERENCES decisions,
    account_id INTEGER REFERENCES accounts,
    undone_at REAL NOT NULL
);

-- Of each kind, a charter's latest decision that has not been undone.
CREATE VIEW standing_decisions AS
SELECT * FROM decisions WHERE id IN (
    SELECT max(id) FROM decisions WHERE id NOT IN (SELECT decision_id FROM undoings)
    GROUP BY charter_id, kind
);

-- Those that still answer a doubt. A confirmation holds for the date that was confirmed, an
-- accepted estimate while there is no date, and a sending back until the charter changes.
CREATE VIEW settling_decisions AS
SELECT d.* FROM standing_decisions d CROSS JOIN charters c ON c.id = d.charter_id
WHERE CASE d.kind
    WHEN 'confirm' THEN (d.year_min, d.year_max) IS (c.year_min, c.year_max)
    WHEN 'correct' THEN d.value != ''
    WHEN 'tradition' THEN d.value != 'original'
    WHEN 'accept' THEN coalesce(c.year_min, c.year_max) IS NULL
    WHEN 'send_back' THEN d.revision = c.revision
END;
