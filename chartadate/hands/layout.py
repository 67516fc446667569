"""Hands as points: their main axes, a flat map, and a tree."""

import numpy as np
from scipy.linalg import eigh

from chartadate.hands.attributes import Floats


def principal_components(points: Floats, count: int) -> Floats:
    """Coordinates along at most `count` main axes, the widest first."""
    centred = np.asarray(points, np.float64) - points.mean(0)
    wide = len(centred) < centred.shape[1]
    variances, axes = eigh(centred @ centred.T if wide else centred.T @ centred)
    keep = np.flatnonzero(variances > max(variances[-1] * 1e-9, 1e-12))[::-1][:count]
    return axes[:, keep] * np.sqrt(variances[keep]) if wide else centred @ axes[:, keep]
