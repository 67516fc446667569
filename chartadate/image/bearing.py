"""Which way up a page's writing is."""

import numpy as np

from chartadate.arrays import Floats
from chartadate.image.facts import PageFacts

# Latin letters arch at the top, and their strokes begin and end unalike. Each key names one of the
# histograms of `strokes.bends` and a wave in its two directions that a half turn inverts. The
# weights of its cosine and sine are a logistic regression's, on book hands and practice charters.
WAVES = {
    (3, 1, -2): 28j,
    (2, 3, 2): 60,
    (3, 1, 0): 194j,
    (2, 0, 1): 46,
    (1, 2, -3): -39j,
    (1, 2, -1): -27j,
}
# A page with both needs no second look.
PLAIN_UPRIGHTNESS = 3
PLAIN_AMOUNT = 300
# One with less writing is turned only if that has the shapes of upright letters.
LEAST_UPRIGHTNESS = 2
# To overrule writing found as the page lies, there must be this much, and so many times as much.
TELLING_OUTLINE = 200
CLEARLY_MORE = 1.1


def uprightness(bends: Floats) -> float:
    """Of writing in level lines: higher when it is upright than when it is upside down."""
    spectra = np.fft.fft2(bends)
    return float(sum((spectra[wave] * np.conj(weight)).real for wave, weight in WAVES.items()))


def is_plainly_upright(facts: PageFacts, bends: Floats) -> bool:
    return _amount(facts) > PLAIN_AMOUNT and uprightness(bends) > PLAIN_UPRIGHTNESS


def is_sideways(lying: PageFacts, turned: PageFacts) -> bool:
    """Letters that stand above each other pass for lines, but for fewer or less regular ones."""
    if lying.written and turned.outline < TELLING_OUTLINE:
        return False
    return _amount(turned) > CLEARLY_MORE * _amount(lying)


def is_lettering(facts: PageFacts, bends: Floats) -> bool:
    """A few lines that show only once a picture is turned may be railings, or a seal's cords."""
    return _amount(facts) > PLAIN_AMOUNT or uprightness(bends) > LEAST_UPRIGHTNESS


def _amount(facts: PageFacts) -> float:
    return facts.outline * facts.regularity**2 if facts.written else 0.0
