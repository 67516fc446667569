"""The described hands as a whole: searching them, and counting forms by date and place."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from chartadate.hands.letterforms import Description, Letterform, Tally, tally
from chartadate.hands.samples import Sample
from chartadate.store import letterforms as store
from chartadate.store.charters import Charter, list_charters
from chartadate.store.collection import Collection
from chartadate.workflows.attribution import known_hands, written_in
from chartadate.workflows.letterforms import descriptions_of

NO_PLACE = "No place given"


@dataclass(frozen=True)
class Survey:
    vocabulary: Mapping[int, Letterform]
    descriptions: Mapping[int, Description]
    charters: Mapping[int, Charter]
    hand_names: Mapping[Sample, str]

    def by_place(self, ids: Iterable[int] | None = None) -> dict[str, list[int]]:
        """The described charters of each place, the best-attested place first."""
        places = defaultdict(list)
        for key in self.charters if ids is None else ids:
            places[self.charters[key].place or NO_PLACE].append(key)
        return dict(sorted(places.items(), key=lambda item: (-len(item[1]), item[0])))

    def count(self, ids: Iterable[int], forms: Iterable[int]) -> dict[int, Tally]:
        return tally((self.descriptions[key] for key in ids), forms)

    def by_period(
        self, form: int, years: int, ids: Iterable[int]
    ) -> dict[int, tuple[float, float]]:
        """For each period's first year, the hands that show the form and those that lack it.

        A charter dated to a range is shared among the periods that it spans. Copies and
        forgeries are left out, since their hands are later than their dates.
        """
        periods: dict[int, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for key in ids:
            charter, description = self.charters[key], self.descriptions[key]
            if (dated := written_in(charter)) and form not in description.unknown:
                low, high = dated
                for start in range(low // years * years, high + 1, years):
                    overlap = min(high, start + years - 1) - max(low, start) + 1
                    periods[start][form not in description.present] += overlap / (high - low + 1)
        return {start: (showing, lacking) for start, (showing, lacking) in sorted(periods.items())}


def survey(collection: Collection) -> Survey:
    with collection.reading() as db:
        descriptions = descriptions_of(db)
        charters = {charter.id: charter for charter in list_charters(db, descriptions)}
        return Survey(store.vocabulary(db), descriptions, charters, known_hands(db).names)
