"""The pieces of writing that a palaeographer compares, and which are known to be in one hand."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from chartadate.errors import ChartadateError

# Left, top, width and height, as shares of the page.
Box = tuple[float, float, float, float]
WHOLE_PAGE: Box = (0.0, 0.0, 1.0, 1.0)
Label = TypeVar("Label")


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


Pair = tuple[Sample, Sample]


@dataclass(frozen=True)
class KnownHands:
    """A hand is the samples of one name or, where there is none, those that matches join."""

    names: Mapping[Sample, str]
    given: Mapping[Sample, str]  # the names that were put on a sample, and not passed on to it
    verdicts: Mapping[Pair, bool]
    # For each sample in a confirmed match, the least of all that such matches join it to.
    roots: Mapping[Sample, Sample]

    @classmethod
    def of(cls, names: Mapping[Sample, str], verdicts: Mapping[Pair, bool]) -> "KnownHands":
        """A nameless sample takes the nearest name along its confirmed matches."""
        matches = defaultdict(list)
        for (one, other), same in sorted(verdicts.items()):
            if same:
                matches[one].append(other)
                matches[other].append(one)
        roots: dict[Sample, Sample] = {}
        for sample in sorted(matches):
            if sample not in roots:
                roots |= _spread({sample: sample}, matches)
        given = {sample: name for sample, name in names.items() if name}
        passed = _spread({one: given[one] for one in roots if one in given}, matches)
        return cls(given | passed, given, verdicts, roots)

    def verdict(self, one: Sample, other: Sample) -> bool | None:
        return self.verdicts.get((min(one, other), max(one, other)))

    def hand_of(self, sample: Sample) -> str | Sample:
        """The hand's name or, where it has none, its first sample."""
        return self.names.get(sample) or self.roots.get(sample, sample)

    def hands(self) -> dict[str | Sample, list[Sample]]:
        hands: dict[str | Sample, list[Sample]] = defaultdict(list)
        for sample in {**self.names, **self.roots}:
            hands[self.hand_of(sample)].append(sample)
        return dict(hands)

    def named(self, names: Iterable[str]) -> set[Sample]:
        names = set(names)
        return {sample for sample, name in self.names.items() if name in names}

    def bearers(self, samples: Iterable[Sample]) -> set[Sample]:
        """Where to put a name so that it reaches the samples, and leaves them with their match.

        Those are the samples that their present name comes from, or else one of each matched set.
        """

        def source(sample: Sample) -> tuple[Sample, str]:
            return self.roots.get(sample, sample), self.names.get(sample, "")

        firsts: dict[tuple[Sample, str], Sample] = {}
        for sample in samples:
            firsts.setdefault(source(sample), sample)
        found = {one for one in self.given if source(one) in firsts}
        return found | {one for (_, name), one in firsts.items() if not name}

    def disputed(self) -> set[Pair]:
        """The verdicts that the names, or the other verdicts, contradict."""
        return {
            (one, other)
            for (one, other), same in self.verdicts.items()
            if same != (self.hand_of(one) == self.hand_of(other))
        }


def _spread(
    labels: dict[Sample, Label], matches: Mapping[Sample, list[Sample]]
) -> dict[Sample, Label]:
    """Give every sample that the matches reach its nearest label, breadth first."""
    queue = list(labels)
    for sample in queue:
        for other in matches[sample]:
            if other not in labels:
                labels[other] = labels[sample]
                queue.append(other)
    return labels
