-- A confirmation of the catalogue's date holds that date against later catalogues. One of a
-- corrected date holds nothing: it stands and falls with the correction.
ALTER TABLE decisions ADD COLUMN holds_date INTEGER NOT NULL DEFAULT 0;

UPDATE decisions SET holds_date = 1
WHERE id IN (SELECT id FROM settling_decisions WHERE kind = 'confirm')
    AND charter_id IN (SELECT id FROM charters WHERE decided_date IS NULL);

UPDATE charters
SET decided_date = catalogue_date, decided_min = catalogue_min, decided_max = catalogue_max
WHERE id IN (SELECT charter_id FROM decisions WHERE holds_date);

-- Those that still answer a doubt. A confirmation holds for the date that was confirmed, an
-- accepted estimate while there is no date and no bound rules out one of its ends, and a sending
-- back until the charter changes.
DROP VIEW settling_decisions;
CREATE VIEW settling_decisions AS
SELECT d.* FROM standing_decisions d CROSS JOIN charters c ON c.id = d.charter_id
WHERE CASE d.kind
    WHEN 'confirm' THEN (d.year_min, d.year_max) IS (c.year_min, c.year_max)
    WHEN 'correct' THEN d.value != ''
    WHEN 'tradition' THEN d.value != 'original'
    WHEN 'accept' THEN coalesce(c.year_min, c.year_max) IS NULL
        AND coalesce(coalesce(d.year_min, d.year_max) >= c.bound_min, 1)
        AND coalesce(coalesce(d.year_max, d.year_min) <= c.bound_max, 1)
    WHEN 'send_back' THEN d.revision = c.revision
END;
