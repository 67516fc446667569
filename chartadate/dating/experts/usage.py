"""When a text's n-grams were in use, in the manner of the DEEDS project's word prevalence.

A regression adds up what speaks for a year. This also hears what speaks against it: a name or
a spelling that the charters of that year never have.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from chartadate.arrays import Floats, Indices, Mask
from chartadate.compiling import compiled
from chartadate.text.ngrams import NgramCounts

PERIOD = 5  # years
WIDTHS = (0.8, 3.0)  # of the smoothing, in periods

# The commonest n-grams of a large collection cost the most and add nothing to the regression.
_HIGHEST_FREQUENCY = 1200
_PSEUDOCOUNT = 0.4
_REACH = 7


def period_count(length: int) -> int:
    return -(-length // PERIOD)


def usage_curves(
    asked: NgramCounts,
    index: NgramCounts,
    sizes: Floats,
    spans: Indices,
    length: int,
    held_out: Mask,
) -> Floats:
    """(texts, widths, periods): the summed log of how much more than on average each n-gram was
    used then, over the root of their number. `sizes` is how many n-grams each dated text has."""
    positions = index.find(asked.hashes)
    frequency = index.starts[positions + 1] - index.starts[positions]
    wanted = np.flatnonzero(
        np.repeat((positions >= 0) & (frequency <= _HIGHEST_FREQUENCY), asked.document_frequency)
    )
    wanted = wanted[np.argsort(asked.texts[wanted], kind="stable")]
    firsts = np.searchsorted(asked.texts[wanted], np.arange(asked.text_count + 1))
    ngrams = np.repeat(positions, asked.document_frequency)[wanted]
    gaps = np.arange(-_REACH, _REACH + 1) / np.array(WIDTHS)[:, None]
    taps = np.where(np.abs(gaps) < 3, np.exp(-0.5 * gaps**2), 0).astype(np.float32)
    periods = (spans // PERIOD + _REACH).astype(np.uint16)
    count = period_count(length)
    logs = _usage(firsts, ngrams, index.starts, index.texts, sizes, periods, held_out, taps, count)
    return logs.reshape(len(logs), len(WIDTHS), count)


@lru_cache(maxsize=4)
def periods_to_years(length: int) -> Floats:
    """(periods, years): linear interpolation."""
    middles = np.arange(period_count(length)) * PERIOD + (PERIOD - 1) / 2
    rows = [np.interp(np.arange(length), middles, row) for row in np.eye(len(middles))]
    return np.array(rows, np.float32)


@compiled(fastmath=True, error_model="numpy")
def _usage(
    firsts: Indices,
    ngrams: Indices,
    starts: Any,
    texts: Any,
    sizes: Floats,
    periods: Any,
    held_out: Any,
    taps: Floats,
    count: int,
) -> Floats:
    cells = len(taps) * count
    logs, uses = (
        np.zeros((len(held_out), cells), np.float32),
        np.zeros(count + 2 * _REACH, np.float32),
    )
    smooth, writing = np.zeros(cells, np.float32), np.zeros(cells, np.float32)
    # Ratios are multiplied up and only now and then turned into logarithms.
    ratios, pseudocount = np.ones(cells), np.float32(_PSEUDOCOUNT)
    for query in range(len(held_out)):
        hidden, written, applies = held_out[query], 1.0, 0
        for text in range(len(sizes)):
            if not hidden[text]:
                _add(uses, periods[text, 0], periods[text, 1], sizes[text])
                written += sizes[text]
        _smooth_and_clear(uses, taps, writing)
        for i in range(firsts[query], firsts[query + 1]):
            users = 0
            for entry in range(np.uint64(starts[ngrams[i]]), np.uint64(starts[ngrams[i] + 1])):
                owner = texts[entry]
                if not hidden[owner]:
                    _add(uses, periods[owner, 0], periods[owner, 1], np.float32(1))
                    users += 1
            if users:
                _smooth_and_clear(uses, taps, smooth)
                rate, applies = np.float32(users / written), applies + 1
                for cell in range(cells):
                    ratios[cell] *= (smooth[cell] + pseudocount) / (
                        rate * writing[cell] + pseudocount
                    )
            if (firsts[query + 1] - i) % 64 == 1:
                for cell in range(cells):
                    logs[query, cell] += np.log(ratios[cell])
                    ratios[cell] = 1
        for cell in range(cells):
            logs[query, cell] /= np.sqrt(applies + 1)
    return logs


@compiled(inline="always")
def _add(uses: Floats, first: Any, last: Any, amount: Any) -> None:
    if first == last:
        uses[first] += amount
    else:
        for period in range(first, last + 1):
            uses[period] += amount / (last + 1 - first)


@compiled(fastmath=True)
def _smooth_and_clear(padded: Floats, taps: Floats, smooth: Floats) -> None:
    count = len(padded) - 2 * _REACH
    for width in range(len(taps)):
        weights, out = taps[width], smooth[width * count :]
        for period in range(count):
            total = np.float32(0)
            for tap in range(2 * _REACH + 1):
                total += weights[tap] * padded[period + tap]
            out[period] = total
    for period in range(len(padded)):
        padded[period] = 0
