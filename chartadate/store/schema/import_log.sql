-- Every import, and what it changed. To undo one writes `before` back, and leaves it in the log.
CREATE TABLE imports (
    id INTEGER PRIMARY KEY,
    source TEXT NOT NULL,
    account_id INTEGER REFERENCES accounts,
    started_at REAL NOT NULL,
    summary TEXT NOT NULL DEFAULT '',
    undone_by INTEGER REFERENCES accounts,
    undone_at REAL
);

-- The changed values, as JSON. A new charter has neither.
CREATE TABLE import_changes (
    id INTEGER PRIMARY KEY,
    import_id INTEGER NOT NULL REFERENCES imports,
    charter_id INTEGER NOT NULL REFERENCES charters,
    before TEXT,
    after TEXT
);

CREATE INDEX import_changes_by_import ON import_changes (import_id);

-- The images that an undoing would bring back, which a backup needs.
CREATE VIEW replaced_images AS
SELECT json_extract(page.value, '$[0]') AS image_hash
FROM import_changes, json_each(before, '$.pages') AS page;

-- Of a decision that came in with an export.
ALTER TABLE decisions ADD COLUMN import_id INTEGER REFERENCES imports;

-- No charter is ever deleted: the archivist withdraws it, or its import is taken back.
ALTER TABLE charters ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;
ALTER TABLE charters ADD COLUMN taken_back INTEGER NOT NULL DEFAULT 0;

CREATE INDEX charters_not_taken_back ON charters (practice) WHERE NOT taken_back;
CREATE INDEX charters_out ON charters (id) WHERE withdrawn OR taken_back;

-- Each withdrawal, and with `withdrawn` 0 each restoring.
CREATE TABLE withdrawals (
    id INTEGER PRIMARY KEY,
    charter_id INTEGER NOT NULL REFERENCES charters,
    withdrawn INTEGER NOT NULL,
    note TEXT NOT NULL,
    account_id INTEGER REFERENCES accounts,
    created_at REAL NOT NULL
);

CREATE INDEX withdrawals_by_charter ON withdrawals (charter_id);

-- Whether the practice set counts, as it does again once every real import is taken back.
CREATE VIEW active_set AS SELECT min(practice) AS practice FROM charters WHERE NOT taken_back;

DROP VIEW active_charters;
CREATE VIEW active_charters AS
SELECT * FROM charters
WHERE +practice = (SELECT practice FROM active_set) AND NOT withdrawn AND NOT +taken_back;

DROP VIEW current_run;
CREATE VIEW current_run AS
SELECT * FROM runs WHERE chosen IS NOT NULL AND practice = (SELECT practice FROM active_set)
ORDER BY chosen DESC LIMIT 1;

-- A consensus is no version, yet it must be known again when an old export brings it back.
CREATE TABLE former_consensus (charter_id INTEGER NOT NULL REFERENCES charters, text TEXT NOT NULL);

CREATE INDEX former_consensus_by_charter ON former_consensus (charter_id);

CREATE TRIGGER consensus_replaced AFTER UPDATE OF crowd_text ON texts
WHEN old.crowd_text IS NOT NULL AND old.crowd_text IS NOT new.crowd_text AND NOT EXISTS
    (SELECT 1 FROM versions WHERE charter_id = old.charter_id AND text = old.crowd_text)
BEGIN
    INSERT INTO former_consensus VALUES (old.charter_id, old.crowd_text);
END;
