"""What a model says of charters."""

import struct
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chartadate.arrays import Floats, Indices
from chartadate.dates.distribution import YearDistribution

_HEADER = struct.Struct("<iI")  # the first year, and the number of years
_SMALLEST = 1e-30


@dataclass(frozen=True, eq=False)
class Prediction:
    """One charter's curves, or in `no_basis` why it has none. They are kept at the precision at
    which they are stored, a kilobyte or two, so that a stored estimate equals a fresh one."""

    no_basis: str
    first_year: int = 0
    # As logarithms, since a bound or a wrong date reaches far into the tails.
    log_posterior: NDArray[np.float16] = field(default_factory=lambda: np.zeros(0, "<f2"))
    # By name on screen, to the precision of a plot: 255 times the root of the relative height.
    levels: Mapping[str, NDArray[np.uint8]] = field(default_factory=dict)
    caveats: int = 0  # `Caveat` flags

    @cached_property
    def posterior(self) -> YearDistribution | None:
        logs = self.log_posterior.astype(np.float64)
        return None if self.no_basis else YearDistribution.from_log(self.first_year, logs)

    @cached_property
    def curves(self) -> dict[str, YearDistribution]:
        """Each expert that applies, then LANGUAGE and IMAGE."""
        return {
            name: YearDistribution.from_weights(self.first_year, levels.astype(np.float64) ** 2)
            for name, levels in self.levels.items()
            if levels.any()
        }

    def to_bytes(self) -> bytes:
        levels = zlib.compress(b"".join(each.tobytes() for each in self.levels.values()), 1)
        header = _HEADER.pack(self.first_year, len(self.log_posterior))
        return b"" if self.no_basis else header + self.log_posterior.tobytes() + levels

    @classmethod
    def from_bytes(
        cls, packed: bytes, no_basis: str, caveats: int, names: Sequence[str]
    ) -> "Prediction":
        if no_basis:
            return cls(no_basis, caveats=caveats)
        first_year, length = _HEADER.unpack_from(packed)
        logs = np.frombuffer(packed, "<f2", length, _HEADER.size)
        levels = np.frombuffer(zlib.decompress(packed[_HEADER.size + logs.nbytes :]), np.uint8)
        named = dict(zip(names, levels.reshape(-1, length), strict=True))
        return cls("", first_year, logs, named, caveats)


@dataclass(frozen=True, eq=False)
class Predictions:
    """Many charters' predictions on one grid of years. Rows of zeros do not apply."""

    first_year: int
    posterior: Floats  # (charters, years); rows sum to one
    no_basis: list[str]
    curves: Mapping[str, NDArray[Any]]  # each (charters, years), in any scale and float type
    caveats: Indices

    def __getitem__(self, row: int) -> Prediction:
        if self.no_basis[row]:
            return Prediction(self.no_basis[row], caveats=int(self.caveats[row]))
        logs = np.log(np.maximum(self.posterior[row], _SMALLEST))
        heights = np.array([curves[row] for curves in self.curves.values()], np.float32)
        heights /= np.maximum(heights.max(axis=1, keepdims=True), _SMALLEST)
        levels = zip(self.curves, np.rint(255 * np.sqrt(heights)).astype(np.uint8), strict=True)
        stored, caveats = (logs - logs.max()).astype("<f2"), int(self.caveats[row])
        return Prediction("", self.first_year, stored, dict(levels), caveats)
