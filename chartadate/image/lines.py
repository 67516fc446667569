"""The rhythm of written lines: their pitch, their slope, and the height of their minims.

All three are read from profiles, which hold the amount of upright strokes at each height of a
narrow strip. Narrow strips hardly mind a sloping line, a fold or a second column.
"""

import cv2
import numpy as np
from scipy import fft

from chartadate.arrays import Floats

NARROWEST_PITCH = 6


def strip_profiles(strokes: Floats, strip_width: float) -> Floats:
    """The mean of each row in each upright strip: (height, strips)."""
    height, width = strokes.shape
    strips = min(width, max(1, round(width / strip_width)))
    step = width // strips
    return cv2.resize(strokes[:, : strips * step], (strips, height), interpolation=cv2.INTER_AREA)


def smooth_down(profiles: Floats, sigma: float) -> Floats:
    return cv2.GaussianBlur(profiles, (1, 0), sigmaX=0, sigmaY=sigma)


def line_pitch(profiles: Floats) -> float:
    """The distance between lines, in rows.

    It is the lag at which the profiles agree with themselves best, less their agreement half a
    lag to either side. That rules out twice the pitch, and slow changes such as margins.
    """
    height = len(profiles)
    spectrum = fft.rfft(profiles - profiles.mean(axis=0), 4 * height, axis=0)
    agreement = fft.irfft((np.abs(spectrum) ** 2).sum(axis=1))
    lags = np.geomspace(NARROWEST_PITCH, max(NARROWEST_PITCH, height), 1000)
    before, at, after = (
        np.interp(lags * multiple, np.arange(len(agreement)), agreement)
        for multiple in (0.5, 1, 1.5)
    )
    prominence = at - (before + after) / 2
    # Any picture varies more over long distances than over short ones.
    return float(lags[np.argmax(prominence / lags**0.9)])


def line_rhythm(profiles: Floats, pitch: float) -> Floats:
    """The profiles without their changes much faster or slower than the lines."""
    return smooth_down(profiles, pitch / 10) - smooth_down(profiles, pitch / 2)


def line_slope(rhythm: Floats, pitch: float, strip_width: float) -> float:
    """Rows by which lines fall for each column, from the shift between neighbouring strips."""
    reach = round(pitch / 2)
    padded = np.pad(rhythm[:, 1:], ((reach, reach), (0, 0)))
    agreement = np.array(
        [(padded[row : row + len(rhythm)] * rhythm[:, :-1]).sum() for row in range(2 * reach + 1)]
    )
    best = int(agreement.argmax())
    if not 0 < best < 2 * reach:
        return 0.0
    above, peak, below = agreement[best - 1 : best + 2]
    return float(best - reach + (below - above) / (2 * (2 * peak - above - below))) / strip_width


def minim_height(profiles: Floats, rhythm: Floats, pitch: float) -> float:
    """The width at half height of the mean line, in rows."""
    reach = round(0.6 * pitch)
    highest = cv2.dilate(rhythm, np.ones((reach | 1, 1), np.uint8))
    rows, strips = np.nonzero((rhythm == highest) & (rhythm > 0))
    padded = np.pad(profiles, ((reach, reach), (0, 0)), mode="edge")
    line = padded[rows[:, None] + np.arange(2 * reach + 1), strips[:, None]].sum(axis=0)
    if not np.ptp(line):
        return pitch / 3
    fine = np.interp(np.linspace(0, 2 * reach, 40 * reach + 1), np.arange(len(line)), line)
    # A soft count of the rows above half height, so that a flat shoulder makes no jump.
    level = (fine - fine.min()) / np.ptp(fine)
    above = np.clip((level - 0.3) / 0.4, 0, 1)
    height = above[np.abs(np.arange(len(fine)) / 20 - reach) <= pitch / 2].sum() / 20
    return max(float(height), pitch / 8)
