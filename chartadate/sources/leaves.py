"""Which charter a loose image or text file belongs to, going by its name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from chartadate.formats.pages import ENDINGS
from chartadate.formats.records import CharterRecord
from chartadate.sources.finder import Finder, name_key

NUMBERING_WORDS = {
    *("p", "page", "f", "fol", "folio", "img", "image", "scan", "dsc", "dscn", "dscf", "bild"),
    *("seite", "left", "right", "r", "v", "recto", "verso", "front", "back", "default"),
    *("vorderseite", "rückseite", "rueckseite", "vs", "rs", "face", "dorse", "dos"),
}
SIDE = re.compile(r"(.*?)([-_. ]|(?<=\d)|^)(r|v|recto|verso)", re.IGNORECASE)
SEPARATORS = ("", *"-_. ")
OPPOSITE = {"r": "v", "v": "r", "recto": "verso", "verso": "recto"}


def is_page_number(stem: str) -> bool:
    """Whether a name such as 001 or IMG_0042 could be any folder's."""
    return set(re.findall(r"[^\W\d_]+", name_key(stem))) <= NUMBERING_WORDS


class Side(NamedTuple):
    """The parts of a name such as 12_v."""

    leaf: str
    separator: str
    word: str

    @property
    def is_verso(self) -> bool:
        return self.word[0] in "vV"

    @property
    def opposite(self) -> str:
        return self.leaf + self.separator + OPPOSITE[self.word.casefold()]


def side_of(stem: str) -> Side | None:
    match = SIDE.fullmatch(stem)
    return Side(*match.groups()) if match else None


def other_side(image: Path, finder: Finder) -> Path | None:
    """The verso that lies beside a recto, or the recto beside a verso."""
    side = side_of(image.stem)
    return side and finder.find(image.parent, side.opposite + image.suffix)


@dataclass(frozen=True, slots=True)
class SidesRecord(CharterRecord):
    """A loose recto, verso or both, which may belong to a charter that is in already."""

    beside: Path | None = None  # the other side, where that is no part of this import
    homeless: bool = False  # uploaded, so its folder is not known


@dataclass
class Leaf:
    """The files of one charter."""

    folder: Path
    stem: str
    images: list[Path] = field(default_factory=list)
    texts: list[Path] = field(default_factory=list)
    spares: list[Path] = field(default_factory=list)  # the same picture in another format
    ambiguous: bool = False  # another folder has a file of this name


def gather_leaves(paths: Iterable[Path]) -> list[Leaf]:
    """Join files of the same name, and a recto with its verso."""
    leaves: dict[tuple[Path, str], Leaf] = {}
    for path in paths:
        leaf = leaves.setdefault((path.parent, name_key(path.stem)), Leaf(path.parent, path.stem))
        (leaf.texts if path.suffix.lower() == ".txt" else leaf.images).append(path)
    _join_texts_kept_apart(leaves)
    sides = defaultdict(list)
    for key, leaf in leaves.items():
        leaf.images.sort(key=lambda path: ENDINGS.index(path.suffix.lower()))
        leaf.images, leaf.spares = leaf.images[:1], leaf.images[1:]
        if leaf.images and (side := side_of(leaf.stem)):
            stem = side.leaf or leaf.folder.name
            sides[leaf.folder, name_key(stem)].append((side.is_verso, stem, key))
    for (folder, _), pair in sides.items():
        if sorted(is_verso for is_verso, _, _ in pair) == [False, True]:
            recto, verso = (leaves.pop(key) for _, _, key in sorted(pair))
            stem = min(pair)[1]
            whole = leaves.setdefault((folder, name_key(stem)), Leaf(folder, stem))
            whole.images += recto.images + verso.images
            whole.texts += recto.texts + verso.texts
            whole.spares += recto.spares + verso.spares
    _join_texts_kept_apart(leaves)  # now those too that are named after both sides
    uses = Counter(key for _, key in leaves)
    # A lone Deed_r is not the recto of another folder's Deed_r and Deed_v.
    side_uses = Counter(name for pair in sides.values() for _, _, (_, name) in pair)
    for (_, key_name), leaf in leaves.items():
        names = (name_key(image.stem) for image in leaf.images if side_of(image.stem))
        leaf.ambiguous = uses[key_name] > 1 or any(
            side_uses[n] > 1 for n in names if n not in OPPOSITE
        )
    return sorted(leaves.values(), key=lambda leaf: natural_order(leaf.folder / leaf.stem))


def _join_texts_kept_apart(leaves: dict[tuple[Path, str], Leaf]) -> None:
    """Give texts/A.txt to A.jpg or scans/A.jpg, where one folder holds the texts and no image."""
    untranscribed = defaultdict(list)
    for (folder, name), leaf in leaves.items():
        if not leaf.texts:
            for home in {folder, folder.parent}:
                untranscribed[home, name].append(leaf)
    with_images = {leaf.folder for leaf in leaves.values() if leaf.images}
    for folder, name in [key for key in leaves if key[0] not in with_images]:
        owners = untranscribed[folder.parent, name]
        if len(owners) == 1 and not owners[0].texts:
            owners[0].texts = leaves.pop((folder, name)).texts


def natural_order(path: Path) -> list[str]:
    """Puts page 2 before page 10, six times as fast as natsort."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(12), name_key(p)) for p in path.parts]
