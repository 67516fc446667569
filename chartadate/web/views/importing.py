"""The parts of the Import page: columns, questions, preview, report, photographs and history."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from chartadate.formats.encodings import ENCODINGS
from chartadate.store.importing.log import LoggedImport
from chartadate.web.page import Visit, page_link, reporting
from chartadate.web.widgets.jobs import show_job
from chartadate.web.widgets.listing import counted, offer_table, page_of
from chartadate.web.widgets.text import escape_markdown, written_day
from chartadate.workflows.archive.decisions import moment
from chartadate.workflows.importing.history import change_table, undo_import
from chartadate.workflows.importing.imports import Preview, photograph_counts, start_due_photographs
from chartadate.workflows.importing.report import ImportReport
from chartadate.workflows.jobs import latest_job, start_job

FIELDS = {
    "id": "Id",
    "date": "Date",
    "text": "Text",
    "image": "Images",
    "language": "Language",
    "place": "Place",
    "hand": "Hand",
    "group": "Group",
    "tradition": "Original or copy",
    "year_min": "Earliest year",
    "year_max": "Latest year",
}
OUTCOMES = {"added": "New", "updated": "Changed", "unchanged": "Unchanged"}
PROBLEMS_SPELLED_OUT = 8
LEAVE, PREFIX, REPLACE = (
    "Leave those rows out",
    "Keep both: put a prefix before every id",
    "Replace the charters that are here",
)


def choose_columns(preview: Preview, chosen: dict[str, str], source: str) -> None:
    """Menus that put the user's own choices into `chosen`."""

    def choose(field: str, key: str) -> None:
        chosen[field] = st.session_state[key]

    fields, options = preview.fields, ["", *preview.columns]
    unsure = "id" not in fields or not {"date", "year_min"} & set(fields)
    unsure = unsure or not {"text", "image"} & set(fields)
    with st.expander("Columns", expanded=unsure or bool(chosen)):
        with st.container(horizontal=True):
            for field, label in FIELDS.items():
                key = f"import-column-{source}-{field}"
                st.session_state[key] = fields.get(field, "")
                st.selectbox(
                    label,
                    options,
                    format_func=lambda name: name or "(none)",
                    key=key,
                    on_change=choose,
                    args=(field, key),
                    width=150,
                )
        if others := [name for name in preview.columns if name not in fields.values()]:
            st.caption(f"Kept as further details: {escape_markdown(', '.join(others))}")


def choose_divisions(preview: Preview, chosen: dict[str, bool], source: str) -> None:
    """Ticks that put the user's own choices into `chosen`."""
    kinds = preview.report.divisions.values()
    in_doubt = any(kind.in_doubt for kind in kinds)
    if len(kinds) < 2 and not chosen and all(kind.taken for kind in kinds):
        return
    with st.expander("Parts of the text", expanded=True):
        st.caption(
            "The edition does not say which part is the scribe's text. Tick it."
            if in_doubt
            else "Only the ticked parts become the charter's text. Translations, summaries and "
            "notes on the back are kept beside it."
        )
        for kind in kinds:
            taken = bool(kind.taken) and not kind.in_doubt
            st.checkbox(
                f"**{escape_markdown(kind.name)}** ({kind.fate}) "
                f":gray[{escape_markdown(kind.sample or 'empty')}]",
                taken,
                key=f"import-division-{source}-{kind.name}-{taken}",
                on_change=chosen.update,
                args=({kind.name: not taken},),
            )


def answers(source: str) -> dict[str, Any]:
    """What has been answered to the two questions below, as fields of an ImportRequest."""
    state = st.session_state
    clashes = state.get(f"import-clashes-{source}")
    return {
        "encoding": state.get(f"import-encoding-{source}") or "",
        "replace": clashes == REPLACE,
        "prefix": state.get(f"import-prefix-{source}", "") if clashes == PREFIX else "",
    }


def ask_encoding(preview: Preview, source: str) -> None:
    choices, in_doubt = preview.decoder.choices, preview.decoder.in_doubt
    if choices:
        with st.expander("Accented letters", expanded=in_doubt):
            st.radio(
                "The file does not say how its letters are stored. "
                + ("Which of these reads right?" if in_doubt else "They seem Western European."),
                choices,
                None,
                format_func=lambda name: (
                    f"{escape_markdown(choices[name])} :gray[({ENCODINGS[name]})]"
                ),
                key=f"import-encoding-{source}",
            )


def ask_about_clashes(preview: Preview, source: str) -> None:
    key, count = f"import-clashes-{source}", preview.report.clashes
    asked = bool(count) or st.session_state.get(key, LEAVE) != LEAVE
    if preview.complete and not asked:
        return
    with st.expander("Ids that other charters have", expanded=asked):
        question = (
            f"In {counted(count, 'row')}, the id is that of a plainly different charter."
            if count
            else "If a row has the id of a plainly different charter:"
        )
        if st.radio(question, [LEAVE, PREFIX, REPLACE], key=key) == PREFIX:
            st.text_input(
                "Prefix",
                placeholder="box2/",
                max_chars=50,
                width=260,
                key=f"import-prefix-{source}",
            )


def show_counts(preview: Preview) -> None:
    report = preview.report
    if report.charters:
        st.write(
            f"{'There' if preview.complete else 'In the first part, there'} "
            f"{'is' if report.charters == 1 else 'are'} **{counted(report.charters, 'charter')}**: "
            f"{report.added:,} new, {report.updated:,} changed and {report.unchanged:,} unchanged. "
            f"{_contents(report)}"
        )


