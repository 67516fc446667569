CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    recipe TEXT NOT NULL,
    practice INTEGER NOT NULL,
    started_at REAL NOT NULL,
    report TEXT NOT NULL,
    -- Empty until the model and all its estimates are in place.
    finished_at REAL,
    -- The run chosen last is the current one.
    chosen INTEGER,
    -- Old runs keep their report, but not their model or estimates.
    pruned INTEGER NOT NULL DEFAULT 0
);

CREATE VIEW current_run AS
SELECT * FROM runs
WHERE chosen IS NOT NULL AND practice = (SELECT min(practice) FROM charters)
ORDER BY chosen DESC LIMIT 1;

CREATE TABLE estimates (
    run_id INTEGER NOT NULL REFERENCES runs,
    charter_id INTEGER NOT NULL REFERENCES charters,
    -- The charter's revision when the run read it (empty if it came later), and when last dated
    -- (-1 once a guess or a bound has changed).
    trained_revision INTEGER,
    revision INTEGER NOT NULL,
    no_basis TEXT NOT NULL,
    -- The experts, joined with the guesses and the archivist's bound.
    estimate INTEGER,
    mean REAL,
    low50 INTEGER,
    high50 INTEGER,
    low90 INTEGER,
    high90 INTEGER,
    -- The experts alone, held out. Every error figure comes from these.
    model_estimate INTEGER,
    model_mean REAL,
    model_low90 INTEGER,
    model_high90 INTEGER,
    language_estimate INTEGER,
    language_low90 INTEGER,
    language_high90 INTEGER,
    image_estimate INTEGER,
    image_low90 INTEGER,
    image_high90 INTEGER,
    -- Minus the log probability of the charter's date under the experts' posterior.
    surprise REAL,
    -- The experts' probability of a year before the middle of that date; uniform if calibrated.
    percentile REAL,
    -- The estimate if a simulated person knew that date to within 50 years (the paper's figure 8).
    aided_estimate INTEGER,
    crowd_estimate INTEGER,
    crowd_low90 INTEGER,
    crowd_high90 INTEGER,
    guess_count INTEGER NOT NULL DEFAULT 0,
    stated_year INTEGER,
    -- A median and a mean for each of the run's curves, as 32-bit floats.
    curve_years BLOB,
    PRIMARY KEY (run_id, charter_id)
) WITHOUT ROWID;

CREATE VIEW current_estimates AS
SELECT * FROM estimates WHERE run_id = (SELECT id FROM current_run);

CREATE TRIGGER bound_changed AFTER UPDATE OF bound_min, bound_max ON charters BEGIN
    UPDATE estimates SET revision = -1
    WHERE run_id = (SELECT id FROM current_run) AND charter_id = new.id;
END;

CREATE TABLE curves (
    run_id INTEGER NOT NULL REFERENCES runs,
    charter_id INTEGER NOT NULL REFERENCES charters,
    -- A hash of the evidence, so that a new date or guess need not consult the experts again.
    fingerprint BLOB NOT NULL,
    no_basis TEXT NOT NULL,
    packed BLOB NOT NULL,
    PRIMARY KEY (run_id, charter_id)
);

CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    arguments TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('running', 'done', 'failed', 'cancelled')),
    share REAL NOT NULL DEFAULT 0,
    step TEXT NOT NULL DEFAULT '',
    error TEXT NOT NULL DEFAULT '',
    result TEXT,
    started_at REAL NOT NULL,
    ended_at REAL
);
