"""The pieces of writing that a palaeographer compares, and which are known to be in one hand."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from chartadate.errors import ChartadateError

# Left, top, width and height, as shares of the page.
Box = tuple[float, float, float, float]
WHOLE_PAGE: Box = (0.0, 0.0, 1.0, 1.0)


class Sample(NamedTuple):
    """A region drawn on a charter, or with no region the whole charter."""

    charter_id: int
    region_id: int = 0


@dataclass(frozen=True, slots=True)
class Crop:
    """Part of one page."""

    image_hash: str
    box: Box = WHOLE_PAGE

    def __post_init__(self) -> None:
        x, y, width, height = self.box
        if not all(
            start >= 0 and size > 0 and start + size <= 1 + 1e-6
            for start, size in ((x, width), (y, height))
        ):
            raise ChartadateError("The marked area must lie within the page.")


@dataclass(frozen=True)
class KnownHands:
    names: Mapping[Sample, str]
    verdicts: Mapping[tuple[Sample, Sample], bool]
    # For each sample in a confirmed match, all that such matches join it to, itself included.
    linked: Mapping[Sample, frozenset[Sample]]

    @classmethod
    def of(
        cls, names: Mapping[Sample, str], verdicts: Mapping[tuple[Sample, Sample], bool]
    ) -> "KnownHands":
        """A nameless sample takes the name of those confirmed to match it, if they agree."""
        linked: dict[Sample, frozenset[Sample]] = {}
        for pair, same in verdicts.items():
            if same:
                joined = frozenset(pair).union(*(linked.get(one, ()) for one in pair))
                linked |= dict.fromkeys(joined, joined)
        named = {sample: name for sample, name in names.items() if name}
        for joined in set(linked.values()):
            if len(found := {named[one] for one in joined if one in named}) == 1:
                named |= dict.fromkeys(joined, found.pop())
        return cls(named, verdicts, linked)

    def verdict(self, one: Sample, other: Sample) -> bool | None:
        return self.verdicts.get((min(one, other), max(one, other)))

    def hands(self) -> dict[str | Sample, list[Sample]]:
        """Each hand's samples, under its name or, where it has none, its first sample."""
        hands: dict[str | Sample, list[Sample]] = defaultdict(list)
        for sample, name in self.names.items():
            hands[name].append(sample)
        for sample, joined in self.linked.items():
            if sample not in self.names:
                hands[min(joined)].append(sample)
        return dict(hands)
