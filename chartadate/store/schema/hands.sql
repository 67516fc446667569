-- Palaeographers' work. Rows are only ever added; each view shows the latest word on a thing.

-- Part of a page, in shares of its width and height.
CREATE TABLE regions (
    id INTEGER PRIMARY KEY,
    charter_id INTEGER NOT NULL REFERENCES charters,
    image_hash TEXT NOT NULL,
    x REAL NOT NULL,
    y REAL NOT NULL,
    width REAL NOT NULL,
    height REAL NOT NULL,
    account_id INTEGER REFERENCES accounts,
    created_at REAL NOT NULL
);

CREATE INDEX regions_by_charter ON regions (charter_id);

-- A sample of writing is a region, or with `region_id` 0 a whole charter.
-- An empty value takes the note back.
CREATE TABLE sample_notes (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL CHECK (kind IN ('hand', 'minim height', 'removed')),
    charter_id INTEGER NOT NULL REFERENCES charters,
    region_id INTEGER NOT NULL,
    value ANY,
    account_id INTEGER REFERENCES accounts,
    created_at REAL NOT NULL
) STRICT;

CREATE INDEX sample_notes_by_sample ON sample_notes (kind, charter_id, region_id);

CREATE VIEW current_sample_notes AS
SELECT kind, charter_id, region_id, value, max(id) AS id
FROM sample_notes GROUP BY kind, charter_id, region_id;

-- Whether two samples are in one hand; empty takes the verdict back. The lesser sample is first.
CREATE TABLE hand_verdicts (
    id INTEGER PRIMARY KEY,
    charter_id INTEGER NOT NULL REFERENCES charters,
    region_id INTEGER NOT NULL,
    other_charter_id INTEGER NOT NULL REFERENCES charters,
    other_region_id INTEGER NOT NULL,
    same INTEGER,
    account_id INTEGER REFERENCES accounts,
    created_at REAL NOT NULL
);

CREATE VIEW current_hand_verdicts AS
SELECT charter_id, region_id, other_charter_id, other_region_id, same, max(id) AS id
FROM hand_verdicts GROUP BY charter_id, region_id, other_charter_id, other_region_id;

CREATE TABLE letterform_wordings (
    id INTEGER PRIMARY KEY,
    letterform_id INTEGER NOT NULL,
    letter TEXT NOT NULL,
    component TEXT NOT NULL,
    feature TEXT NOT NULL,
    retired INTEGER NOT NULL DEFAULT 0,
    account_id INTEGER REFERENCES accounts,
    created_at REAL NOT NULL DEFAULT 0
);

CREATE VIEW letterforms AS
SELECT letterform_id AS id, letter, component, feature, retired, max(id) AS wording_id
FROM letterform_wordings GROUP BY letterform_id;

-- A hand that has the premise also has the consequence.
CREATE TABLE letterform_rules (
    id INTEGER PRIMARY KEY,
    premise INTEGER NOT NULL,
    consequence INTEGER NOT NULL,
    holds INTEGER NOT NULL DEFAULT 1,
    account_id INTEGER REFERENCES accounts,
    created_at REAL NOT NULL DEFAULT 0
);

CREATE VIEW current_letterform_rules AS
SELECT premise, consequence, holds, max(id) AS id
FROM letterform_rules GROUP BY premise, consequence;

CREATE TABLE sightings (
    id INTEGER PRIMARY KEY,
    charter_id INTEGER NOT NULL REFERENCES charters,
    letterform_id INTEGER NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('yes', 'no', 'unknown')),
    -- An example of the form, if one was marked: a page, and shares of its width and height.
    image_hash TEXT,
    x REAL,
    y REAL,
    width REAL,
    height REAL,
    account_id INTEGER REFERENCES accounts,
    created_at REAL NOT NULL
);

CREATE INDEX sightings_by_charter ON sightings (charter_id, letterform_id);

CREATE VIEW current_sightings AS
SELECT charter_id, letterform_id, state, image_hash, x, y, width, height, max(id) AS id
FROM sightings GROUP BY charter_id, letterform_id;

