"""Text and JSON files as people save them."""

import json
from pathlib import Path
from typing import Any, TextIO

import chardet

from chartadate.formats import limits
from chartadate.formats.limits import check_size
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
