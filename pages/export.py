"""Taking charters and results out as files."""

import streamlit as st

from chartadate.access.roles import Role
from chartadate.web.page import enter, reporting
from chartadate.web.server.served import url
from chartadate.workflows.exporting.exports import ENDINGS, prepare_download

KINDS = {
    "charters": (
        "Charters",
        "The catalogue as it now stands, with volunteers' transcriptions, the names of hands, your "
        "decisions and notes, and private columns too. Volunteers are named only if they have "
        "agreed. It can be imported again.",
    ),
    "estimates": (
        "Estimated dates",
        "Each charter's estimated year, with its 50% and 90% intervals. A dated charter is "
        "estimated without its own date.",
    ),
    "posteriors": ("Full probabilities", "Each charter's probability for every year."),
    "outliers": (
        "All dates, ranked by doubt",
        "Every dated charter that has an estimate: first the unlikely dates, then those in no "
        "doubt, then the settled ones.",
    ),
    "neighbours": ("Closest hands", "The ten most similar hands of each photographed charter."),
    "clusters": ("Groups of hands", "The group of similar hands that each charter falls in."),
}
FORMATS = {
    "xlsx": ("Excel", "A workbook for Excel or LibreOffice."),
    "csv": ("CSV", "A table in UTF-8, which any spreadsheet or statistics program opens."),
    "json": ("JSON", "A list with one entry for each row, for other programs."),
    "xml": ("TEI", "A TEI corpus, with the dates, the estimates, the method and the contributors."),
    "txt": ("Plain text", "All the texts in one file, each under its id and date."),
    "zip": ("ZIP with images", "The catalogue with every image, to move to another collection."),
}

visit = enter(Role.ARCHIVIST)
st.title("Export")
kind = st.radio(
    "What to export",
    list(KINDS),
    format_func=lambda kind: KINDS[kind][0],
    captions=[caption for _, caption in KINDS.values()],
)
# The full probabilities soon outgrow a worksheet.
endings = [e for e in FORMATS if e in ENDINGS[kind] and (kind, e) != ("posteriors", "xlsx")]
ending = st.segmented_control(
    "Format",
    endings,
    default=endings[0],
    required=True,
    format_func=lambda ending: FORMATS[ending][0],
    key=f"export-format-{kind}",
)
st.caption(FORMATS[ending][1])

slot = st.empty()
if slot.button("Make the file", type="primary", icon=":material/description:"):

    def progress(share: float, step: str) -> None:
        slot.progress(min(share, 1.0), f"{step}…")

    with reporting():
        progress(0, "Starting")
        try:
            file = prepare_download(*visit, kind, ending, progress)
        finally:
            slot.empty()
        kilobytes = file.stat().st_size / 1000
        size = f"{kilobytes / 1000:,.1f} MB" if kilobytes > 1000 else f"{max(kilobytes, 1):.0f} kB"
        slot.link_button(
            f"Download {file.name} ({size})",
            url(f"/exported/{file.name}"),
            type="primary",
            icon=":material/download:",
        )