-- The starter vocabulary, for charter hands of about 1100 to 1550.
INSERT INTO letterform_wordings (letterform_id, letter, component, feature)
SELECT row_number() OVER (), column1, column2, form.value
FROM (VALUES
    ('a', '', '["single-compartment", "two-compartment", "open like cc", "box-shaped"]'),
    ('a', 'head', '["flat-topped", "horned", "open", "closed", "above minim height"]'),
    ('b', 'ascender', '["looped", "forked", "wedged", "plain"]'),
    ('c', '', '["round", "angular", "horned", "hard to tell from t"]'),
    ('d', '', '["upright", "round"]'),
    ('d', 'ascender', '["looped", "nearly level", "bent back to the right", "heavily shaded"]'),
    ('e', '', '["round", "horned", "reversed", "in two separate strokes", "with a tail for ae"]'),
    ('e', 'tongue', '["drawn out at the end of a word"]'),
    ('f', 'stem', '["on the line", "below the line", "swelling and tapering"]'),
    ('f', '', '["insular", "insular with two bowls"]'),
    ('g', '', '["shaped like 8", "insular", "horned"]'),
    ('g', 'tail', '["open", "closed", "swept to the left", "turned to the right"]'),
    ('h', 'ascender', '["looped", "forked", "wedged", "plain"]'),
    ('h', 'limb', '["on the line", "below the line", "curled back to the right"]'),
    ('i', '', '["unmarked", "with a stroke", "with a dot", "long at the end of a word"]'),
    ('k', '', '["with a closed bowl", "with two open arms"]'),
    ('l', 'ascender', '["looped", "forked", "wedged", "plain"]'),
    ('m', 'last minim', '["below the line", "turned sideways like 3"]'),
    ('n', '', '["hard to tell from u", "small capital"]'),
    ('n', 'last minim', '["below the line"]'),
    ('o', '', '["round", "angular"]'),
    ('p', 'bowl', '["closed", "open", "crossing the stem"]'),
    ('q', 'descender', '["straight", "curved to the left"]'),
    ('r', '', '["short", "long", "split like v", "small capital"]'),
    ('r', 'round form', '["after o", "after other bowls", "after any letter"]'),
    ('s', 'long form', '["on the line", "below the line", "looped", "at the end of a word"]'),
    ('s', 'round form', '["at the end of a word", "like 8", "like 6", "like B", "trailing"]'),
    ('t', 'stem', '["stopping at the bar", "piercing the bar"]'),
    ('v', '', '["at the start of a word", "insular"]'),
    ('v', 'first stroke', '["tall", "looped"]'),
    ('w', '', '["two crossed v", "looped"]'),
    ('x', '', '["in two strokes", "in one looped stroke"]'),
    ('y', '', '["dotted", "undotted"]'),
    ('y', 'tail', '["turned to the left", "turned to the right"]'),
    ('z', '', '["crossed", "tailed"]'),
    ('þ', 'ascender', '["looped", "short like y"]'),
    ('ð', '', '["in use"]'),
    ('et', '', '["ampersand", "Tironian", "Tironian with a bar", "Tironian, enclosed"]'),
    ('ligatures', '', '["ct", "st", "stretched ct or st", "bowls fused"]'),
    ('abbreviation mark', '', '["straight", "curved", "knotted", "joined to the word"]'),
    ('minims', '', '["separate", "joined"]'),
    ('minims', 'feet', '["level", "turned up", "lozenge-shaped"]'),
    ('ascenders', '', '["over twice minim height", "raised in the first line", "flourished"]'),
    ('descenders', '', '["short", "tapering", "looped"]')
), json_each(column3) AS form;

INSERT INTO letterform_rules (premise, consequence)
SELECT premise.id, consequence.id
FROM (VALUES
    ('a/head/horned', 'a/head/flat-topped'),
    ('a//box-shaped', 'a//two-compartment'),
    ('d/ascender/looped', 'd//round'),
    ('d/ascender/nearly level', 'd//round'),
    ('f//insular with two bowls', 'f//insular'),
    ('g//shaped like 8', 'g/tail/closed'),
    ('h/limb/curled back to the right', 'h/limb/below the line'),
    ('r/round form/after any letter', 'r/round form/after other bowls'),
    ('r/round form/after other bowls', 'r/round form/after o'),
    ('et//Tironian with a bar', 'et//Tironian'),
    ('et//Tironian, enclosed', 'et//Tironian')
)
JOIN letterforms AS premise
    ON column1 = premise.letter || '/' || premise.component || '/' || premise.feature
JOIN letterforms AS consequence
    ON column2 = consequence.letter || '/' || consequence.component || '/' || consequence.feature;
