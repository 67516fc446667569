"""What marks a class of hands out from the rest of the collection."""

from dataclasses import dataclass

import numpy as np

from chartadate.hands.attributes import Measured
from chartadate.workflows.clustering import Division
from chartadate.workflows.hand_index import HandIndex
from chartadate.workflows.letterform_survey import Survey

# Below this a feature hardly differs from the collection's, in nats.
LEAST_INFLUENCE = 0.02


@dataclass(frozen=True)
class Driver:
    feature: str
    influence: float  # how far the class departs from the collection in it, in nats
    here: float  # the class's mean, or for a letter-form its share of hands
    elsewhere: float
    is_share: bool


def drivers(
    division: Division, label: int, index: HandIndex | None, survey: Survey
) -> list[Driver]:
    """The class's most telling letter-forms and traits of script, the most telling first."""
    found = _forms(division, label, survey) + (_traits(division, label, index) if index else [])
    telling = (one for one in found if one.influence >= LEAST_INFLUENCE)
    return sorted(telling, key=lambda one: -one.influence)


def _forms(division: Division, label: int, survey: Survey) -> list[Driver]:
    influence = division.form_influence(label)
    members = set(division.ids[division.labels == label].tolist())
    here = survey.count(survey.charters.keys() & members, influence)
    elsewhere = survey.count(survey.charters.keys() - members, influence)
    return [
        Driver(str(survey.vocabulary[form]), strength, inside, outside, True)
        for form, strength in influence.items()
        if (inside := here[form].share) is not None
        and (outside := elsewhere[form].share) is not None
    ]


def _traits(division: Division, label: int, index: HandIndex) -> list[Driver]:
    """The axes that the classes were found on have no names, so readable traits stand for them."""
    labels = division.labels[: len(index.ids)]
    inside = labels == label
    if inside.all() or not inside.any():
        return []
    traits = Measured(np.column_stack(list(index.traits.values())))
    influence = traits.influence(traits.fit(labels))[label]
    return [
        Driver(name, strength, float(values[inside].mean()), float(values[~inside].mean()), False)
        for (name, values), strength in zip(index.traits.items(), influence.tolist(), strict=True)
    ]
