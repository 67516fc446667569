import streamlit as st

from chartadate.access.roles import Role
from chartadate.formats.limits import MEGABYTE
from chartadate.formats.pages import ENDINGS
from chartadate.web.page import enter, page_link, reporting
from chartadate.web.views.explanation import show_estimate, show_evidence
from chartadate.web.views.report import report_html
from chartadate.web.widgets.text import escape_markdown
from chartadate.workflows.dating.cases import LARGEST_UPLOAD, LONGEST_DOCUMENT, date_document
from chartadate.workflows.overview import overview

collection, actor = visit = enter(Role.VOLUNTEER)
st.title("Date a document")

if overview(collection).model is None:
    st.info("This page needs a model, and none has been trained on this collection yet.")
    if actor.role is Role.ARCHIVIST:
        page_link("model", "Train one on the Model page")
    st.stop()

st.write(
    "Give an image, a text, your own guess, or any mix of them. Nothing is added to the "
    "collection. The model knows only the times, places and languages of its own charters."
)
st.html("<style>.st-key-document_text textarea {font: 1.1rem Cardo, Georgia, serif}</style>")
with st.form("document"):
    text_side, image_side = st.columns([3, 2], gap="large")
    text = text_side.text_area(
        "Text",
        key="document_text",
        height=210,
        max_chars=LONGEST_DOCUMENT,
        placeholder="Paste or type the transcription, spelt as in the document.",
    )
    files = image_side.file_uploader(
        "Images of its pages",
        type=list(ENDINGS),
        accept_multiple_files=True,
        max_upload_size=LARGEST_UPLOAD // MEGABYTE,
    )
    guess = image_side.text_input("Your guess", placeholder="1350-1400", max_chars=60)
    submitted = st.form_submit_button("Date it", type="primary")

# The answer is drawn once for each press of the button. Its tabs then run by themselves.
if submitted:
    st.session_state["documents"] = st.session_state.get("documents", 0) + 1
    with reporting():
        with st.spinner("Consulting the experts"):
            named = [(file.name, file.getvalue()) for file in files]
            case = date_document(collection, actor, text, named, guess)
        show_estimate(case)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.download_button(
                "Printable report",
                lambda: report_html(case, actor),
                "dating-report.html",
                "text/html",
                on_click="ignore",
                icon=":material/print:",
            )
            if case.charter:
                reference = case.charter.reference
                page_link("charter", f"Open {escape_markdown(reference)}", id=reference)
        show_evidence(case, f"document-{st.session_state['documents']}")
