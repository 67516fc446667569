"""Whether an edition's text rests on an original, on copies alone, or is a forgery."""

import re
from collections.abc import Iterable

from chartadate.dates.ranges import YearRange
from chartadate.formats.marked_dates import is_plainly_later
from chartadate.formats.traditions import Tradition, tradition_of
from chartadate.formats.xml.dates import manuscript_date
from chartadate.formats.xml.markup import XML, Element, find_all, local_name, words

# Editors call the original A, its copies B, C or Aa, Ab, and printed editions a, b.
_SIGLUM = re.compile(r"[A-H][a-z]?\d*[a-z]?|[a-z]")
_COPYS_SIGLUM = re.compile(r"[B-H]\d?|A[a-z]\d*[a-z]?")
_PRINTED = re.compile(r"[ée]dit|print|dr[uü]ck|indiq|regest|analys|mention|biblio", re.IGNORECASE)
_BOOK = re.compile(r"\W*(?:codex|cart\.|cartula|chartula|[ck]opia[lr]|regist)", re.IGNORECASE)
_DESCRIPTIONS = (".//traditioForm", ".//filiation", ".//objectType", ".//history", ".")
_HEADINGS = ("{*}titlePart", "{*}head", "{*}docDate", "{*}term")


def witnesses_in(element: Element) -> list[Element]:
    """The manuscripts that it describes."""
    listed = find_all(element, ".//witness")
    return [w for w in listed if not _is_printed(w)] if listed else find_all(element, ".//msDesc")


def tradition_by(witnesses: list[Element], years: YearRange | None) -> str:
    """Editors list the best witness first, so if that is a copy, the rest are no better."""
    verdicts = [_verdict(witness, years) for witness in witnesses]
    said = (kind for kind in (Tradition.FORGERY, Tradition.ORIGINAL) if kind in verdicts)
    return next(said, None) or next(iter(verdicts), None) or ""


def is_called_forged(charter: Element, titles: Iterable[Element] = ()) -> bool:
    """By a remark of its own in a heading, such as "Acte faux", and not by a word of a summary."""
    labels = [charter.get(name, "") for name in ("type", "subtype", "ana")]
    headings = [*titles, *charter.iter(*_HEADINGS)]
    remarks = (r for heading in headings for r in re.split(r"[.,;:()\[\]–—]", words(heading)))
    return any(
        len(remark.split()) <= 2 and tradition_of(remark) is Tradition.FORGERY
        for remark in [*labels, *remarks]
    )


def _labels(witness: Element) -> list[str]:
    holders = (witness, witness.getparent())
    return [
        label for h in holders for name in ("type", "subtype", "ana", "n") if (label := h.get(name))
    ]


def _siglum(witness: Element) -> str:
    """In its number, at the start of its description, or at the end of its id."""
    opening = re.match(r"\s*(\w+)[.:)] ", _first_words(witness))
    names = witness.get("n", ""), opening and opening[1], witness.get(f"{XML}id", "")
    ends = (re.split(r"[-_.]", name.strip(" ."))[-1] for name in names if name)
    return next(filter(_SIGLUM.fullmatch, ends), "")


def _first_words(element: Element) -> str:
    return " ".join(" ".join(element.itertext()).split()[:12]).replace(" .", ".")


def _is_printed(witness: Element) -> bool:
    if any(map(_PRINTED.search, _labels(witness))):
        return True
    if siglum := _siglum(witness):
        return siglum.islower()
    return [local_name(child) for child in witness] == ["bibl"] and not (witness.text or "").strip()


def _verdict(witness: Element, years: YearRange | None) -> Tradition | None:
    if is_plainly_later(manuscript_date(witness).years, years):
        return Tradition.COPY
    openings = [_opening(part) for path in _DESCRIPTIONS for part in find_all(witness, path)]
    forms = [part.get("form", "") for part in find_all(witness, ".//objectDesc")]
    said = [
        tradition_of(wording) or (Tradition.COPY if _BOOK.match(wording) else None)
        for wording in [*_labels(witness), *openings, *forms]
        if re.search(r"\w", wording)
    ]
    verdict = next(filter(None, said), None)
    if Tradition.FORGERY in said:
        return Tradition.FORGERY
    if verdict is Tradition.ORIGINAL or (not verdict and _siglum(witness) == "A"):
        as_original = (re.sub(r"^(?!or)", "Original ", o, flags=re.IGNORECASE) for o in openings)
        return Tradition.COPY if Tradition.COPY in map(tradition_of, as_original) else verdict
    return verdict or (Tradition.COPY if _COPYS_SIGLUM.fullmatch(_siglum(witness)) else None)


def _opening(description: Element) -> str:
    """Its first words, without a siglum. Further on it may speak of other witnesses."""
    text = re.sub(r"^[A-Z][a-z]?\d?:|^[A-Z]\.", "", _first_words(description))
    return re.split(r"[;–—]| [A-Z]?[a-z]?\d?: ", text)[0].strip()
