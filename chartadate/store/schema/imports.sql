-- The pages that each image file gave, so that a repeated import need not decode it again.
CREATE TABLE scans (file_hash TEXT PRIMARY KEY, pages TEXT NOT NULL) WITHOUT ROWID;

-- The folder of a charter whose id is only its file's number.
CREATE TABLE origins (charter_id INTEGER PRIMARY KEY REFERENCES charters, folder TEXT NOT NULL);

-- Photographs that are on the web. Texts are imported first, and these are fetched afterwards.
CREATE TABLE photographs (
    charter_id INTEGER PRIMARY KEY REFERENCES charters,
    images TEXT NOT NULL,
    -- Addresses that came through the portal may lead to the public internet only.
    public_only INTEGER NOT NULL,
    listed_at REAL NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('wanted', 'fetched', 'absent', 'failed'))
);

CREATE INDEX photographs_by_state ON photographs (state);

-- What has arrived of a charter whose other pages have not, so that a download resumes.
CREATE TABLE downloads (
    charter_id INTEGER NOT NULL REFERENCES charters,
    address TEXT NOT NULL,
    pages TEXT NOT NULL,
    PRIMARY KEY (charter_id, address)
) WITHOUT ROWID;
