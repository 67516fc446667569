"""Which charter a loose image or text file belongs to, going by its name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from chartadate.formats.pages import ENDINGS
from chartadate.sources.finder import name_key

NUMBERING_WORDS = {
    *("p", "page", "f", "fol", "folio", "img", "image", "scan", "dsc", "dscn", "dscf", "bild"),
    *("seite", "left", "right", "r", "v", "recto", "verso", "front", "back", "default"),
}
SIDE = re.compile(r"(.*?)(?:[-_. ]|(?<=\d)|^)(r|v|recto|verso)", re.IGNORECASE)


def is_page_number(stem: str) -> bool:
    """Whether a name such as 001 or IMG_0042 could be any folder's."""
    return set(re.findall(r"[^\W\d_]+", stem.lower())) <= NUMBERING_WORDS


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
        if leaf.images and (side := SIDE.fullmatch(leaf.stem)):
            sides[leaf.folder, side[1] or leaf.folder.name].append((side[2][0].lower(), key))
    for (folder, stem), pair in sides.items():
        if sorted(side for side, _ in pair) == ["r", "v"]:
            recto, verso = (leaves.pop(key) for _, key in sorted(pair))
            whole = leaves.setdefault((folder, name_key(stem)), Leaf(folder, stem))
            whole.images += recto.images + verso.images
            whole.texts += recto.texts + verso.texts
            whole.spares += recto.spares + verso.spares
    _join_texts_kept_apart(leaves)  # now those too that are named after both sides
    uses = Counter(key for _, key in leaves)
    for (_, key_name), leaf in leaves.items():
        leaf.ambiguous = uses[key_name] > 1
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
