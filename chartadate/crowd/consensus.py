"""One text from several transcriptions, and the changes between two versions."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from chartadate.crowd.alignment import Column, TypedWord, align, typed_words
from chartadate.crowd.versions import Round, deciding_round


class Variant(NamedTuple):
    text: str  # empty where these transcriptions have nothing
    witnesses: tuple[int, ...]  # their positions among the texts given
    typed: str  # in its lines, with the spaces that part it from the words on either side


class Dispute(NamedTuple):
    """A place where the transcriptions differ. The vote gave `Consensus.text[start:end]`."""

    start: int
    end: int
    readings: tuple[Variant, ...]  # the best supported first


@dataclass(frozen=True)
class Consensus:
    text: str
    disputes: tuple[Dispute, ...]
    agreement: float  # the share of words on which all transcriptions agree


class Change(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


def consensus(texts: Sequence[str]) -> Consensus:
    """Vote on each word. The result's text does not depend on the order of `texts`.

    Gaps vote too, so a word that one of three typed stays out. Words keep the form in which
    somebody typed them, and lines break as in the most typical transcription.
    """
    words = {number: typed_words(text) for number, text in enumerate(texts) if text.strip()}
    witnesses = _most_typical_first(words)
    columns = align([words[number] for number in witnesses])
    pieces: list[str] = []
    disputes = []
    length = passed = 0
    line_break = ""
    for agreed, run in groupby(columns, _unanimous):
        place = list(run)
        passed += len(place)
        skipped = not any(column[0] for column in place)
        start = None
        for column in place:
            space = next(word for word in column if word).space_before
            if column[0] is None:
                space = " "
            elif "\n" in space:
                line_break = space
            if winner := column[0] if agreed else _vote(column, skipped):
                space = (line_break or space or " ") if pieces else ""
                start = length + len(space) if start is None else start
                pieces += space, winner.typed
                length += len(space) + len(winner.typed)
                line_break = ""
        if not agreed:
            readings = _readings(place, columns[passed : passed + 1], witnesses)
            disputes.append(Dispute(length if start is None else start, length, tuple(readings)))
    agreement = sum(map(_unanimous, columns)) / len(columns) if columns else 1.0
    return Consensus("".join(pieces), tuple(disputes), agreement)


def word_diff(old: str, new: str) -> list[Change]:
    """The pieces that turn `old` into `new`. All but the removed ones, joined, are `new`."""
    before, after = (re.findall(r"\S+\s*|\s+", text) for text in (old, new))
    steps = Levenshtein.opcodes([w.rstrip() for w in before], [w.rstrip() for w in after])
    changes = []
    for same, group in groupby(steps, lambda step: step.tag == "equal"):
        run = list(group)
        removed = "".join(before[run[0].src_start : run[-1].src_end])
        added = "".join(after[run[0].dest_start : run[-1].dest_end])
        changes += (
            [Change("same", added)]
            if same
            else [Change("removed", removed), Change("added", added)]
        )
    return [change for change in changes if change.text]


def _most_typical_first(words: dict[int, list[TypedWord]]) -> list[int]:
    spellings = {number: [word.spelling for word in text] for number, text in words.items()}

    def strangeness(number: int) -> tuple[int, int, list[str], list[TypedWord]]:
        own = spellings[number]
        distance = sum(Levenshtein.distance(own, other) for other in spellings.values())
        return distance, -len(own), own, words[number]

    return sorted(words, key=strangeness)


def _unanimous(column: Column) -> bool:
    return len({word and word.spelling for word in column}) == 1


def _vote(column: Column, skipped: bool) -> TypedWord | None:
    typed = [word for word in column if word]
    if 2 * len(typed) < len(column):
        return None
    # In a tie the most typical transcription decides, unless it `skipped` the whole place.
    if 2 * len(typed) == len(column) and not column[0] and not skipped:
        return None
    letters = Counter(word.letters for word in typed)
    spellings = Counter(word.spelling for word in typed)

    def support(word: TypedWord) -> tuple[int, int, int]:
        # Two different slips are each nearer to the right word than to one another.
        distance = sum(Levenshtein.distance(word.spelling, other.spelling) for other in typed)
        return letters[word.letters], spellings[word.spelling], -distance

    return max(typed, key=support)


def _readings(place: list[Column], after: list[Column], witnesses: list[int]) -> list[Variant]:
    readers: dict[str, list[int]] = {}
    for row, words in enumerate(zip(*place, strict=True)):
        readers.setdefault(" ".join(word.spelling for word in words if word), []).append(row)
    readings = [
        Variant(text, tuple(sorted(witnesses[row] for row in rows)), _typed(place, after, rows))
        for text, rows in readers.items()
    ]
    return sorted(readings, key=lambda reading: -len(reading.witnesses))


def _typed(place: list[Column], after: list[Column], rows: list[int]) -> str:
    """A reading in its own lines, or, if none of its readers breaks any here, in the vote's."""
    columns = place + after
    breaking = (r for r in rows for c in columns if (word := c[r]) and "\n" in word.space_before)
    guide = next(breaking, 0)
    row = guide if guide in rows else rows[0]
    text = line_break = ""
    for number, column in enumerate(columns):
        if (leading := column[guide]) and "\n" in leading.space_before:
            line_break = leading.space_before
        if word := column[row]:
            text += (line_break or " ") + word.typed * (number < len(place))
            line_break = ""
    return text


def crowd_text(history: Sequence[Round]) -> str | None:
    """The approved text, else the consensus, else the one submission; None for the catalogue's."""
    deciding = deciding_round(history)
    if deciding is None:
        return None
    if deciding.approval:
        return deciding.approval.text or None
    texts = [version.text for version in deciding.counted]
    return consensus(texts).text if len(texts) > 1 else texts[0]
