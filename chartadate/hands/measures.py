"""The five measures of a hand in Stokes (2007), their distances and their vote."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import fft

from chartadate.arrays import Floats, Grey, Indices, Mask
from chartadate.image.script import EDGE_LEVEL, standard_script
from chartadate.image.strokes import trace
from chartadate.image.written_area import find_layout, positive

HORIZONTAL_RUNS = "Horizontal runs"
VERTICAL_RUNS = "Vertical runs"
AUTOCORRELATION = "Autocorrelation"
EDGE_DIRECTIONS = "Edge directions"
HINGE_DIRECTIONS = "Hinge directions"
MEASURES = (HORIZONTAL_RUNS, VERTICAL_RUNS, AUTOCORRELATION, EDGE_DIRECTIONS, HINGE_DIRECTIONS)

BINS = 100
# As in the paper's second test.
MINIM_HEIGHT = 18
# A fragment of four pixels ends on the rim of a box three pixels from its first.
REACH = 3
DIRECTIONS = 8 * REACH
Distance = Callable[[NDArray, NDArray], float]


@dataclass(frozen=True, eq=False)
class HandMeasures:
    """`measures` holds, by the names in MEASURES:

    - run lengths, (2, 100): of ink, then of parchment, for 1 to 100 pixels;
    - autocorrelation, (100,): for shifts of 0 to 99 pixels;
    - edge directions, (12,): anticlockwise from the horizontal, so 6 is upright;
    - hinge directions, (24, 24): the two legs' directions, the lower number first.
    """

    measures: dict[str, Floats]
    minim_height: float  # in the pixels of the image as given
    picture: Grey  # scaled and thresholded: black ink on white


def stokes_measures(grey: Grey, minim_height: float | None = None) -> HandMeasures:
    """Scale to equal minim height, threshold, trace the edges, and measure."""
    grey = positive(grey)
    layout = find_layout(grey, minim_height)
    script = standard_script(grey, layout, MINIM_HEIGHT)
    ink = (script.ink > EDGE_LEVEL) & script.written
    edges, hinges = directions(ink)
    measures = {
        HORIZONTAL_RUNS: run_lengths(ink),
        VERTICAL_RUNS: run_lengths(ink.T),
        AUTOCORRELATION: autocorrelation(ink),
        EDGE_DIRECTIONS: edges,
        HINGE_DIRECTIONS: hinges,
    }
    return HandMeasures(measures, layout.minim_height, cv2.bitwise_not(ink.view(np.uint8) * 255))


def run_lengths(ink: Mask) -> Floats:
    """Percentages of the runs along rows. A run cut by the picture's edge has no known length."""
    rows, columns = np.nonzero(ink[:, 1:] != ink[:, :-1])
    lengths = np.diff(columns)
    whole = (np.diff(rows) == 0) & (lengths <= BINS)
    parchment = ~ink[rows[1:], columns[1:]]
    counts = np.bincount((BINS * parchment + lengths - 1)[whole], minlength=2 * BINS)
    return _percentages(counts).reshape(2, BINS)


def autocorrelation(ink: Mask) -> Floats:
    """Ink in common with a shifted copy, from 1 for no shift to 0 for the least."""
    width = ink.shape[1]
    size = fft.next_fast_len(width + BINS, real=True)
    power = (np.abs(fft.rfft(ink.astype(np.float32), size)) ** 2).sum(axis=0, dtype=float)
    # As a share of the columns that overlap, or a narrow crop would fall off faster.
    common = fft.irfft(power, size)[:BINS].round() / np.maximum(width - np.arange(BINS), 1)
    common -= common.min()
    return common / common[0] if common[0] else common


def directions(ink: Mask) -> tuple[Floats, Floats]:
    """Percentages of the edge fragments by direction, and of the hinges by both directions."""
    points = trace(ink, shortest=2 * REACH + 1)
    one, other = (_rim_place(points.ahead(way) - points.ahead()) for way in (REACH, -REACH))
    edges = np.bincount(one[one >= 0] % (DIRECTIONS // 2), minlength=DIRECTIONS // 2)
    low, high = np.minimum(one, other), np.maximum(one, other)
    hinges = np.bincount((low * DIRECTIONS + high)[low >= 0], minlength=DIRECTIONS**2)
    return _percentages(edges), _percentages(hinges).reshape(DIRECTIONS, DIRECTIONS)


def _rim_place(offsets: NDArray) -> Indices:
    """Where each fragment crosses the box's rim, counted anticlockwise; -1 if it stays inside."""
    y, x = np.mgrid[-REACH : REACH + 1, -REACH : REACH + 1]
    rim = np.maximum(np.abs(x), np.abs(y)) == REACH
    places = np.full(rim.shape, -1)
    places[rim] = (np.arctan2(-y[rim], x[rim]) % (2 * np.pi)).argsort().argsort()
    return places[offsets[:, 1] + REACH, offsets[:, 0] + REACH]


def _percentages(counts: NDArray) -> Floats:
    return 100 * counts / max(1, counts.sum())


def chi_square(one: NDArray, other: NDArray) -> float:
    total = one + other
    return float(((one - other)[total > 0] ** 2 / total[total > 0]).sum())


def euclidean(one: NDArray, other: NDArray) -> float:
    return float(np.linalg.norm(one - other))


DISTANCES: dict[str, Distance] = {"Chi-square": chi_square, "Euclidean": euclidean}


def distance_matrices(
    samples: Sequence[HandMeasures], distance: Distance = chi_square
) -> dict[str, Floats]:
    """For each measure, the (samples, samples) matrix of distances."""
    return {
        name: np.array(
            [
                [distance(one.measures[name], other.measures[name]) for other in samples]
                for one in samples
            ]
        )
        for name in MEASURES
    }


def vote(matrices: Mapping[str, NDArray]) -> NDArray[np.int_]:
    """How many measures find the column's sample nearest to the row's. A tie counts for each."""
    votes = []
    for matrix in matrices.values():
        others = ~np.eye(len(matrix), dtype=bool)
        votes.append(
            others & (matrix == matrix.min(1, where=others, initial=np.inf, keepdims=True))
        )
    return np.sum(votes, axis=0)
