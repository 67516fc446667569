"""Simulated copies of an edited text, to test on. They share no code with `text/damage.py`, whose
copies the model learns from: these work on the text as typed, and leave real signs standing.
"""

import random
import re
import string

TILDE = "\u0303"
# What scribes usually abbreviated, and what they wrote for it.
USUAL = {
    r"\b(?:et|ok|oc|och|oss?k|und|vnd|unde|vnde)\b": "⁊",
    r"\bp[ae]r": "ꝑ",
    r"\bpro": "ꝓ",
    r"\b[ck]o[nm](?=[^\Waeiou])": "ꝯ",
    r"(?<=\w\w)[oa]rum\b": "oꝝ",
    r"(?<=\w\w)us\b": "ꝰ",
    r"(?<=\w\w)que\b": "qꝫ",
    r"(?<=[aeiouy])[mn](?![aeiouyæø])": TILDE,
    r"(?<=\w[^\Waeiouy])[eiæ]r(?![aeiou])": "\u033e",
    r"(?<=\w\w[^\Waeiouy])[ei]t?[sz]\b": "ꝭ",
}
# Common words were contracted to their first and last letters.
CONTRACTED = re.compile(
    r"\b(?:domin|nostr|vestr|san[ck]t|e[cp]+[cil]+[es]+[cik]|grat|omni|liter|konung|kon[iu]n?g|"
    r"bisk?[cuo]+p|herr|mann|monn|moeth|med|firi|sira|mark|dict|quod|frat|test)\w*",
    re.IGNORECASE,
)
MISREAD = ("un", "nu", "mn", "ct", "tc", "ec", "eo", "ao", "fs", "sf", "rt", "il", "bh", "vb", "þp")


def abbreviated(text: str, share: float, chance: random.Random) -> str:
    """With `share` of the usual abbreviations left standing."""

    def sometimes(new: str, found: re.Match[str]) -> str:
        return new if chance.random() < share else found[0]

    text = CONTRACTED.sub(lambda w: sometimes(f"{w[0][0]}{w[0][-2]}{TILDE}{w[0][-1]}", w), text)
    for pattern, sign in USUAL.items():
        text = re.sub(pattern, lambda found, sign=sign: sometimes(sign, found), text)
    return text


def mistyped(text: str, share: float, chance: random.Random) -> str:
    """With `share` of the letters wrong: misread, replaced at random, left out or added to."""
    lookalikes = dict(MISREAD)

    def wrong(letter: str) -> str:
        other = chance.choice(string.ascii_lowercase.replace(letter.lower(), ""))
        return chance.choice([lookalikes.get(letter, other), other, other, "", letter + other])

    return "".join(wrong(c) if c.isalpha() and chance.random() < share else c for c in text)


def beginners_copy(text: str, share: float, chance: random.Random) -> str:
    """A third of the usual abbreviations missed, and `share` of the letters wrong."""
    return mistyped(abbreviated(text, 1 / 3, chance), share, chance)
