"""A prediction's curves as a kilobyte or two."""

import struct
import zlib
from collections.abc import Sequence

import numpy as np

from chartadate.dates.distribution import YearDistribution
from chartadate.dating.records import Prediction, Predictions

_HEADER = struct.Struct("<iI")  # the first year, and the number of years
# The posterior is kept as logarithms, since a bound or a wrong date reaches far into its tails.
_LOG_TYPE = np.dtype("<f2")
_SMALLEST = 1e-30


def pack(predictions: Predictions, names: Sequence[str]) -> list[bytes]:
    """Each charter's posterior, and its curves called `names` to the precision of a plot."""
    count, length = predictions.posterior.shape
    logs = np.log(np.maximum(predictions.posterior, _SMALLEST))
    logs = (logs - logs.max(axis=1, keepdims=True)).astype(_LOG_TYPE)
    levels = np.zeros((count, len(names), length), np.uint8)
    for index, name in enumerate(names):
        weights = np.asarray(predictions.curves.get(name, levels[:, index]), np.float32)
        peak = np.maximum(weights.max(axis=1, keepdims=True), _SMALLEST)
        levels[:, index] = np.rint(255 * np.sqrt(weights / peak))
    header = _HEADER.pack(predictions.first_year, length)
    return [
        b"" if reason else header + log.tobytes() + zlib.compress(level.tobytes(), 1)
        for reason, log, level in zip(predictions.no_basis, logs, levels, strict=True)
    ]


def unpack(packed: bytes, no_basis: str, names: Sequence[str]) -> Prediction:
    if no_basis:
        return Prediction(None, no_basis)
    first_year, length = _HEADER.unpack_from(packed)
    logs = np.frombuffer(packed, _LOG_TYPE, length, _HEADER.size)
    levels = np.frombuffer(zlib.decompress(packed[_HEADER.size + logs.nbytes :]), np.uint8)
    weights = levels.reshape(len(names), length).astype(np.float64) ** 2
    curves = {
        name: YearDistribution(first_year, row / total)
        for name, row, total in zip(names, weights, weights.sum(axis=1), strict=True)
        if total
    }
    return Prediction(YearDistribution.from_log(first_year, logs.astype(np.float64)), "", curves)
