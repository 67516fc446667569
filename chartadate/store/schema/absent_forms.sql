-- 'no' now says that a form was looked for and is absent, and an empty state takes a record back.
-- In format 1, 'no' was saved only to remove an earlier record, so none of those is an observation.
CREATE TEMP TABLE old_sightings AS SELECT * FROM sightings;

DROP TABLE sightings;

CREATE TABLE sightings (
    id INTEGER PRIMARY KEY,
    charter_id INTEGER NOT NULL REFERENCES charters,
    letterform_id INTEGER NOT NULL,
    state TEXT CHECK (state IN ('yes', 'no', 'unknown')),
    -- An example of the form, if one was marked: a page, and shares of its width and height.
    image_hash TEXT,
    x REAL,
    y REAL,
    width REAL,
    height REAL,
    account_id INTEGER REFERENCES accounts,
    created_at REAL NOT NULL
);

INSERT INTO sightings
SELECT id, charter_id, letterform_id, nullif(state, 'no'), image_hash, x, y, width, height,
    account_id, created_at
FROM old_sightings;

DROP TABLE old_sightings;

CREATE INDEX sightings_by_charter ON sightings (charter_id, letterform_id);
