"""Why the model gives a case its date: the words, the closest charters, the pen's edges."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from chartadate.crowd.roles import Actor
from chartadate.dates.distribution import YearDistribution
from chartadate.dating.records import Evidence
from chartadate.features.text.cleaning import plain_text, plain_words
from chartadate.features.text.phrases import Span, shared_phrases
from chartadate.formats.images import open_image, read_grey
from chartadate.store import charters
from chartadate.store.charters import Charter, Page
from chartadate.store.collection import Collection
from chartadate.workflows.cases import Case
from chartadate.workflows.estimates import current_model, model_of
from chartadate.workflows.revealing import note_shown, require_results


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
    from chartadate.dating.explanation import word_pulls

    if not (case.estimate and case.estimate.prediction.posterior and case.evidence.text):
        return []
    model = model_of(case.collection, case.estimate.run)
    years = word_pulls(model, case.evidence, leave_out=case.held_out)
    pulls: list[Pull] = []
    for word, pull in zip(plain_words(case.text), years.tolist(), strict=True):
        # One sign, such as ⁊c, may stand for two words.
        if pulls and word.start < pulls[-1].end:
            pulls[-1] = Pull(pulls[-1].start, word.end, pulls[-1].years + pull)
        else:
            pulls.append(Pull(word.start, word.end, pull))
    return pulls


def warm_up(collection: Collection) -> None:
    """Load the model and its compiled code, so that the first charter opened need not wait."""
    if model := current_model(collection):
        from chartadate.dating.explanation import word_pulls

        word_pulls(model, Evidence(plain_text("sciant presentes et futuri")))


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
    from chartadate.dating.explanation import similar

    require_results(case.collection, actor)
    if case.estimate is None:
        return []
    model = model_of(case.collection, case.estimate.run)
    closest = dict(similar(model, case.evidence, kind, count, leave_out=case.held_out))
    note_shown(case.collection, actor, closest)
    with case.collection.reading() as db:
        found = {charter.id: charter for charter in charters.list_charters(db, closest)}
        texts, pages = charters.texts_of(db, closest), charters.pages_of(db, closest)
    return [
        Neighbour(found[key], similarity, texts[key], pages.get(key, []))
        for key, similarity in closest.items()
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
    from chartadate.features.image.page import LONGEST_SIDE, edge_overlay

    picture = Image.fromarray(edge_overlay(read_grey(image, LONGEST_SIDE)))
    picture.thumbnail((longest, longest))
    return _jpeg(picture)


def small_picture(image: Path | bytes, longest: int) -> bytes:
    return _jpeg(open_image(image, longest))


def _jpeg(picture: Image.Image) -> bytes:
    content = io.BytesIO()
    picture.save(content, "JPEG", quality=88, subsampling=0)
    return content.getvalue()
