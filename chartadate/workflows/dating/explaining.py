"""Why the model gives a case its date: the words, the closest charters, the pen's edges."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from chartadate.access.roles import Actor
from chartadate.arrays import Indices
from chartadate.dates.distribution import YearDistribution
from chartadate.dating.evidence import Evidence
from chartadate.dating.model import Model, word_pulls
from chartadate.formats.images import encoded, open_image, read_grey
from chartadate.image.features import LONGEST_SIDE, edge_overlay
from chartadate.store import charters
from chartadate.store.charters import Charter, Page
from chartadate.store.collection import Collection
from chartadate.store.dating.models import StoredModel
from chartadate.text.phrases import Span, shared_phrases
from chartadate.text.plain import plain_text, plain_words
from chartadate.workflows.dating.cases import Case
from chartadate.workflows.dating.models import load_model
from chartadate.workflows.permissions import RESULTS, admit, note_shown


@dataclass(frozen=True, slots=True)
class Pull:
    """The years by which a word of the text moves the estimate; positive is later."""

    start: int
    end: int
    years: float


@dataclass(frozen=True)
class Neighbour:
    """A dated charter that the model finds similar."""

    charter: Charter
    similarity: float
    text: str
    pages: Sequence[Page]

    def shared_with(self, text: str) -> tuple[list[Span], list[Span]]:
        """Where the phrases common to both stand in `text`, and in this charter's."""
        return shared_phrases(text, self.text), shared_phrases(self.text, text)


def pulls_of(case: Case) -> list[Pull]:
    """One for each word that the model read, in order. None if it gives no year."""
    if not (case.estimate and case.estimate.prediction.posterior and case.evidence.text):
        return []
    model = load_model(case.collection, case.estimate.model)
    years = word_pulls(model, case.evidence, _held_out(model, case))
    pulls: list[Pull] = []
    for word, pull in zip(plain_words(case.text), years.tolist(), strict=True):
        # One sign, such as ⁊c, may stand for two words.
        if pulls and word.start < pulls[-1].end:
            pulls[-1] = Pull(pulls[-1].start, word.end, pulls[-1].years + pull)
        else:
            pulls.append(Pull(word.start, word.end, pull))
    return pulls


def _held_out(model: Model, case: Case) -> Indices:
    return model.groups.of([[case.charter.id] if case.charter else []])


def warm_up(collection: Collection, model: StoredModel) -> None:
    """Load the model and its compiled code, so that the first charter opened need not wait."""
    loaded = load_model(collection, model)
    word_pulls(loaded, Evidence(plain_text("sciant presentes et futuri")), loaded.groups.of([[]]))


def telling_words(text: str, pulls: Sequence[Pull], count: int) -> tuple[list[str], list[str]]:
    """The words that pull hardest towards an earlier date, and those towards a later."""
    totals: dict[str, float] = {}
    for pull in pulls:
        word = text[pull.start : pull.end].lower()
        totals[word] = totals.get(word, 0) + pull.years
    ranked = sorted(totals, key=totals.__getitem__)
    earlier = [word for word in ranked[:count] if totals[word] < 0]
    return earlier, [word for word in reversed(ranked[-count:]) if totals[word] > 0]


def neighbours_of(case: Case, actor: Actor, kind: str, count: int) -> list[Neighbour]:
    """The closest dated charters by LANGUAGE or by IMAGE, the closest first."""
    admit(case.collection, actor, RESULTS)
    if case.estimate is None:
        return []
    model = load_model(case.collection, case.estimate.model)
    [closest] = model.nearest([case.evidence], kind, count, _held_out(model, case))
    note_shown(case.collection, actor, closest)
    with case.collection.reading() as db:
        found = {charter.id: charter for charter in charters.list_charters(db, closest)}
        texts, pages = charters.texts_of(db, closest), charters.pages_of(db, closest)
    return [
        Neighbour(found[key], similarity, texts[key], pages.get(key, []))
        for key, similarity in closest.items()
        if key in found
    ]


def describe_use(use: Sequence[tuple[int, int, int]]) -> str:
    """A phrase's use over time, from the rows of `phrase_use`."""
    used = {year: users for year, _, users in use if users}
    count, total = sum(used.values()), sum(charter_count for _, charter_count, _ in use)
    if not used:
        return "In none of the dated texts."
    first, last = min(used), max(used)
    sentence = f"In {count:,} of the {total:,} dated texts, "
    sentence += f"in {first}" if first == last else f"from {first} to {last}"
    if count < 8 or first == last:
        return f"{sentence}."
    weights = np.bincount(np.array(list(used)) - first, list(used.values()))
    return (
        f"{sentence}; half of them {YearDistribution.from_weights(first, weights).interval(0.5)}."
    )


def edge_picture(image: Path | bytes, longest: int) -> bytes:
    """The edges that the script experts measure, drawn over the page, as a JPEG."""
    picture = Image.fromarray(edge_overlay(read_grey(image, LONGEST_SIDE)))
    picture.thumbnail((longest, longest))
    return _jpeg(picture)


def small_picture(image: Path | bytes, longest: int) -> bytes:
    return _jpeg(open_image(image, longest))


def _jpeg(picture: Image.Image) -> bytes:
    return encoded(picture, "JPEG", quality=88, subsampling=0)