def show_preview(preview: Preview) -> None:
    _show_problems(preview.report, "Would be left out", "preview")
    rows = [
        {
            "Id": sample.reference,
            "Date": sample.date,
            "Read as": sample.years,
            "Pages": sample.pages,
            "Status": OUTCOMES[sample.outcome],
            "Text": sample.opening,
        }
        for sample in preview.report.samples
    ]
    if rows:
        st.caption("The first charters, as they will be read")
        st.dataframe(rows, hide_index=True, height="content")
    if wordings := preview.report.wordings:
        st.caption(
            "Original or copy, as each wording will be read. Only originals train the model."
        )
        read = [dict(zip(("Wording", "Read as", "Rows"), row, strict=True)) for row in wordings]
        st.dataframe(read, hide_index=True, width="content")


def show_report(report: ImportReport, when: float) -> None:
    st.subheader(f"Imported on {written_day(when)}")
    with st.container(horizontal=True):
        st.metric("Added", f"{report.added:,}", width=110)
        st.metric("Updated", f"{report.updated:,}", width=110)
        st.metric("Unchanged", f"{report.unchanged:,}", width=110)
        st.metric("Left out", f"{report.left_out:,}", width=110)
    if report.charters:
        st.write(_contents(report))
    _show_problems(report, "Left out", "report")
    if report.charters:
        with st.container(horizontal=True):
            page_link("model", "Next: train the model")
            page_link("collection", "See the collection")


def show_photographs(visit: Visit) -> None:
    start_due_photographs(*visit)
    counts, job = photograph_counts(visit.collection), latest_job(visit.collection, "photographs")
    if not any(counts.values()):
        return
    with st.container(border=True):
        st.subheader("Photographs from the web")
        if job and job.state == "running":
            show_job("photographs")
            return
        words = {
            "fetched": "with photographs",
            "wanted": "still waiting",
            "failed": "whose photographs failed to arrive",
            "absent": "of which the archive has none",
        }
        parts = [f"{counted(counts[key], 'charter')} {words[key]}" for key in words if counts[key]]
        st.write(f"{'; '.join(parts)}.")
        if job and job.state == "failed":
            st.error(escape_markdown(job.error))
        elif job and job.state == "done":
            _show_problems(ImportReport.from_json(job.result), "Not fetched", "photographs")
        if counts["wanted"] or counts["failed"] or counts["absent"]:
            again = not counts["wanted"]
            if st.button("Try the missing ones again" if again else "Fetch the rest"):
                with reporting():
                    start_job(*visit, "photographs", again=again)
                    st.rerun()


def show_history(visit: Visit, imports: Sequence[LoggedImport]) -> None:
    if not imports:
        return
    st.subheader("Earlier imports")
    entries = st.container()
    _, shown = page_of(imports, "imports_page")
    for each in shown:
        with entries, st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(_logged(each), width="stretch")
            changes = partial(change_table, *visit, each.number)
            offer_table("What it changed", changes, f"import-{each.number}-changes")
            if not each.undone_at:
                _offer_undoing(visit, each.number)


def _logged(logged: LoggedImport) -> str:
    what = escape_markdown(f"Import {logged.number}: {logged.source}")
    signature = f"{logged.author}, {moment(logged.started_at)}"
    if logged.undone_at:
        signature += f". Undone by {logged.undone_by}, {moment(logged.undone_at)}"
    heading = f"~~{what}~~" if logged.undone_at else f"**{what}**"
    return f"{heading}  \n{logged.summary}  \n:small[{escape_markdown(signature)}]"


def _offer_undoing(visit: Visit, number: int) -> None:
    with st.popover("Undo", key=f"undoing-{number}"):
        st.write(
            "What it changed gets its earlier value, and the charters that it added leave the "
            "collection. Transcriptions, guesses and decisions made here are kept."
        )
        if st.button(f"Undo import {number}", type="primary"):
            with reporting():
                undo_import(*visit, number)
                st.rerun()


def _contents(report: ImportReport) -> str:
    web = f" Photographs on the web: {report.photographs:,}." if report.photographs else ""
    copies = f" Copies and forgeries, which do not train the model: {report.not_original:,}."
    emptied = f" **Values removed by empty cells: {report.emptied:,}.**" if report.emptied else ""
    return (
        f"With a date: {report.dated:,}. With a text: {report.with_text:,}. "
        f"With images: {report.with_images:,}.{web}{copies * bool(report.not_original)}{emptied}"
    )


def _show_problems(report: ImportReport, fate: str, key: str) -> None:
    if not report.problems:
        return
    left_out = [problem for problem in report.problems if problem.left_out]
    notes = [problem for problem in report.problems if not problem.left_out]
    for problems, count, heading, show in (
        (left_out, report.left_out, fate, st.warning),
        (notes, report.notes, "Notes", st.info),
    ):
        if problems:
            lines = [f"- {escape_markdown(str(p))}" for p in problems[:PROBLEMS_SPELLED_OUT]]
            if count > len(lines):
                lines.append(f"- and {count - len(lines):,} more")
            show("\n".join([f"**{heading} ({count:,})**", *lines]))
    offer_table("Download the list", report.problem_table, f"import-{key}")
