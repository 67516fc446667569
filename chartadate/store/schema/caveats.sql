-- The flags of dates/caveats.py: those that the experts note, and all that an estimate has.
-- From here on, an empty end of a 90% interval beside its estimate is open.
ALTER TABLE curves ADD COLUMN caveats INTEGER NOT NULL DEFAULT 0;
ALTER TABLE estimates ADD COLUMN caveats INTEGER NOT NULL DEFAULT 0;

-- The years that hold the central 90% of the curve, whether or not the interval is open.
ALTER TABLE estimates ADD COLUMN width INTEGER;
UPDATE estimates SET width = high90 - low90;
