-- The catalogue's other columns are indexed as `private`, which only archivists search, until
-- they are made public. FTS5 cannot add a column, so the index is filled again.
DROP TABLE search_index;
CREATE VIRTUAL TABLE search_index USING fts5 (
    details, wording, private, content = '', columnsize = 0, tokenize = 'ascii'
);

DROP TABLE search_words;
CREATE TABLE search_words (
    charter_id INTEGER PRIMARY KEY,
    details TEXT NOT NULL,
    wording TEXT NOT NULL,
    private TEXT NOT NULL
);

INSERT INTO search_backlog (charter_id) SELECT id FROM charters;
