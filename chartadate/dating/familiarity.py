"""How far a panel may be trusted with evidence unlike what it has learned from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chartadate.dating.experts import Circle, Opinions
from chartadate.dating.readers import WORD_FORMS
from chartadate.dating.records import LANGUAGE, Evidence
from chartadate.dating.spaces import NgramSpace
from chartadate.dating.timeline import Floats, Indices


def appraise(
    opinions: Opinions, kind: str, evidences: Sequence[Evidence], circle: Circle, groups: Indices
) -> None:
    """Note how much evidence each charter has, and how familiar it is."""
    if kind == LANGUAGE:
        texts = [evidence.text for evidence in evidences]
        opinions["amount"] = [len(text) for text in texts]
        if isinstance(space := circle.spaces.get(WORD_FORMS), NgramSpace):
            opinions["familiarity"] = space.known_share(texts, circle.dated.held_out(groups))


@dataclass(frozen=True)
class Trust:
    @classmethod
    def fit(cls, kind: str, opinions: Opinions) -> "Trust":
        return cls()

    def always(self) -> "Trust":
        return self

    def never(self) -> "Trust":
        return self

    def __call__(self, opinions: Opinions) -> Floats:
        return np.ones(len(opinions), np.float32)
