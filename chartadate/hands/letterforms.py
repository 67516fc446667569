"""Letter-forms, and what follows from those seen in a hand."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain
from typing import NamedTuple

import numpy as np

from chartadate.arrays import Floats

# A hand with the first letter-form also has the second.
Rule = tuple[int, int]


class Seen(StrEnum):
    YES = "yes"
    NO = "no"  # looked for, and not there
    UNKNOWN = "unknown"  # the letter is torn away or does not occur


@dataclass(frozen=True, slots=True)
class Letterform:
    letter: str
    component: str
    feature: str

    def __str__(self) -> str:
        part = " ".join(filter(None, (self.letter, self.component)))
        return f"{part}: {self.feature}" if part else self.feature

    @classmethod
    def parse(cls, label: str) -> "Letterform":
        """Read "letter component: feature", or a feature alone."""
        part, colon, feature = label.partition(":")
        if not (colon and feature.strip()):
            return cls("", "", label.strip())
        letter, _, component = part.strip().partition(" ")
        return cls(letter, component.strip(), feature.strip())

    @property
    def identity(self) -> str:
        """Equal for two spellings of one form. A capital and its minuscule differ."""
        label = str(self)
        one_letter = label[1:2] in (" ", ":")
        return label[0] + label[1:].casefold() if one_letter else label.casefold()


@dataclass(frozen=True, slots=True)
class Description:
    """One hand's letter-forms. Of any other, nothing is known."""

    present: frozenset[int] = frozenset()
    absent: frozenset[int] = frozenset()


def consequences(rules: Iterable[Rule]) -> dict[int, set[int]]:
    """All that follows from each premise, through any chain of rules."""
    direct = defaultdict(set)
    for premise, consequence in rules:
        direct[premise].add(consequence)
    closure = {}
    for premise, nearest in direct.items():
        reached, frontier = set(nearest), nearest
        while frontier:
            frontier = {far for near in frontier for far in direct.get(near, ())} - reached
            reached |= frontier
        closure[premise] = reached
    return closure


def describe(
    sightings: Iterable[tuple[int, int, str]], rules: Iterable[Rule]
) -> dict[int, Description]:
    """From (charter, letter-form, seen), each charter in which any form is present or absent.

    A form brings its consequences, and its absence rules out its premises. What a person saw
    outweighs a rule.
    """
    rules = list(rules)
    follows, needs = consequences(rules), consequences(rule[::-1] for rule in rules)
    recorded: dict[int, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for charter, form, seen in sightings:
        if seen != Seen.UNKNOWN:
            recorded[charter][seen].add(form)
    described = {}
    for charter, forms in recorded.items():
        yes, no = forms[Seen.YES], forms[Seen.NO]
        present = yes.union(*(follows[form] for form in yes & follows.keys())) - no
        absent = no.union(*(needs[form] for form in no & needs.keys())) - present
        described[charter] = Description(frozenset(present), frozenset(absent))
    return described


def presence_matrix(
    descriptions: Mapping[int, Description], charters: Sequence[int], forms: Sequence[int]
) -> Floats:
    """(charters, forms) of 1 for present, 0 for absent, and NaN for the rest."""
    column = {form: index for index, form in enumerate(forms)}
    matrix = np.full((len(charters), len(forms)), np.nan, np.float32)
    for row, charter in zip(matrix, charters, strict=True):
        if description := descriptions.get(charter):
            row[[column[form] for form in description.present if form in column]] = 1
            row[[column[form] for form in description.absent if form in column]] = 0
    return matrix


def matching(
    descriptions: Mapping[int, Description],
    having: Iterable[int],
    lacking: Iterable[int] = (),
    *,
    allowed_misses: int = 0,
) -> dict[int, int]:
    """The charters that fit, each with its number of misses, best first.

    Where a form is not recorded, a hand neither has it nor lacks it.
    """
    having, lacking = set(having), set(lacking)
    misses = {
        charter: len(having - one.present) + len(lacking - one.absent)
        for charter, one in descriptions.items()
    }
    ranked = sorted(misses, key=lambda charter: (misses[charter], charter))
    return {charter: misses[charter] for charter in ranked if misses[charter] <= allowed_misses}


class Tally(NamedTuple):
    showing: int
    judged: int  # the hands in which the form is present or absent

    @property
    def share(self) -> float | None:
        return round(self.showing / self.judged, 2) if self.judged else None


def tally(descriptions: Iterable[Description], forms: Iterable[int]) -> dict[int, Tally]:
    """How many of the hands show each form."""
    descriptions = list(descriptions)
    present = Counter(chain.from_iterable(one.present for one in descriptions))
    absent = Counter(chain.from_iterable(one.absent for one in descriptions))
    return {form: Tally(present[form], present[form] + absent[form]) for form in forms}
