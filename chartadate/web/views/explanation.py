"""Why this date: the estimate and the evidence for it, for a charter or any other document."""

from collections.abc import Callable

import streamlit as st

from chartadate.access.roles import Role
from chartadate.dating.evidence import IMAGE, LANGUAGE
from chartadate.formats.tables.table import Table
from chartadate.plots.posterior import posterior_figure
from chartadate.plots.word_use import word_use_figure
from chartadate.text.phrases import LONGEST_QUERY
from chartadate.web.page import Visit, enter, reporting
from chartadate.web.server.served import url
from chartadate.web.views import case_wording
from chartadate.web.widgets.charts import show_chart
from chartadate.web.widgets.components import show_viewer
from chartadate.web.widgets.images import image_url
from chartadate.web.widgets.listing import indexing
from chartadate.web.widgets.markup import embedded, show_markup
from chartadate.web.widgets.text import escape_markdown
from chartadate.workflows.archive.search import catalogue_entry, phrase_use
from chartadate.workflows.dating import explaining
from chartadate.workflows.dating.cases import Case
from chartadate.workflows.dating.explaining import Neighbour, Pull
from chartadate.workflows.permissions import RESULTS, sees_results

NEIGHBOURS = 6
WIDE_CHARTER = 1.5
SHOWN_CHARACTERS = 100_000
PICTURE_PIXELS = 1200


def show_estimate(case: Case) -> None:
    estimate = case.estimate
    st.subheader(case_wording.verdict(case))
    if remarks := case_wording.remarks(case):
        st.info("  \n".join(map(escape_markdown, remarks)))
    if estimate and (estimate.posterior or estimate.prediction.posterior):
        stated = case.stated.year if case.stated else None
        show_chart(
            posterior_figure(estimate, case.date, stated, corrected=case.corrected),
            "The higher the curve, the likelier the year. Under it is each piece of evidence by "
            f"itself. {escape_markdown(case_wording.provenance(case))}",
            "posterior",
        )


@st.fragment
def show_evidence(case: Case, key: str) -> None:
    """The tabs under the estimate. `key` differs from one case to the next."""
    visit = enter(RESULTS if case.charter else Role.VOLUNTEER)
    results = sees_results(*visit)
    heard = case.estimate.prediction.curves if case.estimate else {}
    parts = ["text"] * bool(case.text.strip()) + ["image"] * bool(case.images)
    sections: list[tuple[str, object, Callable[[Visit, Case, str], None]]] = [
        (" and ".join(parts).capitalize(), parts, _text_and_image),
        ("Similar wording", results and LANGUAGE in heard, _similar_wording),
        ("Similar script", results and IMAGE in heard, _similar_script),
        ("Pen strokes", case.images, _pen_strokes),
        ("Catalogue entry", not case.outside, _catalogue_entry),
    ]
    shown = {title: draw for title, applies, draw in sections if applies}
    if not shown:
        return
    tabs = st.tabs(list(shown), key=f"evidence-{key}", on_change="rerun")
    for tab, draw in zip(tabs, shown.values(), strict=True):
        if tab.open:
            with tab, reporting():
                draw(visit, case, key)


def _text_and_image(visit: Visit, case: Case, key: str) -> None:
    if not case.text.strip():
        _image(case, key)
        return
    results = sees_results(*visit)
    # A wide charter's long lines need the page's whole width, in the image and in the text.
    wide = bool(case.pages) and case.pages[0].width >= WIDE_CHARTER * case.pages[0].height
    if wide:
        _image(case, key)
    if case.images and not wide:
        image_side, text_side = st.columns(2, gap="large")
        with image_side:
            _image(case, key)
        use_side = text_side
    elif results:
        text_side, use_side = st.columns([3, 2], gap="large")
    else:
        text_side = use_side = st.container()

    pulls: list[Pull] = []
    with text_side, reporting():
        pulls = _remembered_pulls(case, key)
    phrase_key = f"phrase-{key}"
    with text_side:
        show_markup(
            "coloured_text.html",
            f"words-{key}",
            on_phrase=lambda phrase: st.session_state.update({phrase_key: phrase}),
            stretches=case_wording.coloured_stretches(case, pulls, SHOWN_CHARACTERS),
            pulls=bool(pulls),
            stated=case.stated,
            pickable=results,
            low=results and use_side is text_side,
        )
    if results:
        strongest = max(pulls, key=lambda pull: abs(pull.years), default=None)
        opening = case.text[strongest.start : strongest.end] if strongest else ""
        st.session_state.setdefault(phrase_key, opening)
        with use_side, reporting():
            _phrase_use(visit, case, phrase_key)


