"""The form on which a charter's letter-forms are entered (the paper's figure 13)."""

import html
from collections.abc import Mapping, Sequence

import streamlit as st

from chartadate.hands.letterforms import Letterform, Seen
from chartadate.hands.samples import Crop
from chartadate.store.charters import Page
from chartadate.store.hands.letterforms import Sighting
from chartadate.web.page import Visit, act, may_edit
from chartadate.web.views.hands.pickers import choose_charter, choose_page, draw_box
from chartadate.web.widgets.images import image_url
from chartadate.web.widgets.text import escape_markdown
from chartadate.workflows.hands.letterforms import describable, record, recorded_for
from chartadate.workflows.hands.specimens import page_with, pages_of_charter

STATES = {Seen.YES: "Seen", Seen.UNKNOWN: "Cannot be judged"}


def show_describing(visit: Visit) -> None:
    names, vocabulary = describable(visit.collection)
    if not names:
        st.info("There are no charters to describe yet. Import some first.")
        return
    left, right = st.columns([3, 2], gap="medium")
    with left:
        charter_id = choose_charter(names, "described")
    pages = pages_of_charter(visit.collection, charter_id)
    sightings, present = recorded_for(visit.collection, charter_id)
    with left:
        _show_photograph(charter_id, pages, sightings, may_edit(visit))
    with right:
        if may_edit(visit):
            _show_entry(charter_id, vocabulary, sightings)
        if not sightings:
            st.caption("No letter-forms have been recorded for this charter.")
        for sighting in reversed(sightings):
            _show_sighting(sighting, vocabulary[sighting.letterform_id], pages, may_edit(visit))
        recorded = {one.letterform_id for one in sightings if one.seen is Seen.YES}
        if implied := present - recorded:
            forms = "; ".join(str(form) for key, form in vocabulary.items() if key in implied)
            st.caption(f"Implied by the rules: {escape_markdown(forms)}")


def _show_photograph(
    charter_id: int, pages: Sequence[Page], sightings: Sequence[Sighting], editable: bool
) -> None:
    if not pages:
        st.caption("This charter has no photograph.")
        return
    page = choose_page(pages, f"described-page-{charter_id}")
    crops = [(one.crop, "") for one in sightings] + [(_crops().get(charter_id), "Example")]
    marks = [(crop.box, title) for crop, title in crops if crop and page_with([page], crop)]
    hint = "To keep an example, drag a box round a letter before you choose its form."
    if box := draw_box(page, hint * editable, "letter", marks, drawable=editable):
        _crops()[charter_id] = Crop(page.image_hash, box)
        st.rerun()


def _crops() -> dict[int, Crop]:
    """The box drawn on each charter that is waiting for its letter-form."""
    return st.session_state.setdefault("waiting-crops", {})


def _show_entry(
    charter_id: int, vocabulary: Mapping[int, Letterform], sightings: Sequence[Sighting]
) -> None:
    examples = {one.letterform_id: one.crop for one in sightings}

    def save() -> None:
        key, st.session_state["new-sighting"] = st.session_state["new-sighting"], None
        if key is not None:
            seen = st.session_state["new-state"]
            crop = _crops().pop(charter_id, examples.get(key)) if seen is Seen.YES else None
            act(record, [Sighting(charter_id, key, seen, crop)])

    st.selectbox(
        "Add a letter-form",
        vocabulary,
        None,
        lambda key: str(vocabulary[key]),
        key="new-sighting",
        on_change=save,
        placeholder="Type, for example: d looped",
    )
    st.segmented_control(
        "Record it as",
        STATES,
        default=Seen.YES,
        required=True,
        format_func=STATES.__getitem__,
        key="new-state",
        help="A form that you do not record counts as absent. Choose “Cannot be judged” "
        "where the letter does not occur or is damaged.",
    )
    if charter_id in _crops():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("The box will be kept with the next form you choose.", width="stretch")
            st.button("Discard box", on_click=_crops().clear)


def _show_sighting(
    sighting: Sighting, form: Letterform, pages: Sequence[Page], editable: bool
) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        doubt = " :gray[(cannot be judged)]" * (sighting.seen is Seen.UNKNOWN)
        st.markdown(escape_markdown(str(form)) + doubt, width="stretch")
        if sighting.crop and (page := page_with(pages, sighting.crop)):
            source = html.escape(image_url(page, 200, sighting.crop.box))
            st.html(f'<img class="hand-letter" src="{source}" alt="Example">', width="content")
        if editable:
            st.button(
                "Remove",
                key=f"remove-sighting-{sighting.letterform_id}",
                type="tertiary",
                on_click=act,
                args=(record, [Sighting(sighting.charter_id, sighting.letterform_id, Seen.NO)]),
            )
