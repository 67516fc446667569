"""Turn experts' outputs into features: numbers that speak for or against each year."""

from collections.abc import Iterator

import numpy as np

from chartadate.arrays import Floats, Indices
from chartadate.dating.experts.shard import Outputs
from chartadate.dating.experts.usage import periods_to_years
from chartadate.dating.timeline import bumps

# The expert of a feature that belongs to none.
NO_EXPERT = -1

_CURVE_WIDTHS = (0.5, 2, 6, 18, 50)
_STRONGEST_WIDTHS = (0.5, 2, 6, 18)
_PRIOR_WIDTHS = (0.5, 6, 18)


def finest_width(spans: Indices) -> float:
    """The least smoothing that these dates can bear. Any less would make a comb of the curves,
    with a tooth at each year, or each end of a range, that happens to be known."""
    early, late = np.percentile(spans.mean(axis=1), [25, 75])
    gap = (late - early) / (len(spans) / 2)
    return float(max(gap, np.median(np.ptp(spans, axis=1)) / 6))


def features(outputs: Outputs, finest: float, years: Indices | None = None) -> Floats:
    """(features, charters, years): for the whole timeline, or for some `years` of each charter."""
    return np.stack([feature for _, feature in _features(outputs, finest, years)], dtype=np.float32)


def feature_experts(outputs: Outputs, finest: float) -> Indices:
    """Whose each feature is."""
    return np.array([expert for expert, _ in _features(outputs[:1], finest, None)])


def covariates(outputs: Outputs) -> Floats:
    """What bears on how far the features can be trusted: (charters, covariates)."""
    columns = [
        np.log(outputs["amount"] + 1),
        outputs["familiarity"],
        np.log(outputs["variances"][:, 0]),
    ]
    return np.column_stack(columns).astype(np.float32)


def _features(
    outputs: Outputs, finest: float, years: Indices | None
) -> Iterator[tuple[int, Floats]]:
    length = outputs["prior"].shape[1]
    positions = np.arange(length) if years is None else years

    def picked(curves: Floats) -> Floats:
        return curves if years is None else np.take_along_axis(curves, years, axis=1)

    def smoothed(curves: Floats, widths: tuple[float, ...]) -> Iterator[tuple[float, Floats]]:
        curves = curves.astype(np.float32)
        for width in [width for width in widths if width >= min(finest, widths[-1])]:
            yield width, picked(curves @ bumps(length, width))

    def compressed(heights: Floats, width: float) -> Floats:
        # Like a logarithm, but a regressed curve may dip below zero.
        return np.arcsinh(heights * (100 / width**0.5))

    for width, heights in smoothed(outputs["prior"], _PRIOR_WIDTHS):
        yield NO_EXPERT, np.log(np.maximum(heights, 0) / width + 1e-4)
    for width, heights in smoothed(outputs["strongest"], _STRONGEST_WIDTHS):
        yield 0, compressed(heights, width)
    for expert in range(outputs["means"].shape[1]):
        gaps = np.abs(positions.astype(np.float32) - outputs["means"][:, expert, None])
        yield expert, gaps
        yield expert, np.log(gaps + 10)
        for width, heights in smoothed(outputs["curves"][:, expert], _CURVE_WIDTHS):
            yield expert, compressed(heights, width)
            if expert == 0:
                yield expert, heights
        if f"usage {expert}" in (outputs.dtype.names or ()):
            for curves in outputs[f"usage {expert}"].swapaxes(0, 1):
                shortfalls = picked(
                    (curves.max(1, keepdims=True) - curves) @ periods_to_years(length)
                )
                yield expert, shortfalls
                yield expert, np.log(shortfalls + 0.3)
