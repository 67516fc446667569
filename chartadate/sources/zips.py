"""Unpacking a ZIP within limits, and never outside its own folder."""

import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from chartadate.formats import limits
from chartadate.formats.limits import check_expansion
from chartadate.formats.records import FormatError, Problem
from chartadate.sources.finder import is_hidden

# Python unpacks these a block at a time, and stops at the size that the ZIP declares.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
SPARE_DISK_BYTES = 200 * limits.MEGABYTE
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)


def unpack(
    path: Path, label: str, into: Path, on_share: Callable[[float], None]
) -> Iterator[Problem]:
    """Write the ZIP's files under `into`, and yield what is wrong with any that are left out."""
    try:
        archive = zipfile.ZipFile(path)
    except DAMAGE as error:
        raise FormatError("This ZIP is damaged or incomplete.") from error
    with archive:
        members = archive.infolist()
        unpacked = check_expansion(path, members, limits.ZIP_UNPACKED_BYTES)
        if unpacked + SPARE_DISK_BYTES > shutil.disk_usage(into).free:
            raise FormatError(f"The disk has no room to unpack {limits.megabytes(unpacked)}.")
        for done, member in enumerate(members):
            on_share(done / len(members))
            name = _name(member)
            if cause := _unpack_member(archive, member, name, into):
                yield Problem(f"{label}/{name}", None, "", cause)


def _name(member: zipfile.ZipInfo) -> str:
    name = member.filename.replace("\\", "/")
    if member.flag_bits & 0x800:
        return name
    try:  # macOS writes UTF-8 without saying so
        return name.encode("cp437").decode()
    except UnicodeError:  # Windows in Western Europe
        return name.encode("cp437", "replace").decode("cp850")


def _unpack_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str, into: Path) -> str:
    parts = [part for part in name.split("/") if part not in ("", ".")]
    target = into.joinpath(*parts)
    if name.startswith("/") or ".." in parts or name[1:2] == ":" or not target.is_relative_to(into):
        return "Its path leads out of the ZIP."
    if name.endswith("/") or not parts or any(is_hidden(part) for part in parts):
        return ""
    if len(parts) > limits.FOLDER_DEPTH:
        return f"It lies more than {limits.FOLDER_DEPTH} folders deep."
    if member.flag_bits & 1:
        return "It is locked with a password."
    if member.compress_type not in METHODS:
        return "It is compressed in an unusual way. Unpack the ZIP and import the folder."
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(member) as source, target.open("xb") as file:
            shutil.copyfileobj(source, file)
    except DAMAGE:
        target.unlink(missing_ok=True)
        return "It is damaged in the ZIP."
    except OSError as error:
        return f"It cannot be unpacked: {error.strerror}."
    return ""
