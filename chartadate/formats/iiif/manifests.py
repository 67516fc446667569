"""A manifest as a charter, and a collection as its manifests."""

from collections.abc import Callable, Iterator
from typing import Any

from chartadate.formats import limits
from chartadate.formats.iiif.canvases import manifest_pages
from chartadate.formats.iiif.dates import find_date
from chartadate.formats.iiif.labels import NAV_DATE, Labels, entries_of
from chartadate.formats.iiif.transcriptions import texts_of
from chartadate.formats.iiif.values import Json, id_of, listed, objects, type_of, words
from chartadate.formats.records import CharterRecord, FormatError, Problem, Reading

WORDED_FIELDS = ("id", "text", "language", "place", "hand", "group", "tradition")


def is_iiif(document: Any) -> bool:
    return isinstance(document, dict) and type_of(document) in ("Manifest", "Collection")


def read_iiif(
    document: Any,
    file: str,
    labels: Labels,
    fetch: Callable[[str], Any],
    on_share: Callable[[float], None],
) -> Iterator[Reading]:
    """The charters of a manifest, or of a collection, whose members `fetch` brings."""
    labels.check_choices()
    seen: set[str] = set()

    def read(item: Any, file: str, depth: int, start: float, span: float) -> Iterator[Reading]:
        if not is_iiif(item):
            raise FormatError("This is not a IIIF manifest or collection.")
        if type_of(item) == "Manifest":
            yield read_manifest(item, file, labels)
            yield from labels.notes(file)
            return
        if depth >= limits.IIIF_DEPTH:
            raise FormatError(f"Collections are nested more than {limits.IIIF_DEPTH} deep.")
        members = objects(item, "items", "members", "collections", "manifests")
        # Version 2 may spread a long collection over pages, each of which names the next.
        page = item
        while following := listed(page.get("next") or page.get("first")):
            address = id_of(following[0])
            if address in seen or len(members) + len(seen) > limits.IIIF_MANIFESTS:
                break
            seen.add(address)
            if not is_iiif(page := fetch(address)):
                raise FormatError(f"{address} is not a page of a IIIF collection.")
            members += objects(page, "members", "collections", "manifests")
        if len(seen) + len(members) > limits.IIIF_MANIFESTS:
            raise FormatError(f"The collection has more than {limits.IIIF_MANIFESTS:,} members.")
        if not members:
            yield Problem(file, None, "", "The collection is empty.", left_out=depth == 0)
        for done, member in enumerate(members):
            address, part = id_of(member), span / len(members)
            if address and address in seen:
                continue
            seen.add(address)
            on_share(start + done * part)
            try:
                whole = objects(member, "items", "sequences", "manifests")
                content = member if whole else fetch(address)
                yield from read(content, address, depth + 1, start + done * part, part)
            except FormatError as error:
                yield Problem(address or file, None, "", str(error))

    return read(document, file, 0, 0, 1)


def read_manifest(manifest: Json, file: str, labels: Labels | None = None) -> CharterRecord:
    labels = labels or Labels()
    pages, missing = manifest_pages(manifest)
    entries = entries_of(manifest)
    date = find_date(entries, labels)
    found = {name: e for name in WORDED_FIELDS for e in labels.candidates(entries, name)[:1]}
    cells = {name: found[name].value if name in found else "" for name in WORDED_FIELDS}
    texts = texts_of(manifest, found["text"].values if "text" in found else [], cells["language"])
    taken = date.taken | {name: entry.label for name, entry in found.items()}
    labels.remember(entries, taken)
    details = {
        "title": words(manifest.get("label")),
        "summary": words(manifest.get("summary") or manifest.get("description")),
        "licence": words(manifest.get("rights") or manifest.get("license")),
        "credit": words(manifest.get("attribution")),
        "translation": texts.translation,
    }
    for statement in objects(manifest, "requiredStatement"):
        details["credit"] = words(statement.get("value"))
    used = {*taken.values(), NAV_DATE if date.years else ""}
    details |= {label: entry.value for label, entry in entries.items() if label not in used}
    lacking = f"The manifest has no image for {', '.join(missing[:10])}." if missing else ""
    return CharterRecord(
        cells["id"] or id_of(manifest) or file,
        date=date.wording,
        years=date.years,
        text=texts.original,
        language=cells["language"],
        place=cells["place"],
        hand=cells["hand"],
        group=cells["group"],
        tradition=cells["tradition"],
        web_images=tuple(pages),
        metadata={name: value for name, value in details.items() if value},
        note=f"{date.note} {lacking}".strip(),
        file=file,
    )
