"""Letter-forms, and what follows from those seen in a hand."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

# A hand with the first letter-form also has the second.
Rule = tuple[int, int]


class Seen(StrEnum):
    YES = "yes"
    NO = "no"
    UNKNOWN = "unknown"  # the letter is torn away or does not occur


@dataclass(frozen=True, slots=True)
class Letterform:
    letter: str
    component: str
    feature: str

    def __str__(self) -> str:
        part = " ".join(filter(None, (self.letter, self.component)))
        return f"{part}: {self.feature}" if part else self.feature

    @property
    def identity(self) -> tuple[str, str, str]:
        """Equal for two spellings of one form. A capital is another letter than its minuscule."""
        letter = self.letter if len(self.letter) == 1 else self.letter.casefold()
        return letter, self.component.casefold(), self.feature.casefold()


@dataclass(frozen=True, slots=True)
class Description:
    """One hand's letter-forms. It lacks those that are neither present nor unknown."""

    present: frozenset[int]
    unknown: frozenset[int] = frozenset()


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
    """From (charter, letter-form, seen), the description of each charter that shows any form."""
    follows = consequences(rules)
    present: dict[int, set[int]] = defaultdict(set)
    unknown: dict[int, set[int]] = defaultdict(set)
    for charter, form, seen in sightings:
        if seen == Seen.YES:
            present[charter].update((form,), follows.get(form, ()))
        elif seen == Seen.UNKNOWN:
            unknown[charter].add(form)
    return {
        charter: Description(frozenset(forms), frozenset(unknown[charter] - forms))
        for charter, forms in present.items()
    }


def presence_matrix(
    descriptions: Mapping[int, Description], charters: Sequence[int], forms: Sequence[int]
) -> NDArray[np.float32]:
    """(charters, forms) of 1, 0, and NaN where it is unknown or the hand is not described."""
    column = {form: index for index, form in enumerate(forms)}
    matrix = np.full((len(charters), len(forms)), np.nan, np.float32)
    for row, charter in zip(matrix, charters, strict=True):
        if description := descriptions.get(charter):
            row[:] = 0
            row[[column[form] for form in description.present if form in column]] = 1
            row[[column[form] for form in description.unknown if form in column]] = np.nan
    return matrix
