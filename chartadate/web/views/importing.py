"""The parts of the Import page: columns, preview, report and photographs."""

import streamlit as st

from chartadate.web.page import Visit, page_link, reporting
from chartadate.web.widgets.jobs import show_job
from chartadate.web.widgets.listing import counted, offer_table
from chartadate.web.widgets.text import escape_markdown, written_day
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


def _contents(report: ImportReport) -> str:
    web = f" Photographs on the web: {report.photographs:,}." if report.photographs else ""
    return (
        f"With a date: {report.dated:,}. With a text: {report.with_text:,}. "
        f"With images: {report.with_images:,}.{web}"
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
