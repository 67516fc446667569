"""A folder's files: catalogues and XML first, then the images and texts that none of them named."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from chartadate.formats import iiif, limits, plain_text
from chartadate.formats.encodings import Decoder, read_json, read_text
from chartadate.formats.iiif.values import starts_as_json_object
from chartadate.formats.pages import ENDINGS
from chartadate.formats.records import CharterRecord, FormatError, ImageFile, Problem, Reading
from chartadate.formats.tables.columns import is_known
from chartadate.progress import Progress, stage
from chartadate.sources.finder import Finder, is_hidden, name_key
from chartadate.sources.leaves import (
    Leaf,
    SidesRecord,
    gather_leaves,
    is_page_number,
    natural_order,
    other_side,
    side_of,
)

ABOUT_THE_FOLDER = re.compile(
    r"(readme|licen[cs]e|copying|liesmich|lisezmoi|mets|log)(\.(txt|md|rst|html|xml|pdf))?"
)
LAYOUT_FOLDERS = ("page", "alto")  # Transkribus keeps the XML in these, beside the images
ABOUT_THE_DOCUMENT = ("metadata.xml", "doc.xml")  # and these beside them
UNNAMED_SIDE = (
    "It was passed over, since only its other side is named. Add it to that charter's images."
)


@dataclass(frozen=True)
class Place:
    """A folder that is being read."""

    root: Path
    label: str  # for messages
    name: str  # for ids
    finder: Finder
    in_zip: bool = False
    nameless: bool = False  # `name` is made up, and belongs in an id only as a last resort
    recurring: set[str] = field(default_factory=set)  # names of documents in several folders

    def label_of(self, path: Path) -> str:
        inner = path.relative_to(self.root).as_posix()
        return inner if self.label in ("", ".") else f"{self.label.rstrip('/')}/{inner}"

    def folder_name(self, folder: Path) -> str:
        if self.root in folder.parents:
            return folder.relative_to(self.root).as_posix()
        return self.name if folder == self.root or self.finder.fence else folder.name

    def unwrapped(self) -> "Place":
        """The only folder in a ZIP or an upload, so that it gives the same ids as on disk."""
        entries = list(self.root.iterdir())
        if len(entries) != 1 or not (only := entries[0]).is_dir():
            return self
        return replace(
            self, root=only, label=self.label_of(only), name=only.name, nameless=False
        ).unwrapped()

    def files(self) -> list[Path]:
        found = []
        for folder, subfolders, names in os.walk(self.root, onerror=_raise):
            if "collection.sqlite" in names:  # one of our own collections
                subfolders.clear()
                continue
            subfolders[:] = [name for name in subfolders if not is_hidden(name)]
            if any(name.lower() in LAYOUT_FOLDERS for name in subfolders):
                names = [name for name in names if name.lower() not in ABOUT_THE_DOCUMENT]
            wanted = (
                n for n in names if not is_hidden(n) and not ABOUT_THE_FOLDER.fullmatch(n.lower())
            )
            found += [path for name in wanted if (path := Path(folder, name)).is_file()]
        return found


def _raise(error: OSError) -> None:
    raise error


def head_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1000)


def holds_iiif(path: Path) -> bool:
    """A .json file is taken at its word, so that what is wrong with it gets reported."""
    if not starts_as_json_object(head_of(path)):
        return False
    try:
        return path.suffix.lower() == ".json" or iiif.is_iiif(
            read_json(path, limits.MANIFEST_BYTES)
        )
    except FormatError:
        return False


def is_loose(path: Path, decoder: Decoder) -> bool:
    """Whether this is an image, or one charter's text, and not a table or a set of texts."""
    if path.suffix.lower() != ".txt" or not path.exists():
        return path.suffix.lower() in ENDINGS
    try:
        with decoder.open(path) as file:
            first_lines = file.read(5000).split("\n")[:10]
    except (FormatError, OSError):
        return True  # reported when its charter is read
    cells = ([cell.strip('" ') for cell in re.split(r"[\t;,]", line)] for line in first_lines)
    is_table = any(sum(map(is_known, set(row))) >= 2 for row in cells)
    return not is_table and not plain_text.has_headings(path, decoder) and not holds_iiif(path)


