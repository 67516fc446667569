"""What a reader must know to weigh an estimate, in plain words."""

from chartadate.dates.caveats import Caveat
from chartadate.dates.wording import describe_peaks
from chartadate.dating.evidence import IMAGE, LANGUAGE
from chartadate.store.dating.models import StoredModel
from chartadate.workflows.dating.estimate_rows import Estimate, span_of

_WIDENING = {
    Caveat.SHORT_TEXT: ("the text is short", "More of the text"),
    Caveat.UNKNOWN_SPELLINGS: (
        "many spellings are new to the model, as slips and unexpanded abbreviations are",
        "Checking the transcription",
    ),
    Caveat.UNLIKE_TEXT: (
        "the wording is unlike that of the dated charters, and may be of another time or language",
        "More dated charters like this one",
    ),
    Caveat.POOR_IMAGE: (
        "the image is faint or small, or has little writing",
        "A better photograph",
    ),
    Caveat.UNLIKE_SCRIPT: (
        "the script is unlike that of the dated charters",
        "Dated charters in this kind of script",
    ),
}


def remarks_on(estimate: Estimate) -> list[str]:
    said, caveats, years, bound = [], estimate.caveats, estimate.years, estimate.bound
    if Caveat.LOST_IMAGE in caveats and estimate.by_experts:
        said.append("A photograph is missing or damaged, and is left out. Import it again.")
    if causes := [cause for caveat, (cause, _) in _WIDENING.items() if caveat in caveats]:
        said.append(f"The interval is wider than usual because {', and '.join(causes)}.")
    if years and years.too_uncertain:
        little = f"The evidence says only {years.likely}, which hardly narrows the dated years."
        said.append(
            f"{little if years.interval else 'The evidence rules out no year.'} "
            f"{_remedy(estimate)} would help most."
        )
    elif Caveat.EDGE_OF_DATED_YEARS in caveats:
        said.append(
            f"The evidence leans on the edge of the years that the model learned from "
            f"({estimate.span}). A charter from beyond them would look the same."
        )
    elif estimate.posterior and (peaks := describe_peaks(estimate.posterior)):
        said.append(f"Two periods stand out: {peaks}.")
    if years and not estimate.by_experts:
        said.append("The estimate rests on guesswork alone.")
    if bound and (estimate.by_experts or estimate.guesses):
        if years is None:
            said.append(f"The known bound, {bound}, rules out every year that the model allows.")
        elif estimate.overruled and estimate.by_experts:
            alone = estimate.by_experts.likely
            said.append(f"The known bound, {bound}, overrules the model: probably {alone}.")
        else:
            said.append(f"The estimate is held to a known bound: {bound}.")
    return said


def _remedy(estimate: Estimate) -> str:
    lacking = estimate.model.report.spans.keys() - estimate.prediction.curves.keys()
    remedies = [
        *["A transcription"] * (LANGUAGE in lacking),
        *(remedy for caveat, (_, remedy) in _WIDENING.items() if caveat in estimate.caveats),
        *["A photograph"] * (IMAGE in lacking),
    ]
    return next(iter(remedies), "A known bound, or more dated charters,")


def learned_from(model: StoredModel) -> str:
    """For example "800 dated charters of 1350–1450", with each kind's years where they differ."""
    spans = {kind: str(span_of(model, kind)) for kind in model.report.spans}
    first, count = next(iter(spans.values()), ""), f"{model.report.trained_count:,} dated charters"
    others = "; ".join(f"{kind.lower()}: {span}" for kind, span in spans.items() if span != first)
    return count + f" of {first}" * bool(first) + f" ({others})" * bool(others)


def about_lost_images(references: list[str]) -> str:
    more = f" and {len(references) - 20:,} more" * (len(references) > 20)
    return (
        f"Photographs of {', '.join(references[:20])}{more} are missing or damaged, and were left "
        "out. Import those charters again to mend them."
    )
