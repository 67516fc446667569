"""Editing the vocabulary of letter-forms and its rules, and moving them in and out as files."""

import tempfile
from collections.abc import Mapping
from dataclasses import astuple
from functools import partial
from pathlib import Path

import streamlit as st

from chartadate.hands.letterforms import Letterform, Rule
from chartadate.web.page import Visit, act, attempt, may_edit, reporting
from chartadate.web.widgets.listing import counted, offer_table
from chartadate.web.widgets.text import escape_markdown
from chartadate.workflows.hands import letterform_files, letterforms
from chartadate.workflows.hands.letterform_files import LetterformReport
from chartadate.workflows.hands.letterforms import DescribedHands

PARTS = {"Letter": "d", "Component": "ascender", "Feature": "looped"}
MOST_UPLOAD_MEGABYTES = 50


def show_vocabulary(visit: Visit, described: DescribedHands) -> None:
    vocabulary, rules, retired = described.vocabulary, described.rules, described.retired
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader(counted(len(vocabulary), "letter-form"))
        counts = described.count(described.charters, vocabulary)
        rows = [
            dict(zip(PARTS, astuple(form), strict=True)) | {"Hands": counts[key].showing}
            for key, form in vocabulary.items()
        ]
        st.dataframe(rows, hide_index=True)
        if may_edit(visit):
            _show_editor(vocabulary, retired)
    with right:
        st.subheader("Rules")
        st.caption(
            "A hand with the first form has the second; one without the second lacks the first."
        )
        _show_rules(rules, vocabulary, may_edit(visit))


def _show_editor(vocabulary: Mapping[int, Letterform], retired: Mapping[int, Letterform]) -> None:
    key = _choose_form("Add or change a letter-form", vocabulary, "A new letter-form")
    old = astuple(vocabulary[key]) if key else ("", "", "")
    with st.form(f"wording-{key}-{len(vocabulary)}", border=False):
        parts = [
            column.text_input(part, value, placeholder="" if key else example)
            for column, (part, example), value in zip(
                st.columns(3), PARTS.items(), old, strict=True
            )
        ]
        form, buttons = Letterform(*parts), st.container(horizontal=True)
        if buttons.form_submit_button("Save" if key else "Add", type="primary") and (
            attempt(letterforms.reword_letterform, key, form)
            if key
            else attempt(letterforms.add_letterforms, [form])
        ):
            st.rerun()
        hint = "Takes it out of use. What was recorded is kept, and it can be brought back."
        if (
            key
            and buttons.form_submit_button("Retire", help=hint)
            and attempt(letterforms.retire_letterform, key)
        ):
            st.rerun()
    if retired:
        back = _choose_form("Bring back a retired form", retired)
        if back and attempt(letterforms.add_letterforms, [retired[back]]):
            st.rerun()


def _show_rules(rules: list[Rule], vocabulary: Mapping[int, Letterform], editable: bool) -> None:
    if editable:
        with st.form("rule", clear_on_submit=True):
            rule = _choose_form("A hand with", vocabulary), _choose_form("also has", vocabulary)
            if st.form_submit_button("Add rule"):
                if None in rule:
                    st.error("Choose both letter-forms.")
                elif attempt(letterforms.set_rule, rule):
                    st.rerun()
    for rule in reversed(rules):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            premise, consequence = (escape_markdown(str(vocabulary[key])) for key in rule)
            st.markdown(f"{premise} → {consequence}", width="stretch")
            if editable:
                arguments = (letterforms.set_rule, rule, False)
                st.button("Remove", f"rule-{rule}", on_click=act, args=arguments, type="tertiary")


def _choose_form(
    label: str, forms: Mapping[int, Letterform], placeholder: str = "Type to choose"
) -> int | None:
    return st.selectbox(label, forms, None, lambda key: str(forms[key]), placeholder=placeholder)


def show_files(visit: Visit) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Import")
        st.markdown(
            "A spreadsheet with the columns **id**, **letter**, **component** and **feature**, "
            "a row for each form seen in a charter. A grid works too: **id**, then a column of "
            "yes, no or ? for each form. New forms join the vocabulary."
        )
        upload = st.file_uploader(
            "Spreadsheet of letter-forms",
            ["csv", "tsv", "txt", "xlsx", "xls", "ods"],
            max_upload_size=MOST_UPLOAD_MEGABYTES,
        )
        complete = st.checkbox(
            "Each charter in the file was examined for every form in it",
            help="Tick this for a list of only the forms that were seen. The file's other forms "
            "are then recorded as absent, wherever nothing is known of them yet.",
        )
        if upload and st.button("Import letter-forms", type="primary"):
            with reporting(), st.spinner("Importing"), tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / f"upload{Path(upload.name).suffix.lower()}"
                path.write_bytes(upload.getvalue())
                report = letterform_files.import_letterforms(*visit, path, upload.name, complete)
                _show_report(report)
    with right:
        st.subheader("Export")
        st.write("Both files can be imported again, here or in another collection.")
        for label, table, name in (
            ("Recorded letter-forms", letterform_files.sighting_table, "letter-forms"),
            ("Vocabulary and rules", letterform_files.vocabulary_table, "vocabulary"),
        ):
            offer_table(label, partial(table, visit.collection), name, type="secondary")


def _show_report(report: LetterformReport) -> None:
    (st.warning if report.problems else st.success)(
        f"{counted(report.changed, 'answer')} recorded for "
        f"{counted(report.charters, 'charter')}; {report.unchanged:,} changed nothing. "
        f"{counted(len(report.new_forms), 'new letter-form')}, "
        f"{counted(report.new_rules, 'new rule')}."
        + f" {counted(len(report.problems), 'row')} left out."
        * bool(report.problems)
    )
    if report.problems:
        rows = [{"Row": one.row, "Id": one.charter, "Why": one.cause} for one in report.problems]
        st.dataframe(rows, hide_index=True)
    if report.retired:
        st.info(
            "These were retired or removed here, so what the file says of them was left out. "
            "To use them, bring them back under Vocabulary and import again."
        )
        st.dataframe({"Not in use": report.retired}, hide_index=True)
    if report.new_forms:
        st.dataframe({"New in the vocabulary": list(map(str, report.new_forms))}, hide_index=True)