def _remembered_pulls(case: Case, key: str) -> list[Pull]:
    """A click on a word draws the text again, and need not consult the model again."""
    state = key, case.text, case.estimate and case.estimate.model.id
    if st.session_state.get("pulls", (None,))[0] != state:
        st.session_state["pulls"] = state, explaining.pulls_of(case)
    return list(st.session_state["pulls"][1])


def _image(case: Case, key: str) -> None:
    if case.pages:
        show_viewer(list(case.pages), f"viewer-{key}")
    else:
        pictures = [(f"Page {at + 1}", _picture(case, at)) for at in range(len(case.images))]
        show_markup("pictures.html", f"pages-{key}", pictures=pictures, neighbour=None)


def _picture(case: Case, index: int) -> str:
    if case.pages:
        return image_url(case.pages[index], PICTURE_PIXELS)
    return embedded(explaining.small_picture(case.images[index], PICTURE_PIXELS))


def _phrase_use(visit: Visit, case: Case, phrase_key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        phrase = st.text_input("Word or phrase", key=phrase_key, max_chars=LONGEST_QUERY)
        any_spelling = st.toggle("Any spelling", key="use-any-spelling")
    if not phrase.strip():
        return
    with indexing() as progress:
        use = phrase_use(*visit, phrase, not any_spelling, case.held_out, progress)
    sentence = explaining.describe_use(use)
    if not any(users for _, _, users in use):
        st.caption(sentence)
        return
    posterior = case.estimate and case.estimate.posterior
    figure = word_use_figure(use, posterior.interval(0.9) if posterior else None)
    data = Table(["year", "charters", "charters that use it"], use)
    show_chart(figure, f"{sentence} Pale bars rest on few charters.", "word-use", data)
    query = '"' + phrase.replace('"', " ") + '"'
    exact = {} if any_spelling else {"exact": "true"}
    # A page link would bring along the filters of the last search.
    show_markup("search_link.html", "search-link", query={"q": query, **exact})


def _choose_neighbour(visit: Visit, case: Case, kind: str, key: str) -> Neighbour | None:
    neighbours = explaining.neighbours_of(case, visit.actor, kind, NEIGHBOURS)
    labels = [
        f"**{each.charter.years or 'undated'}** {escape_markdown(each.charter.reference[:40])}"
        for each in neighbours
    ]
    if not labels:
        st.caption("The model knows no other charter to compare it with.")
        return None
    chosen = st.pills(
        "The most similar dated charters, closest first",
        range(len(labels)),
        default=0,
        required=True,
        format_func=labels.__getitem__,
        key=f"closest-{kind}-{key}",
    )
    return neighbours[chosen or 0]


def _similar_wording(visit: Visit, case: Case, key: str) -> None:
    if neighbour := _choose_neighbour(visit, case, LANGUAGE, key):
        ours, theirs = neighbour.shared_with(case.text)
        show_markup(
            "similar_wording.html",
            f"wording-{key}",
            name=case_wording.name_of(case),
            text=case.text,
            neighbour=neighbour,
            ours=ours,
            theirs=theirs,
        )
        st.caption(
            "Marked: phrases of four words or more that both have, however spelt."
            if ours
            else "They share no phrase of four words: the likeness is in words and spellings."
        )


def _similar_script(visit: Visit, case: Case, key: str) -> None:
    if neighbour := _choose_neighbour(visit, case, IMAGE, key):
        pictures = [(case_wording.name_of(case), _picture(case, 0))]
        show_markup("pictures.html", f"script-{key}", pictures=pictures, neighbour=neighbour)


def _pen_strokes(visit: Visit, case: Case, key: str) -> None:
    count = len(case.images)
    page = st.number_input("Page", 1, count, key=f"page-{key}", width=160) - 1 if count > 1 else 0
    if case.pages:
        source = url(f"edges/{case.pages[page].image_hash}.jpg")
    else:
        source = embedded(explaining.edge_picture(case.images[page], 1600))
    pictures = [("Edges of pen strokes, from green (faint) to yellow (strong)", source)]
    show_markup("pictures.html", f"edges-{key}", pictures=pictures, neighbour=None)
    st.caption(
        "If the colours follow stains or a seal instead of the writing, trust the script less."
    )


def _catalogue_entry(visit: Visit, case: Case, key: str) -> None:
    entry = catalogue_entry(*visit, case.charter) if case.charter else {}
    show_markup("catalogue_entry.html", f"entry-{key}", entry=entry)
    st.caption("As imported, before any decision." if entry else "The catalogue gives only its id.")
