"""Text and JSON files as people save them."""

import io
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO

import chardet

from chartadate.formats import limits
from chartadate.formats.limits import check_size
from chartadate.formats.records import FormatError

WESTERN = "cp1252"
ENCODINGS = {
    "utf-8": "Unicode",
    WESTERN: "Western European",
    "cp1250": "Central European",
    "iso8859-2": "Central European, ISO",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "mac-roman": "Macintosh",
    "cp850": "MS-DOS",
}
SAMPLE_BYTES = 200_000
# Stands for bytes that the file's encoding lacks, so that one stray byte costs one row at most.
UNREADABLE = "\N{REPLACEMENT CHARACTER}"
_WORD = re.compile(rb"[a-zA-Z\x80-\xff]{2,}")


class EncodingDoubtError(FormatError):
    """A file's letters can be read in several ways, and somebody must say which is right."""


@dataclass
class Decoder:
    """Opens text files. `named` is the user's word on those that are not plainly Unicode."""

    named: str = ""
    # Of the first such file in doubt, else of the first: some words as each encoding reads them.
    choices: dict[str, str] = field(default_factory=dict)
    in_doubt: bool = False

    def __post_init__(self) -> None:
        try:
            io.TextIOWrapper(io.BytesIO(), self.named or WESTERN)
        except (LookupError, ValueError):
            raise FormatError(
                f"There is no encoding '{self.named}'. Usual ones are {', '.join(ENCODINGS)}."
            ) from None

    def open(self, path: Path) -> TextIO:
        """The file as a stream of text in which every line ends with a line feed."""
        return path.open(encoding=self.encoding_of(path), errors="replace")

    def encoding_of(self, path: Path) -> str:
        with path.open("rb") as file:
            blocks = iter(lambda: file.read(SAMPLE_BYTES) + file.readline(SAMPLE_BYTES), b"")
            sample = next((block for block in blocks if not block.isascii()), b"")
        if not sample:
            return self.named or "utf-8"
        # A few Czech names would be lost among the Latin, so only words with accents are judged.
        words = b" ".join(w for w in dict.fromkeys(_WORD.findall(sample)) if not w.isascii())
        found = chardet.detect_all(
            sample if b"\0" in sample else words and words + b".",  # or the end may seem cut off
            ignore_threshold=True,
            compat_names=False,
            include_encodings=[*ENCODINGS, "utf-8-sig", "utf-16"],
            empty_input_encoding=WESTERN,
        )
        best = found[0]["encoding"]
        if best is None and not self.named:
            raise FormatError("This is not a text file. Save it as UTF-8.")
        if best and best.startswith("utf"):
            return best
        odds = {str(each["encoding"]): each["confidence"] for each in found}
        rival = _rival(words, odds)
        if not self.in_doubt and (rival or not self.choices):
            self.choices, self.in_doubt = _readings(words, rival or WESTERN), bool(rival)
        if rival and not self.named:
            readings = _readings(words, rival)
            raise EncodingDoubtError(
                f"The letters of {path.name} can be read in several ways: as '{readings[rival]}' "
                f"in {rival}, or as '{readings[WESTERN]}' in {WESTERN}. Say which is right: on "
                "the Import page, or with 'import --encoding NAME'. Or save the file as UTF-8."
            )
        return self.named or WESTERN


def _rival(words: bytes, odds: dict[str, float]) -> str | None:
    """An encoding that reads the words otherwise than the Western one does, and clearly better."""
    as_utf8 = words.decode(errors="replace")
    strays = as_utf8.count(UNREADABLE)
    # chardet rules UTF-8 out for one stray byte, though its letters seldom arise by chance.
    if 10 * (sum(not letter.isascii() for letter in as_utf8) - strays) > strays:
        return "utf-8"
    western = words.decode(WESTERN, "replace")
    alike = [name for name in odds if words.decode(name, "replace") == western]
    to_beat = 2 * max((odds[name] for name in alike), default=0) + 0.002
    return next((name for name in odds if odds[name] > to_beat), None)


def _readings(words: bytes, likeliest: str) -> dict[str, str]:
    """A few words in each encoding, first those that tell them apart."""

    def telling(word: bytes) -> tuple[bool, int]:
        read = {name: word.decode(name, "replace") for name in (likeliest, *ENCODINGS)}
        return read[likeliest] != read[WESTERN], len(set(read.values()))

    shown = sorted(words.split()[:1000], key=telling, reverse=True)
    opening = b" ".join(shown[:6])[:80]
    return {name: opening.decode(name, "replace") for name in (likeliest, *ENCODINGS)}


def read_text(path: Path, decoder: Decoder | None = None) -> str:
    """A transcription kept in a file of its own."""
    with (decoder or Decoder()).open(path) as file:
        text = file.read(limits.TEXT_CHARACTERS + 1)
    if len(text) > limits.TEXT_CHARACTERS:
        raise FormatError(f"{path.name} is longer than {limits.TEXT_CHARACTERS:,} characters.")
    return text.strip()


def tidy(text: str) -> str:
    """Text as it is stored: with line feeds only, and no space around it."""
    return (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).strip()


def read_json(path: Path, limit: int) -> Any:
    check_size(path, limit)
    return parse_json(path.read_bytes())


def parse_json(content: bytes) -> Any:
    try:
        return json.loads(content)
    except RecursionError as error:
        raise FormatError("The JSON is nested too deeply.") from error
    except ValueError as error:
        raise FormatError(f"This is not valid JSON: {error}.") from error
