-- Each charter's words in lower case, with a space before and after each: `wording` from its
-- text, `details` from its id, place and the catalogue's other columns.
CREATE TABLE search_words (
    charter_id INTEGER PRIMARY KEY,
    details TEXT NOT NULL,
    wording TEXT NOT NULL
);

-- The same words with their spelling levelled. It keeps no copy of them, so an entry is removed
-- by levelling `search_words` again: a change to the levelling needs a migration that refills it.
CREATE VIRTUAL TABLE search_index USING fts5 (
    details, wording, content = '', columnsize = 0, tokenize = 'ascii'
);

-- Triggers only note what changed, which keeps imports quick. Indexing follows in batches.
CREATE TABLE search_backlog (id INTEGER PRIMARY KEY AUTOINCREMENT, charter_id INTEGER NOT NULL);

CREATE TRIGGER search_charter_added AFTER INSERT ON charters BEGIN
    INSERT INTO search_backlog (charter_id) VALUES (new.id);
END;

CREATE TRIGGER search_details_changed AFTER UPDATE OF place, hand, group_name ON charters
WHEN (old.place, old.hand, old.group_name) IS NOT (new.place, new.hand, new.group_name) BEGIN
    INSERT INTO search_backlog (charter_id) VALUES (new.id);
END;

CREATE TRIGGER search_text_changed AFTER UPDATE ON texts WHEN old.text IS NOT new.text BEGIN
    INSERT INTO search_backlog (charter_id) VALUES (new.charter_id);
END;

CREATE TRIGGER search_metadata_added AFTER INSERT ON metadata BEGIN
    INSERT INTO search_backlog (charter_id) VALUES (new.charter_id);
END;

CREATE TRIGGER search_metadata_changed AFTER UPDATE ON metadata
WHEN old.fields IS NOT new.fields BEGIN
    INSERT INTO search_backlog (charter_id) VALUES (new.charter_id);
END;

CREATE TRIGGER search_metadata_removed AFTER DELETE ON metadata BEGIN
    INSERT INTO search_backlog (charter_id) VALUES (old.charter_id);
END;
