"""The printable report: one page of HTML, with its pictures inside it."""

import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from chartadate.access.roles import Actor, Role
from chartadate.dating.evidence import IMAGE, LANGUAGE
from chartadate.formats.images import ImageError
from chartadate.plots.posterior import evidence_lanes
from chartadate.plots.printed_posterior import draw_posterior
from chartadate.store.files import image_path
from chartadate.web.server.served import static_url
from chartadate.web.views import case_wording
from chartadate.web.widgets.components import asset
from chartadate.web.widgets.markup import embedded, render
from chartadate.workflows.archive.decisions import decision_log
from chartadate.workflows.archive.outliers import outlier_of
from chartadate.workflows.archive.search import phrase_use
from chartadate.workflows.dating import explaining
from chartadate.workflows.dating.cases import Case
from chartadate.workflows.dating.explaining import Neighbour
from chartadate.workflows.overview import overview
from chartadate.workflows.permissions import sees_results

SHOWN = 3
TEXT_LENGTH = 2200
TEXT_LENGTH_WITH_PICTURES = 1100


def report_html(case: Case, actor: Actor) -> str:
    collection, charter, estimate = case.collection, case.charter, case.estimate
    results, signed = sees_results(collection, actor), actor.role is Role.ARCHIVIST

    remarks, decisions = case_wording.remarks(case), []
    if case.stated:
        remarks.append(f"The text states the year {case.stated.year}.")
    if charter and not case.outside:
        if outlier := outlier_of(case):
            remarks += outlier.doubts_about_date
            decisions = list(outlier.decisions)
        if signed:
            decisions = [d for d in decision_log(collection, actor, charter.id) if d.in_force]

    drawing = None
    if estimate and estimate.posterior:
        stated = case.stated.year if case.stated else None
        lanes = evidence_lanes(estimate, case.date, stated, corrected=case.corrected)
        drawing = draw_posterior(estimate, lanes)

    def use(word: str) -> str:
        if not results:
            return ""
        return explaining.describe_use(phrase_use(collection, actor, word, True, case.held_out))

    def closest(kind: str) -> list[Neighbour]:
        applies = results and estimate and kind in estimate.prediction.curves
        return explaining.neighbours_of(case, actor, kind, SHOWN) if applies else []

    def thumbnail(neighbour: Neighbour) -> str:
        path = image_path(collection, neighbour.pages[0].image_hash)
        return _picture(explaining.small_picture, path, 500)

    pulls = explaining.pulls_of(case)
    telling = zip(
        ("earlier", "later"), explaining.telling_words(case.text, pulls, SHOWN), strict=True
    )
    length = TEXT_LENGTH_WITH_PICTURES if case.images else TEXT_LENGTH
    return render(
        "report.html",
        style=asset("markup.css") + asset("report.css"),
        # The report on an outside document is downloaded, and so cannot reach the portal's files.
        script="" if case.outside else static_url("report.js"),
        font="" if case.outside else static_url("Cardo-Regular.ttf"),
        name=case_wording.name_of(case),
        particulars=case_wording.particulars(charter) if charter else "Not in the collection",
        practice=overview(collection).practice,
        verdict=case_wording.verdict(case),
        drawing=drawing,
        remarks=remarks,
        decisions=decisions[:SHOWN],
        signed=signed,
        stretches=case_wording.coloured_stretches(case, pulls, length) if case.text else [],
        stated=case.stated,
        uses={look: [(word, use(word)) for word in words] for look, words in telling if words},
        by_wording=[(each, _longest_shared(case, each)) for each in closest(LANGUAGE)],
        by_script=[(each, thumbnail(each)) for each in closest(IMAGE) if each.pages],
        edges=_picture(explaining.edge_picture, case.images[0], 1000) if case.images else "",
        provenance=case_wording.provenance(case),
        now=time.time(),
        version=version("chartadate"),
    )


def _picture(draw: Callable[[Path | bytes, int], bytes], image: Path | bytes, longest: int) -> str:
    """Empty where the photograph is lost, which the remarks on its own charter say."""
    try:
        return embedded(draw(image, longest))
    except (FileNotFoundError, ImageError):
        return ""


def _longest_shared(case: Case, neighbour: Neighbour) -> str:
    _, theirs = neighbour.shared_with(case.text)
    return max((neighbour.text[start:end] for start, end in theirs), key=len, default="")
