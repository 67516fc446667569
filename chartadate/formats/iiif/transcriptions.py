"""A charter's own words, where a manifest gives them beside their translations."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from chartadate.formats.iiif.canvases import alternatives, canvases_of
from chartadate.formats.iiif.values import (
    Json,
    Version,
    id_of,
    language_code,
    listed,
    objects,
    versions,
    words,
)

# Each language's codes, and its names in a manifest's metadata.
LANGUAGES = {
    "la lat": "latin latein lateinisch latijn latino latín latim łacina latina",
    "en eng enm ang": "english englisch anglais engelska",
    "fr fre fra fro frm xno": "french français französisch francese norman",
    "de ger deu gmh goh gml nds": "german deutsch allemand tyska tysk mittelhochdeutsch",
    "nl dut nld dum": "dutch nederlands middelnederlands niederländisch",
    "it ita": "italian italiano italien italienisch",
    "es spa osp": "spanish español castellano castilian",
    "pt por": "portuguese português",
    "ca cat": "catalan català",
    "oc oci pro": "occitan provençal",
    "sv swe non": "swedish svenska fornsvenska",
    "da dan non": "danish dansk",
    "no nor nb nn non": "norwegian norsk norse",
    "is ice isl non": "icelandic íslenska",
    "cs cze ces": "czech čeština tschechisch",
    "pl pol": "polish polski",
    "el gre ell grc": "greek griechisch grec",
}
# Nobody translates a charter into one of these.
HISTORICAL = frozenset(
    "la lat enm ang fro frm xno gmh goh gml dum osp pro non grc cu chu orv sga mga".split()
)
_TRANSCRIPTION = re.compile(r"tran?s[ck]ri", re.I)
_DESCRIBING = ("label", "purpose", "motivation")
_TRANSLATION = re.compile(r"translat|übersetz|tradu[czç]|vertaling|översätt|overs[æe]tt", re.I)


class Texts(NamedTuple):
    original: str
    translation: str


class _Passage(NamedTuple):
    language: str
    text: str
    canvas: int = 0
    part: str = ""  # of the canvas; empty for all of it
    translated: bool = False  # by the manifest's own word


def texts_of(manifest: Json, in_metadata: list[Version], language: str) -> Texts:
    """The text in the metadata, else on the canvases. `language` is as the metadata name it."""
    named = set(re.findall(r"\w+", language.lower()))
    stated = {
        code
        for codes, names in LANGUAGES.items()
        if named & {*codes.split(), *names.split()}
        for code in codes.split()
    }
    passages = [_Passage(*version) for version in in_metadata] or list(_on_canvases(manifest))
    if stated and not in_metadata:  # in metadata, a lone tag is often only the site's language
        own = stated | HISTORICAL | {""}
        passages = [
            p._replace(translated=p.translated or (not p.part and p.language not in own))
            for p in passages
        ]
    of_the_site = {
        code for pair in objects(manifest, "metadata") for code, _ in versions(pair.get("label"))
    }

    def likelihood(code: str) -> tuple[bool, ...]:
        return code in stated, code in HISTORICAL, not code, code not in of_the_site, code != "en"

    untranslated = [passage for passage in passages if not passage.translated]
    best = max((passage.language for passage in untranslated), key=likelihood, default="")
    covered = {(p.canvas, p.part) for p in untranslated if p.language == best}

    def is_original(p: _Passage) -> bool:
        # A line in another language, with none beside it, is the scribe's too.
        alone = bool(p.part) and covered.isdisjoint({(p.canvas, p.part), (p.canvas, "")})
        return not p.translated and (p.language == best or alone)

    return Texts(
        "\n".join(passage.text for passage in passages if is_original(passage)),
        "\n".join(passage.text for passage in passages if not is_original(passage)),
    )


def _on_canvases(manifest: Json) -> Iterator[_Passage]:
    for number, canvas in enumerate(canvases_of(manifest)):
        for page in objects(canvas, "annotations", "otherContent"):
            for annotation in objects(page, "items", "resources"):
                motives = listed(annotation.get("motivation"))
                if "supplementing" in motives or "sc:painting" in motives:
                    yield from _passages(annotation, page, number)


def _passages(annotation: Json, page: Json, canvas: int) -> Iterator[_Passage]:
    target = next(iter(listed(annotation.get("target") or annotation.get("on"))), "")
    selector = target.get("selector") if isinstance(target, dict) else None
    part = str(selector or id_of(target).partition("#")[2])
    seen = set()
    for body in alternatives(annotation, "body", "resource"):
        language = language_code(next(iter(listed(body.get("language"))), ""))
        said = [words(item.get(k)) for item in (page, annotation, body) for k in _DESCRIBING]
        translated = any(_TRANSLATION.search(s) and not _TRANSCRIPTION.search(s) for s in said)
        text = words(body.get("value") or body.get("chars"))
        # A second body in one language is a second rendering.
        if text and "tagging" not in said and (language, translated) not in seen:
            seen.add((language, translated))
            yield _Passage(language, text, canvas, part, translated)
