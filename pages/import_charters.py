"""Bringing charters in: choose files or an address, check the preview, import."""

from dataclasses import asdict, replace

import streamlit as st

from chartadate.access.roles import Role
from chartadate.formats.tables import sdhk
from chartadate.web.page import Visit, enter, reporting
from chartadate.web.views import importing
from chartadate.web.widgets.jobs import show_job
from chartadate.workflows.importing.history import past_imports
from chartadate.workflows.importing.imports import ImportRequest, Preview, preview_import
from chartadate.workflows.importing.report import ImportReport
from chartadate.workflows.importing.uploads import discard_upload, save_upload
from chartadate.workflows.jobs import latest_job, start_job

FILES, FOLDER, ADDRESS, SWEDISH = "Files", "A folder", "A web address", "Swedish charters"
state = st.session_state


def start(visit: Visit, request: ImportRequest) -> None:
    with reporting():
        start_job(*visit, "import", **asdict(request))
        state.pop("import_upload", None)  # the job now owns the uploaded files
        state.pop("import_preview", None)
        st.rerun()


def uploaded(visit: Visit, way: str, last_job: int) -> ImportRequest | None:
    files = st.file_uploader(
        "A catalogue with its images, or images, texts, XML or a ZIP of these"
        if way == FILES
        else "A folder of catalogues, images, texts or XML",
        accept_multiple_files=True if way == FILES else "directory",
        key=f"import-{way}-{last_job}",
    )
    chosen = [file.file_id for file in files]
    saved, token = state.get("import_upload", ([], ""))
    if chosen != saved:
        discard_upload(visit.collection, token)
        state.pop("import_upload", None)
        named = [(file.name, file) for file in files]
        token = save_upload(*visit, named) if files else ""
        state["import_upload"] = (chosen, token)
    return ImportRequest(upload=token) if token else None


def typed(last_job: int) -> ImportRequest | None:
    address = st.text_input(
        "The address of a IIIF manifest or collection, or of a catalogue",
        placeholder="https://…/manifest.json",
        max_chars=2000,
        key=f"import-address-{last_job}",
    ).strip()
    st.caption("Press Enter for a preview. Each manifest becomes one charter.")
    return ImportRequest(address=address) if address else None


def offer_register(visit: Visit) -> None:
    st.write(
        "Svenskt Diplomatariums huvudkartotek (SDHK) lists some 44,000 medieval Swedish charters. "
        "The Swedish National Archives publish it under CC BY 4.0. The dates and texts arrive "
        "first, and you can train on them at once. The photographs follow in the background, "
        "which takes many hours and much disk space; you can stop them at any time."
    )
    if st.button("Import SDHK", type="primary", icon=":material/download:"):
        start(visit, ImportRequest(address=sdhk.SOURCE))


def preview_of(visit: Visit, request: ImportRequest) -> Preview:
    if state.get("import_preview", (None,))[0] != request:
        with st.spinner("Reading…"):
            state["import_preview"] = (request, preview_import(*visit, request))
    return state["import_preview"][1]


def check_and_import(visit: Visit, request: ImportRequest) -> None:
    source = request.upload or request.address
    columns = state.setdefault(f"import-columns-{source}", {})
    divisions = state.setdefault(f"import-divisions-{source}", {})
    keep_key = f"import-keep-{source}"
    request = replace(
        request,
        columns=dict(columns),
        divisions=dict(divisions),
        keep_flawed=state.get(keep_key, False),
        **importing.answers(source),
    )
    preview = preview_of(visit, request)
    st.subheader("Preview")
    importing.show_counts(preview)
    importing.ask_encoding(preview, source)
    importing.choose_divisions(preview, divisions, source)
    importing.ask_about_clashes(preview, source)
    with st.container(horizontal=True, vertical_alignment="center"):
        nothing = preview.complete and not preview.report.charters
        pressed = st.button("Import", type="primary", icon=":material/upload:", disabled=nothing)
        if preview.report.flawed or request.keep_flawed or not preview.complete:
            st.checkbox(
                "Keep flawed charters too",
                key=keep_key,
                help="A charter with an unreadable date or image comes in without it.",
            )
    if pressed:
        start(visit, request)
    if preview.columns:
        importing.choose_columns(preview, columns, source)
    importing.show_preview(preview)


def show_help() -> None:
    with st.expander("What can be imported"):
        st.markdown(
            """
- **A catalogue** in CSV, TSV, XLSX, XLS or ODS, with a row for each charter. It needs a column of
  ids, and may have `date`, `text`, `image` (with `|` between pages), `language`, `place`, `hand`,
  `group` and `tradition` (original, copy or forgery). Other columns are kept too.
- **Images** in JPEG, PNG, TIFF, JPEG 2000, WebP or PDF. Each file is a charter, and a text file
  of the same name is its transcription.
- **XML**: TEI, Monasterium's CEI, and PAGE or ALTO from Transkribus and eScriptorium.

Dates may be written as historians write them: *4.2.1375*, *1318–21*, *c. 1420*, *s. xiv in.*

It is safe to import again. A charter with the same id is updated, unless the row describes a
plainly different one. Volunteers' work and your own decisions stay as they are, and every import
can be undone.
"""
        )


visit = enter(Role.ARCHIVIST)
st.title("Import")
job = latest_job(visit.collection, "import")
show_job("import")
if job and job.state == "running":
    st.caption("The import goes on if you leave this page. If you cancel, what is in stays in.")
    st.stop()
last_import = st.container()
importing.show_photographs(visit)

last_job = job.id if job else 0  # in the fields' keys, it empties them after each import
ways = (FILES, FOLDER, ADDRESS, SWEDISH)
way = st.segmented_control(
    "Import from", ways, default=FILES, required=True, key=f"import-way-{last_job}"
)
request = None
with reporting():
    if way == SWEDISH:
        offer_register(visit)
    elif request := (typed(last_job) if way == ADDRESS else uploaded(visit, way, last_job)):
        check_and_import(visit, request)
if request is None:
    show_help()
    imports = past_imports(*visit)
    if job and job.state == "done":
        report = ImportReport.from_json(job.result)
        if not any(each.undone_at for each in imports if each.number == report.number):
            with last_import, st.container(border=True):
                importing.show_report(report, job.started_at)
    importing.show_history(visit, imports)
