CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- An import writes the catalogue's columns and a decision the archivist's, so neither can
-- overwrite the other. The generated columns hold what counts.
CREATE TABLE charters (
    id INTEGER PRIMARY KEY,
    reference TEXT NOT NULL,
    practice INTEGER NOT NULL DEFAULT 0,
    catalogue_date TEXT NOT NULL DEFAULT '',
    catalogue_min INTEGER,
    catalogue_max INTEGER,
    catalogue_tradition TEXT NOT NULL DEFAULT 'original'
        CHECK (catalogue_tradition IN ('original', 'copy', 'forgery')),
    language TEXT NOT NULL DEFAULT '',
    place TEXT NOT NULL DEFAULT '',
    hand TEXT NOT NULL DEFAULT '',
    group_name TEXT NOT NULL DEFAULT '',
    decided_date TEXT,
    decided_min INTEGER,
    decided_max INTEGER,
    decided_tradition TEXT,
    bound_min INTEGER,
    bound_max INTEGER,
    -- Kept by triggers, so that lists need not read texts or pages.
    text_length INTEGER NOT NULL DEFAULT 0,
    page_count INTEGER NOT NULL DEFAULT 0,
    -- Rises whenever something that the model learns from changes.
    revision INTEGER NOT NULL DEFAULT 0,
    date TEXT AS (coalesce(decided_date, catalogue_date)),
    year_min INTEGER AS (iif(decided_date IS NULL, catalogue_min, decided_min)),
    year_max INTEGER AS (iif(decided_date IS NULL, catalogue_max, decided_max)),
    tradition TEXT AS (coalesce(decided_tradition, catalogue_tradition)),
    UNIQUE (practice, reference)
);

-- The practice set counts only until the first real charter arrives.
CREATE VIEW active_charters AS
SELECT * FROM charters WHERE +practice = (SELECT min(practice) FROM charters);

CREATE TABLE metadata (
    charter_id INTEGER PRIMARY KEY REFERENCES charters,
    fields TEXT NOT NULL
);

-- `crowd_text` is derived from the transcriptions: approved, else consensus, else latest.
CREATE TABLE texts (
    charter_id INTEGER PRIMARY KEY REFERENCES charters,
    catalogue_text TEXT NOT NULL DEFAULT '',
    crowd_text TEXT,
    text TEXT AS (coalesce(crowd_text, catalogue_text))
);

CREATE TABLE pages (
    charter_id INTEGER NOT NULL REFERENCES charters,
    position INTEGER NOT NULL,
    image_hash TEXT NOT NULL,
    name TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    PRIMARY KEY (charter_id, position)
) WITHOUT ROWID;

CREATE INDEX pages_by_image ON pages (image_hash);

CREATE TRIGGER charter_added AFTER INSERT ON charters BEGIN
    INSERT INTO texts (charter_id) VALUES (new.id);
END;

CREATE TRIGGER charter_changed AFTER UPDATE OF
    catalogue_min, catalogue_max, catalogue_tradition, group_name,
    decided_date, decided_min, decided_max, decided_tradition ON charters
WHEN (old.year_min, old.year_max, old.tradition, old.group_name)
    IS NOT (new.year_min, new.year_max, new.tradition, new.group_name)
BEGIN
    UPDATE charters SET revision = revision + 1 WHERE id = new.id;
END;

CREATE TRIGGER text_changed AFTER UPDATE ON texts WHEN old.text IS NOT new.text BEGIN
    UPDATE charters SET revision = revision + 1, text_length = length(new.text)
    WHERE id = new.charter_id;
END;

CREATE TRIGGER page_added AFTER INSERT ON pages BEGIN
    UPDATE charters SET revision = revision + 1, page_count = page_count + 1
    WHERE id = new.charter_id;
END;

CREATE TRIGGER page_removed AFTER DELETE ON pages BEGIN
    UPDATE charters SET revision = revision + 1, page_count = page_count - 1
    WHERE id = old.charter_id;
END;
