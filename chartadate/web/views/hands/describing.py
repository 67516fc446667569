"""The form on which a charter's letter-forms are entered (the paper's figure 13)."""

import html
from collections.abc import Mapping, Sequence

import streamlit as st

from chartadate.hands.letterforms import Description, Letterform, Seen
from chartadate.hands.samples import Crop
from chartadate.store.charters import Page
from chartadate.store.hands.letterforms import Sighting
from chartadate.web.page import Visit, act, may_edit
from chartadate.web.views.hands.pickers import choose_charter, choose_page, draw_box
from chartadate.web.widgets.images import image_url
from chartadate.web.widgets.text import escape_markdown
from chartadate.workflows.hands.letterforms import (
    describable,
    record,
    record_rest_absent,
    recorded_for,
)
from chartadate.workflows.hands.specimens import page_with, pages_of_charter

STATES = {Seen.YES: "Present", Seen.NO: "Absent", Seen.UNKNOWN: "Cannot be judged"}
FEW = 8


def show_describing(visit: Visit) -> None:
    names, vocabulary = describable(visit.collection)
    if not names:
        st.info("There are no charters to describe yet. Import some first.")
        return
    left, right = st.columns([3, 2], gap="medium")
    with left:
        charter_id = choose_charter(names, "described")
    pages = pages_of_charter(visit.collection, charter_id)
    sightings, description = recorded_for(visit.collection, charter_id)
    with left:
        _show_photograph(charter_id, pages, sightings, may_edit(visit))
    with right:
        if may_edit(visit):
            _show_entry(charter_id, vocabulary, sightings)
        if not sightings:
            st.caption("No letter-forms have been recorded for this charter.")
        absent = [one for one in reversed(sightings) if one.seen is Seen.NO]
        for one in reversed(sightings):
            if one.seen is not Seen.NO:
                _show_sighting(one, vocabulary[one.letterform_id], pages, may_edit(visit))
        if absent:
            _show_absent(absent, vocabulary, may_edit(visit))
        _show_implied(description, sightings, vocabulary)
        if may_edit(visit) and len(sightings) < len(vocabulary) and description.present:
            st.button(
                "Record all other forms as absent",
                help="For a charter that you have examined for every form in the vocabulary.",
                on_click=act,
                args=(record_rest_absent, [charter_id], vocabulary),
            )


def _show_absent(
    absent: Sequence[Sighting], vocabulary: Mapping[int, Letterform], editable: bool
) -> None:
    with st.expander(f"Absent ({len(absent):,})", expanded=len(absent) <= FEW):
        for one in absent:
            _show_sighting(one, vocabulary[one.letterform_id], (), editable)
        if editable and len(absent) > FEW:
            removed = [Sighting(one.charter_id, one.letterform_id, None) for one in absent]
            st.button("Remove all of these", on_click=act, args=(record, removed))


def _show_implied(
    description: Description, sightings: Sequence[Sighting], vocabulary: Mapping[int, Letterform]
) -> None:
    recorded = {one.letterform_id for one in sightings if one.seen is not Seen.UNKNOWN}
    for title, keys in (("Implied", description.present), ("Ruled out", description.absent)):
        if implied := keys - recorded:
            forms = "; ".join(str(form) for key, form in vocabulary.items() if key in implied)
            st.caption(f"{title} by the rules: {escape_markdown(forms)}")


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
    state = f"new-state-{charter_id}"  # so that each charter starts at "Present"

    def save() -> None:
        key, st.session_state["new-sighting"] = st.session_state["new-sighting"], None
        if key is not None:
            seen = st.session_state[state]
            crop = _crops().pop(charter_id, examples.get(key)) if seen is Seen.YES else None
            act(record, [Sighting(charter_id, key, seen, crop)])

    st.segmented_control(
        "Record the next form as",
        STATES,
        default=Seen.YES,
        required=True,
        format_func=STATES.__getitem__,
        key=state,
        help="Choose “Absent” where the letter occurs but never in this form, and “Cannot be "
        "judged” where it does not occur or is damaged. Forms that you do not record count neither "
        "way.",
    )
    st.selectbox(
        "Add a letter-form",
        vocabulary,
        None,
        lambda key: str(vocabulary[key]),
        key="new-sighting",
        on_change=save,
        placeholder="Type, for example: d looped",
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
                args=(record, [Sighting(sighting.charter_id, sighting.letterform_id, None)]),
            )
