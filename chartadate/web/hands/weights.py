"""Choosing the features to cluster by, and how much each counts."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from chartadate.hands.letterforms import Letterform
from chartadate.workflows.clustering import ALL_ROUND, MOST_WEIGHT, SCRIPT_MEASURES, Weights

SCRIPT, FORMS, BOTH = "Measured script", "Letter-forms", "Both"


def choose_weights(photographs: bool, forms: Mapping[int, Letterform], adjustable: bool) -> Weights:
    """`forms` are those that some hand shows."""
    kinds = [SCRIPT] * photographs + [FORMS] * bool(forms) + [BOTH] * (photographs and bool(forms))
    kind = kinds[0]
    if len(kinds) > 1:
        kind = st.segmented_control("Group hands by", kinds, default=kind, required=True) or kind
    if not adjustable:
        # Each new weighting is a long computation, which the public must not be able to order.
        return Weights({ALL_ROUND: float(kind != FORMS)}, float(kind != SCRIPT))
    script: dict[str, float] = {}
    letterforms, single = 0.0, {}
    with st.expander("Weigh or leave out features"), st.form(f"weights-{kind}", border=False):
        st.caption("Only the ratios between weights matter. A weight of 0 leaves a feature out.")
        if kind != FORMS:
            columns = [*st.columns(3, gap="medium"), *st.columns(3, gap="medium")]
            for column, name in zip(columns, SCRIPT_MEASURES, strict=True):
                script[name] = column.slider(name, 0.0, MOST_WEIGHT, float(name == ALL_ROUND), 0.25)
        if kind != SCRIPT:
            letterforms = 1.0
            if kind == BOTH:
                letterforms = st.slider("All letter-forms", 0.0, MOST_WEIGHT, 1.0, 0.25)
            single = _weigh_forms(forms)
        st.form_submit_button("Cluster again", type="primary")
    return Weights(script, letterforms, single)


def _weigh_forms(forms: Mapping[int, Letterform]) -> dict[int, float]:
    weight = st.column_config.NumberColumn(min_value=0, max_value=MOST_WEIGHT, step=0.25)
    edited: dict[str, Any] = st.data_editor(
        {"Letter-form": list(map(str, forms.values())), "Weight": [1.0] * len(forms)},
        hide_index=True,
        disabled=["Letter-form"],
        column_config={"Weight": weight},
        height=260,
    )
    # An emptied cell leaves the form out.
    weights = (float(one) if one and one > 0 else 0.0 for one in edited["Weight"])
    return dict(zip(forms, weights, strict=True))
