"""The tabs of the Model page."""

import time
from collections.abc import Sequence

import plotly.graph_objects as go
import streamlit as st

from chartadate.access.roles import Role
from chartadate.arrays import Floats
from chartadate.dating import evaluation
from chartadate.dating.evaluation import ALL, Errors, HeldOut, LearningPoint
from chartadate.dating.evidence import IMAGE, LANGUAGE
from chartadate.formats.tables.table import Table
from chartadate.plots import errors, learning
from chartadate.plots.errors import models_compared_figure
from chartadate.store.dating.models import StoredModel
from chartadate.web.page import Visit, go_to, reporting
from chartadate.web.widgets.charts import show_chart
from chartadate.web.widgets.listing import offer_table
from chartadate.web.widgets.text import written_day
from chartadate.workflows.dating.estimate_rows import SIMULATED_MARGIN
from chartadate.workflows.dating.evaluation import ErrorFilter, held_out, model_history
from chartadate.workflows.dating.training import MODELS_KEPT, return_to_model
from chartadate.workflows.desk.guesses import volunteer_errors
from chartadate.workflows.permissions import note_shown

ROW_NAMES = {
    LANGUAGE: "All language experts",
    IMAGE: "All image experts",
    evaluation.ALL: "All experts together",
    evaluation.BASELINE: "Always answering the median year",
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
    offer_table("Data", lambda: table, name)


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
    window = evaluation.MOVING_WINDOW
    caption = f"The error that this share of charters stays within, {window} years either side."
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
    estimates = charters.estimators[evaluation.ALL].median
    rows = zip(charters.reference, charters.year.tolist(), estimates.tolist(), strict=True)
    note_shown(*visit, charters.key.tolist())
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


def show_certainty(model: StoredModel, charters: HeldOut) -> None:
    show_panels(
        (
            "Are the intervals honest?",
            errors.calibration_figure(charters),
            "Below the dotted line the model is too sure of itself; above it, too cautious.",
            "calibration",
        ),
        (
            "Which experts count most?",
            learning.weights_figure(model.report.weights),
            "Each expert's say in the combined estimate, over the whole collection.",
            "weights",
        ),
    )


def show_learning(model: StoredModel) -> None:
    points = [LearningPoint(**point) for point in model.report.learning_curve]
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


def trained_when(model: StoredModel) -> str:
    hour = time.strftime("%H:%M", time.localtime(model.finished_at))
    return f"{written_day(model.finished_at)}, {hour}"


def show_history(visit: Visit, current: StoredModel, selection: ErrorFilter) -> None:
    models = model_history(visit.collection)
    st.subheader("Every training so far", anchor=False)
    st.dataframe([_summary(model, current) for model in models.values()], hide_index=True)
    st.caption(f"Errors as they stood when trained. The {MODELS_KEPT} models used last are kept.")
    others = [model_id for model_id in models if model_id != current.id]
    if not others:
        return

    st.subheader("Compare two models", anchor=False)
    pair = []
    for column, name, default in zip(
        st.columns(2, gap="large"), ("One model", "The other"), (current.id, others[0]), strict=True
    ):
        with column:
            chosen = st.selectbox(
                name,
                list(models),
                index=list(models).index(default),
                format_func=lambda model_id: f"Model {model_id}, {trained_when(models[model_id])}",
                key=f"compare-{name}-{current.id}",
            )
            model = models[chosen]
            pair.append(model)
            rows = [Errors(**row) for row in model.report.errors]
            show_error_table(rows, f"errors-of-{name.lower().replace(' ', '-')}")
            if model.id != current.id and not model.pruned and visit.actor.role is Role.ARCHIVIST:
                _offer_return(visit, model, name)
    kept = {
        f"Model {model.id}": selection.of(held_out(visit.collection, model))
        for model in pair
        if not model.pruned
    }
    if kept:
        caption = "The error that half, and 95%, of the charters stay within. Lower is better."
        show_chart(models_compared_figure(kept), caption, "models-compared")


def _offer_return(visit: Visit, model: StoredModel, key: str) -> None:
    if st.button(f"Use model {model.id} again", key=f"return-{key}", icon=":material/history:"):
        with reporting():
            return_to_model(*visit, model.id)
            st.rerun()


def _summary(model: StoredModel, current: StoredModel) -> dict[str, object]:
    overall = next((row for row in model.report.errors if row["estimator"] == ALL), None)
    return {
        "Model": model.id,
        "Trained": trained_when(model),
        "Recipe": model.recipe,
        "Learned from": model.report.trained_count,
        "Median error": overall and round(overall["p50"], 1),
        "Mean error": overall and round(overall["mean"], 1),
        "MSE": overall and round(overall["mse"]),
        "Seconds": round(model.finished_at - model.started_at),
        "State": "in use" if model.id == current.id else "figures only" if model.pruned else "kept",
    }
