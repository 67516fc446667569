"""Text files as people save them."""

from pathlib import Path
from typing import TextIO

import chardet

from chartadate.formats import limits
from chartadate.formats.records import FormatError

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
SAMPLE_BYTES = 200_000
# Stands for bytes that the file's encoding lacks, so that one stray byte costs one row at most.
UNREADABLE = "\N{REPLACEMENT CHARACTER}"


def encoding_of(path: Path) -> str:
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(SAMPLE_BYTES) + file.readline(SAMPLE_BYTES), b"")
        sample = next((block for block in blocks if not block.isascii()), b"")
    encoding = chardet.detect(sample, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise FormatError("This is not a text file. Save it as UTF-8.")
    return encoding.lower()


def open_text(path: Path) -> TextIO:
    """The file as a stream of text in which every line ends with a line feed."""
    return path.open(encoding=encoding_of(path), errors="replace")


def read_text(path: Path) -> str:
    """A transcription kept in a file of its own."""
    with open_text(path) as file:
        text = file.read(limits.TEXT_CHARACTERS + 1)
    if len(text) > limits.TEXT_CHARACTERS:
        raise FormatError(f"{path.name} is longer than {limits.TEXT_CHARACTERS:,} characters.")
    return text.strip()


def tidy(text: str) -> str:
    """Text as it is stored: with line feeds only, and no space around it."""
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def check_size(path: Path, limit: int) -> None:
    if (size := path.stat().st_size) > limit:
        raise FormatError(
            f"The file has {limits.megabytes(size)}; the limit is {limits.megabytes(limit)}."
        )
