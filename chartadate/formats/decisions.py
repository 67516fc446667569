"""The columns in which an export of charters carries the archivist's decisions."""

from chartadate.dates.ranges import YearRange
from chartadate.dates.spellings import DateError, parse_date

# An export gives each field as it now counts. Where that is people's work, these give the
# catalogue's own word.
CATALOGUES_OWN = {name: f"catalogue_{name}" for name in ("date", "tradition", "hand")}
CONFIRMED_DATE = "confirmed_date"
ACCEPTED_ESTIMATE = "accepted_estimate"
KNOWN_BOUND = "known_bound"
DECISION_NOTES = "decision_notes"  # a JSON object, by kind of decision
DECISION_COLUMNS = (
    *CATALOGUES_OWN.values(),
    *(CONFIRMED_DATE, ACCEPTED_ESTIMATE, KNOWN_BOUND, DECISION_NOTES),
)
UNDATED = "undated"


def reads_as(wording: str, years: YearRange | None) -> bool:
    """Whether the wording gives these years by itself, without its column."""
    try:
        return parse_date(wording) == years
    except DateError:
        return False
