"""The tabs of the Model page that show errors."""

from collections.abc import Sequence

import plotly.graph_objects as go
import streamlit as st

from chartadate.dating.evaluation import ALL, BASELINE, MOVING_WINDOW, Errors, Floats, HeldOut
from chartadate.dating.records import IMAGE, LANGUAGE, LearningPoint
from chartadate.formats.tables import Table, table_bytes
from chartadate.plots import errors, learning
from chartadate.store.runs import Run
from chartadate.web.charts import show_chart
from chartadate.web.page import Visit, go_to
from chartadate.workflows.estimate_rows import SIMULATED_MARGIN
from chartadate.workflows.guessing import note_answer_shown, volunteer_errors

ROW_NAMES = {
    LANGUAGE: "All language experts",
    IMAGE: "All image experts",
    ALL: "All experts together",
    BASELINE: "Always answering the median year",
}
TOO_FEW = "Too few dated charters for this plot."

# A heading, a figure, its caption, and the name of its download.
Panel = tuple[str, go.Figure, str, str]


def show_panels(*panels: Panel) -> None:
    """Two plots to a row."""
    for start in range(0, len(panels), 2):
        row = panels[start : start + 2]
        for column, (heading, figure, caption, name) in zip(
            st.columns(len(row), gap="large"), row, strict=True
        ):
            with column:
                st.subheader(heading, anchor=False)
                if any(len(trace.x) for trace in figure.data):
                    show_chart(figure, caption, name)
                else:
                    st.caption(TOO_FEW)


def show_figures_table(table: Table) -> None:
    """Our own words and numbers as a plain table, which draws far sooner than a data grid."""
    rule = [":--", *["--:"] * (len(table.columns) - 1)]
    lines = (
        " | ".join(f"{cell:,}" if isinstance(cell, int | float) else cell or "" for cell in row)
        for row in (table.columns, rule, *table.rows)
    )
    st.markdown("\n".join(f"| {line} |" for line in lines))


def show_error_table(rows: Sequence[Errors], name: str) -> None:
    table = Table(
        ["Expert", "Charters", "P25", "P50", "P75", "Mean", "MSE"],
        [
            [
                ROW_NAMES.get(row.estimator, row.estimator),
                row.count,
                *(round(years, 1) for years in (row.p25, row.p50, row.p75, row.mean)),
                round(row.mse),
            ]
            for row in rows
        ],
    )
    show_figures_table(table)
    st.download_button(
        "Data",
        lambda: table_bytes(table, "csv"),
        f"{name}.csv",
        key=f"data-{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def show_errors(charters: HeldOut) -> None:
    st.subheader("How far off is each expert?", anchor=False)
    st.caption(
        "Errors in years: a quarter of the charters are within P25, half within P50 and three "
        "quarters within P75. MSE, the mean squared error, punishes the rare large mistakes."
    )
    show_error_table(charters.table(), "errors")
    signed = {
        heading: charters.signed_errors(name)
        for heading, name in (("Language alone", LANGUAGE), ("Image alone", IMAGE))
        if {LANGUAGE, IMAGE} <= charters.estimators.keys()
    }
    signed["All experts"] = charters.signed_errors()
    signed[f"With a simulated person (±{SIMULATED_MARGIN} years)"] = charters.aided - charters.year
    caption = (
        f"The error that this share of charters stays within, {MOVING_WINDOW} years either side."
    )
    show_panels(
        *(
            (heading, figure, caption, f"errors-over-time-{index}")
            for index, (heading, figure) in enumerate(
                errors.moving_error_figures(charters.year, signed).items(), start=1
            )
        )
    )


def show_charters(visit: Visit, charters: HeldOut) -> None:
    st.subheader("Estimate against catalogue date", anchor=False)
    estimates = charters.estimators[ALL].median
    rows = zip(charters.reference, charters.year.tolist(), estimates.tolist(), strict=True)
    note_answer_shown(visit.collection, visit.actor, charters.key.tolist())
    chosen = show_chart(
        errors.estimated_against_true_figure(charters),
        "Each dot is a charter; the further from the diagonal, the worse. Click one to open it.",
        "estimates-against-dates",
        Table(["id", "catalogue date", "estimate"], list(rows)),
        on_select="rerun",
        selection_mode="points",
    )
    for point in chosen.selection.points:
        if point["curve_number"] == 0 and point["point_index"] < len(charters):
            go_to("charter", id=charters.reference[point["point_index"]])
    show_panels(
        (
            "Errors by language",
            errors.error_histogram_figure(charters),
            "Left of zero is too early. The key gives each language's bias ± its spread.",
            "errors-by-language",
        ),
        (
            "Errors by length of text",
            errors.length_figure(charters),
            "The error that this share of charters stays within, from short texts to long.",
            "errors-by-length",
        ),
    )


def show_certainty(run: Run, charters: HeldOut) -> None:
    show_panels(
        (
            "Are the intervals honest?",
            errors.calibration_figure(charters),
            "Below the dotted line the model is too sure of itself; above it, too cautious.",
            "calibration",
        ),
        (
            "Which experts count most?",
            learning.weights_figure(run.report.weights),
            "Each expert's say in the combined estimate, over the whole collection.",
            "weights",
        ),
    )


def show_learning(run: Run) -> None:
    points = [LearningPoint(**point) for point in run.report.learning_curve]
    st.caption("Measured on the whole collection during training, so the filters do not apply.")
    show_panels(
        (
            "Would more dated charters help?",
            learning.learning_mse_figure(points),
            "While a line still falls, more dated charters would improve the model.",
            "learning-squared-error",
        ),
        (
            "From the best tenth to the worst",
            learning.learning_deciles_figure(points),
            "The error that each tenth of the charters stays within, as the model learns more.",
            "learning-deciles",
        ),
    )


def show_people(visit: Visit, charters: HeldOut) -> None:
    squared, absolute = learning.person_figures(charters, volunteer_errors(visit.collection))
    show_panels(
        (
            "How good must a person be?",
            squared,
            "A simulated person who errs by about m years beats the model below its flat line.",
            "person-squared-error",
        ),
        (
            "Typical and bad cases",
            absolute,
            "The error that half, and nine tenths, of the guesses stay within. The lines for "
            "people are simulated; diamonds are our volunteers' blind guesses.",
            "person-percentiles",
        ),
    )


def show_collection(charters: HeldOut, dated: Floats, undated: Floats) -> None:
    if len(dated) + len(undated):
        show_panels(
            (
                "Where the model places the collection",
                learning.timeline_figure(dated, undated),
                "Every charter's probabilities added up, decade by decade.",
                "timeline",
            )
        )
    show_panels(
        (
            "Catalogue dates",
            learning.dates_figure(charters),
            "The model is weakest in the decades with few dated charters.",
            "catalogue-dates",
        ),
        (
            "Languages",
            learning.languages_figure(charters),
            "The commonest languages among the dated charters.",
            "languages",
        ),
    )