def read_folder(
    place: Place,
    files: Iterable[Path],
    read_file: Callable[[Path, Place, Progress], Iterator[Reading]],
    decoder: Decoder,
    progress: Progress,
) -> Iterator[Reading]:
    loose: list[Path] = []
    described: list[Path] = []
    for path in files:
        (loose if is_loose(path, decoder) else described).append(path)
    if not loose and not described:
        raise FormatError("There are no files here to import.")
    claimed = place.finder.claimed = set()
    leaves = gather_leaves(loose)
    by_name = _by_name([leaf for leaf in leaves if not leaf.ambiguous])
    by_image = {image: leaf for leaf in leaves for image in leaf.images}
    documents = sorted(_without_second_layouts(described), key=natural_order)
    stems = Counter(stem for _, stem in {(p.parent, name_key(p.stem)) for p in documents})
    place.recurring.update(stem for stem, uses in stems.items() if uses > 1)
    count = len(documents) + (len(leaves) if not documents else 0)
    for done, path in enumerate(documents):
        for reading in read_file(path, place, stage(progress, done / count, (done + 1) / count)):
            if isinstance(reading, CharterRecord) and path.suffix.lower() != ".zip":
                names = [reading.reference] if reading.row else [path.stem, reading.reference]
                paths = [image.path for image in reading.images if isinstance(image, ImageFile)]
                own = [by_image[path] for path in paths if path in by_image]
                named = [by_name[key] for name in names if (key := name_key(name)) in by_name]
                reading = _completed(reading, own or named[:1], claimed, decoder)
            yield reading
    for done, leaf in enumerate(leaves):
        if not documents:
            progress(done / count, "Reading the images")
        if claimed.isdisjoint([*leaf.images, *leaf.texts, *leaf.spares]):
            yield _record(leaf, place, decoder)
        elif len(leaf.images) > 1:
            for image in _unnamed_sides(leaf, claimed):
                yield Problem(place.label_of(image), None, "", UNNAMED_SIDE, left_out=False)


def _unnamed_sides(leaf: Leaf, claimed: set[Path]) -> list[Path]:
    named = {name_key(path.stem) for path in (*leaf.images, *leaf.spares) if path in claimed}
    return [image for image in leaf.images if name_key(image.stem) not in named]


def _by_name(leaves: list[Leaf]) -> dict[str, Leaf]:
    """The leaves by the ids that a catalogue may give them: 12 is also a lone 12_r."""
    sides = ((side_of(leaf.stem), leaf) for leaf in leaves if leaf.images)
    rectos = {
        name_key(side.leaf): leaf
        for side, leaf in sides
        if side and side.leaf and not side.is_verso
    }
    return rectos | {name_key(leaf.stem): leaf for leaf in leaves}


def _without_second_layouts(paths: list[Path]) -> list[Path]:
    """Transkribus can export each page both as page/1.xml and as alto/1.xml."""
    present = set(paths)
    return [
        path
        for path in paths
        if path.parent.name != "alto" or path.parent.with_name("page") / path.name not in present
    ]


def _completed(
    record: CharterRecord, leaves: list[Leaf], claimed: set[Path], decoder: Decoder
) -> Reading:
    """Give a catalogue's charter the image and the text file that bear its name, if it has none."""
    texts = list(dict.fromkeys(text for leaf in leaves for text in leaf.texts))
    claimed.update(texts)
    if leaves and not record.images:
        claimed.update(leaves[0].images)
        if leaves[0].images:
            record = replace(record, images=_images(leaves[0]), web_images=())
    try:
        if texts and not record.text:
            record = replace(record, text="\n".join(read_text(text, decoder) for text in texts))
    except FormatError as error:
        return Problem.of(record, str(error))
    return record


def _images(leaf: Leaf) -> tuple[ImageFile, ...]:
    return tuple(ImageFile(path.name, path) for path in leaf.images)


def _record(leaf: Leaf, place: Place, decoder: Decoder) -> Reading:
    recurs = leaf.ambiguous or is_page_number(leaf.stem)
    folder = place.folder_name(leaf.folder) if recurs else ""
    spares = ", ".join(path.name for path in leaf.spares)
    kind: Callable[..., CharterRecord] = CharterRecord
    if leaf.images and all(side_of(image.stem) for image in leaf.images):
        beside = other_side(leaf.images[0], place.finder) if len(leaf.images) == 1 else None
        kind = partial(SidesRecord, beside=beside, homeless=place.nameless and folder == place.name)
    record = kind(
        f"{folder}/{leaf.stem}" if recurs and leaf.folder != place.root else leaf.stem,
        images=_images(leaf),
        note=f"Taken for the same picture, and so not imported: {spares}." if spares else "",
        file=place.label_of([*leaf.images, *leaf.texts][0]),
        folder=folder,
    )
    reading = _completed(record, [leaf], set(), decoder)
    if isinstance(reading, CharterRecord) and not (reading.text or reading.images):
        return Problem.of(record, "The file is empty, so it was passed over.", left_out=False)
    return reading
