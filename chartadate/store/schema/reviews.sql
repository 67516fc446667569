-- Whether the person has agreed to be named in exports.
ALTER TABLE accounts ADD COLUMN credited INTEGER NOT NULL DEFAULT 0;

-- The last version before the account was blocked. Later reviewers were not shown its work.
ALTER TABLE accounts ADD COLUMN blocked_after INTEGER NOT NULL DEFAULT 0;

CREATE TRIGGER account_blocked AFTER UPDATE OF blocked ON accounts
WHEN new.blocked AND NOT old.blocked BEGIN
    UPDATE accounts SET blocked_after = (SELECT coalesce(max(id), 0) FROM versions)
    WHERE id = new.id;
END;

UPDATE accounts SET blocked_after = (SELECT coalesce(max(id), 0) FROM versions) WHERE blocked;

-- A review's draft is a correction of certain transcriptions. This is their fingerprint.
ALTER TABLE drafts ADD COLUMN basis TEXT NOT NULL DEFAULT '';

CREATE TABLE undone_approvals (
    version_id INTEGER PRIMARY KEY REFERENCES versions,
    undone_at REAL NOT NULL
);
