"""Whether a catalogue's words describe an original, a copy or a forgery."""

import re
from enum import StrEnum

_FORGERY = re.compile(
    r"forge[dr]|spurious|f[äa]lsch|f[öo]rfalsk|vervals|\bfaux|\bfals(?:um|o|ifi|yfi)|pseudo"
)
_COPY = re.compile(
    r"\b[ck][oó]p(?:[iy]|\b)|a[bfv]s(?:ch|k)rift|\b(?:insert|vidim|transs?um|inspex|od?pis)"
)
_ORIGINAL = re.compile(r"\W*(?:or\b|or[iy]g|ausfertigung|$)")
_LOST = re.compile(r"\b(?:lost|perd[iu]|verloren|deperdit|f[öo]rlora|ta[bp]t)")


class Tradition(StrEnum):
    ORIGINAL = "original"
    COPY = "copy"
    FORGERY = "forgery"


def tradition_of(wording: str) -> Tradition | None:
    """None where the wording does not say. No wording at all stands for an original."""
    wording = wording[:1000].lower()
    if _FORGERY.search(wording):
        return Tradition.FORGERY
    if _ORIGINAL.match(wording):
        return Tradition.COPY if _LOST.search(wording) else Tradition.ORIGINAL
    return Tradition.COPY if _COPY.search(wording) else None
