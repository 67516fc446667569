-- The flags of dates/caveats.py: what the experts note of the evidence, and all that an estimate has.
-- From here on, an empty end of a 90% interval beside its estimate is open.
ALTER TABLE curves ADD COLUMN caveats INTEGER NOT NULL DEFAULT 0;
ALTER TABLE estimates ADD COLUMN caveats INTEGER NOT NULL DEFAULT 0;
