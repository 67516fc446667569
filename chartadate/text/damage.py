"""Bad copies of a good text, from which the model learns how much such copies still tell."""

import re
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from chartadate.text.plain import PlainText

_ALPHABET = list("abcdefghiklmnopqrstuvwxyz")
# Letters, and runs of minims, that a beginner or a machine takes for each other.
_LOOKALIKES = [
    "n u v ii",
    "m in ni ui iii",
    "c t e r",
    "f s l",
    "a o u",
    "b h l",
    "d cl ð",
    "y p þ",
]
_MISREAD = {one: alike.split() for alike in _LOOKALIKES for one in alike.split() if len(one) == 1}
# The largest shares of words shortened, letters misread, letters mistyped and spaces left out.
_MOST = (0.3, 0.08, 0.3, 0.1)
_VOWEL = re.compile("(?<=.)[aeiou](?=.)")


def torn(text: str, random: Generator) -> PlainText:
    """The opening, or some other stretch, of 4 to 80 words."""
    words = text.split()
    size = int(np.exp(random.uniform(np.log(4), np.log(80))))
    start = random.integers(max(1, len(words) - size)) * random.integers(2)
    return PlainText(" ".join(words[start : start + size]))


def badly_copied(text: str, random: Generator) -> PlainText:
    """In the style of one copyist, who may leave abbreviations, misread, mistype, or do all."""
    shares = random.uniform(0, _MOST)
    shares *= (random.random(4) < 0.5) | (np.arange(4) == random.integers(3))
    shortened, misread, mistyped, spaces = shares

    def slip(letter: str) -> str:
        other = _ALPHABET[random.integers(len(_ALPHABET))]
        return (other, other, "", letter + other)[random.integers(4)]

    def mistake(letter: str) -> str:
        alike = _MISREAD.get(letter, [letter])
        return alike[random.integers(len(alike))]

    text = " ".join(_changed(text.split(), shortened, lambda w: _shortened(w, random), random))
    for share, change in [(misread, mistake), (mistyped, slip)]:
        text = "".join(_changed(list(text), share, change, random))
    run_together = _changed([f"{word} " for word in text.split()], spaces, str.strip, random)
    return PlainText("".join(run_together).strip())


def _changed(
    parts: list[str], share: float, change: Callable[[str], str], random: Generator
) -> list[str]:
    for at in np.flatnonzero(random.random(len(parts)) < share):
        parts[at] = change(parts[at])
    return parts


def _shortened(word: str, random: Generator) -> str:
    """Broken off, contracted, without its vowels, or a sign with no letters."""
    if len(word) <= 3:
        return word[: random.integers(len(word))]
    cut = random.integers(1, len(word) - 1)
    return (word[: cut + 1], word[:cut] + word[-1], _VOWEL.sub("", word))[random.integers(3)]
