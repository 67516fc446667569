"""What to ask when a verdict or a name could undo names that were given before."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto

from chartadate.errors import ChartadateError
from chartadate.hands.samples import KnownHands, Sample
from chartadate.workflows.hands.specimens import Specimen

MOST_LISTED = 5


class Reach(Enum):
    """Who takes a new name, where some of the samples have another."""

    UNNAMED = auto()
    THESE = auto()  # they leave their hands
    WHOLE_HANDS = auto()


class HandConflictError(ChartadateError):
    """Nothing was saved. Repeat the call with one of `answers` as its last argument."""

    def __init__(self, question: str, answers: Mapping[str, Sample | Reach]) -> None:
        super().__init__(question)
        self.answers = answers


def which_name(known: KnownHands, pair: Sequence[Specimen]) -> HandConflictError:
    names = {known.names[one.sample]: one for one in pair}
    facts = (f"{one.title} is in the hand {_counted(known, name)}" for name, one in names.items())
    return HandConflictError(
        f"{', but '.join(facts)}. Confirming the match makes the two hands one. "
        "If just one sample is wrongly named, cancel and change its name.",
        {f"Call them all “{name}”": one.sample for name, one in names.items()},
    )


def which_leaves(known: KnownHands, pair: Sequence[Specimen]) -> HandConflictError:
    one, other = pair
    name = known.names.get(one.sample)
    hand = f"the hand {_counted(known, name)}" if name else "one hand, through other matches"
    return HandConflictError(
        f"{one.title} and {other.title} are both in {hand}. The one that leaves it "
        f"loses {'that name and ' * bool(name)}its confirmed matches.",
        {f"{other.title} leaves": one.sample, f"{one.title} leaves": other.sample},
    )


def how_far(known: KnownHands, named: set[Sample], name: str, unnamed: bool) -> HandConflictError:
    """`named` are the samples that have another name; there may be `unnamed` ones beside them."""
    old = sorted({known.names[one] for one in named})
    hands = ", ".join(_counted(known, one) for one in old[:MOST_LISTED])
    hands = f"hand{'s' * (len(old) > 1)} {hands}{' and others' * (len(old) > MOST_LISTED)}"
    subject = "One sample here is" if len(named) == 1 else f"{len(named):,} samples here are"
    question = f"{subject} already in the {hands}."
    if known.named([name]):
        question += f" There is also a hand {_counted(known, name)}."
    answers = {"Name only the unnamed ones": Reach.UNNAMED} if unnamed else {}
    these, whole = "this sample" if len(named) == 1 else "these samples", f"“{old[0]}”"
    whole = whole if len(old) == 1 else "those hands"
    if len(known.named(old)) > len(named):
        label = f"Move {these} to “{name}”" if name else f"Take {these} out of {whole}"
        answers[label] = Reach.THESE
    label = f"Call all of {whole} “{name}”" if name else f"Remove the name from all of {whole}"
    return HandConflictError(question, answers | {label: Reach.WHOLE_HANDS})


def _counted(known: KnownHands, name: str) -> str:
    count = len(known.named([name]))
    return f"“{name}” ({count:,} sample{'s' * (count != 1)})"
