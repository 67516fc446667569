"""Which divisions of an edition hold the scribe's text, and what stands beside it."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from textwrap import shorten

from chartadate.formats.records import FormatError
from chartadate.formats.xml.division_names import (
    UNNAMED,
    Aside,
    aside_of,
    is_living,
    is_part,
    language_of,
    name_of,
    rendering_rank,
)
from chartadate.formats.xml.markup import (
    DIVISIONS,
    EDITORS_OWN,
    Element,
    local_name,
    running_text,
    stated,
    words,
)

SAMPLE_LENGTH = 100
LISTED_KINDS = 200
# Besides divisions, these may be named as something that is not the text.
_LABELLED = ("{*}p", "{*}ab", "{*}seg", "{*}note", "{*}list", "{*}table", "{*}div", "{*}zone")


@dataclass
class DivisionKind:
    """The divisions of one name, in all that an import has read."""

    name: str
    sample: str
    taken: int = 0
    left: int = 0
    in_doubt: bool = False

    @property
    def fate(self) -> str:
        counts = {"taken": self.taken, "in doubt" if self.in_doubt else "left": self.left}
        return ", ".join(f"{count:,} {fate}" for fate, count in counts.items() if count)


@dataclass(frozen=True)
class ScribesText:
    text: str
    language: str
    details: dict[str, str]


@dataclass
class Divisions:
    chosen: Mapping[str, bool] = field(default_factory=dict)  # by kind, whether to take it
    kinds: dict[str, DivisionKind] = field(default_factory=dict)

    def text_of(self, charter: Element, language: str) -> ScribesText:
        """`language` is the header's. Raises a FormatError where only the archivist can tell."""
        choice = _Choice(self, language)
        choice.choose_in(charter, marked=False)
        choice.leave_asides(charter)
        details = {str(aside): "\n".join(texts) for aside, texts in choice.asides.items()}
        text = _text(charter, choice.left)
        return ScribesText(text, (text and choice.language(charter)) or language, details)

    def count(self, name: str, element: Element, *, taken: bool, in_doubt: bool = False) -> None:
        if name not in self.kinds and len(self.kinds) >= LISTED_KINDS:
            return
        kind = self.kinds.setdefault(name, DivisionKind(name, ""))
        kind.sample = kind.sample or _opening(element)
        kind.taken += taken
        kind.left += not taken
        kind.in_doubt |= in_doubt


@dataclass(frozen=True, eq=False)
class _Candidate:
    """A division, or all the paragraphs that stand outside its parent's divisions."""

    elements: list[Element]
    name: str = ""
    language: str = ""
    rank: int | None = None  # of the surest transcription that it is or holds
    loose: bool = False


@dataclass
class _Choice:
    """What is left out of one charter."""

    divisions: Divisions
    header_language: str
    left: set[Element] = field(default_factory=set)
    taken: set[Element] = field(default_factory=set)
    asides: dict[Aside, list[str]] = field(default_factory=lambda: defaultdict(list))

    def choose_in(self, parent: Element, *, marked: bool) -> None:
        """`marked` if the parent is known to be the text."""
        for child in parent:
            if local_name(child) == "body":
                self.choose_in(child, marked=marked)
                return
        candidates = _candidates(parent)
        kinds, chosen = _kind_names(candidates), self.divisions.chosen
        open_ = [c for c in candidates if chosen.get(kinds[c], True) and aside_of(c.name) is None]
        wanted = [c for c in candidates if chosen.get(kinds[c])]
        evident = _evident(open_, marked=marked)
        if evident is None and self.header_language:
            own = [c for c in open_ if c.language == self.header_language]
            evident = _evident(own, marked=marked) or None
        if evident is None and not wanted:
            for candidate in open_:
                self.divisions.count(
                    kinds[candidate], candidate.elements[0], taken=False, in_doubt=True
                )
            raise _doubt({kinds[c]: c.elements[0] for c in reversed(open_)})
        accepted = {*wanted, *(evident or ())}
        languages = {candidate.language for candidate in evident or ()}
        for candidate in candidates:
            taken, aside = candidate in accepted, aside_of(candidate.name)
            if not (candidate.loose and taken and parent in self.taken):
                self.divisions.count(kinds[candidate], candidate.elements[0], taken=taken)
            if not taken:
                self.left.update(candidate.elements)
                translates = aside is None and _translates(candidate, languages)
                self._keep(Aside.TRANSLATION if translates else aside, candidate.elements[0])
            elif not candidate.loose:
                [division] = candidate.elements
                self.taken.add(division)
                is_text = rendering_rank(candidate.name) is not None or kinds[candidate] in chosen
                self.choose_in(division, marked=marked or is_text)

    def leave_asides(self, charter: Element) -> None:
        """Paragraphs and notes that are named as something else, wherever they stand."""
        for element in charter.iter(*_LABELLED):
            if element in self.taken or element is charter or not element.attrib:
                continue
            name, tag = name_of(element), local_name(element)
            aside = aside_of(name)
            if (aside is None and tag not in ("p", "ab")) or not name:
                continue
            around = list(element.iterancestors())
            if element in self.left or any(aside_of(name_of(a)) for a in around if a in self.left):
                continue
            if not any(a in self.left or local_name(a) in EDITORS_OWN for a in [element, *around]):
                taken = self.divisions.chosen.get(name, aside is None)
                self.divisions.count(name, element, taken=taken)
                if taken:
                    continue
            self.left.add(element)
            self._keep(aside, element)

    def language(self, charter: Element) -> str:
        """That which is marked on most of the text. A document's own is the editor's."""
        lengths: Counter[str] = Counter()

        def measure(element: Element, language: str) -> None:
            language = language_of(element) or language
            if local_name(element) not in ("text", "body", *DIVISIONS):
                lengths[language] += sum(map(len, element.itertext()))
                return
            lengths[language] += len((element.text or "").strip())
            for child in element:
                if child not in self.left and local_name(child) not in EDITORS_OWN:
                    measure(child, language)

        above = (a for a in charter.iterancestors("{*}div", "{*}body", "{*}text", "{*}group"))
        measure(charter, next(filter(None, map(language_of, above)), ""))
        return lengths.most_common(1)[0][0]

    def _keep(self, aside: Aside | None, element: Element) -> None:
        if aside:
            inner = {e for e in element.iter(*_LABELLED) if aside_of(name_of(e)) is Aside.OTHER}
            if text := _text(element, inner):
                self.asides[aside].append(text)


def _candidates(parent: Element) -> list[_Candidate]:
    found, loose = [], []
    for child in parent:
        tag = local_name(child)
        if tag in DIVISIONS:
            names = [name_of(inner) for inner in [child, *_divisions_within(child)]]
            ranks = [rank for name in names if (rank := rendering_rank(name)) is not None]
            if ranks or _has_words(child):
                rank = min(ranks, default=None)
                found.append(_Candidate([child], names[0], language_of(child), rank))
        elif tag not in EDITORS_OWN and aside_of(name_of(child)) is None and _has_words(child):
            loose.append(child)
    return [_Candidate(loose, loose=True), *found] if loose else found


def _divisions_within(division: Element) -> list[Element]:
    if aside_of(name_of(division)) is not None:
        return []
    children = [child for child in division if local_name(child) in DIVISIONS]
    return children + [inner for child in children for inner in _divisions_within(child)]


def _text(element: Element, without: set[Element]) -> str:
    text = running_text(element, without)
    return text if any(map(stated, text.split("\n"))) else ""


def _has_words(element: Element) -> bool:
    return any(stated(text.strip()) for text in element.itertext())


def _kind_names(candidates: list[_Candidate]) -> dict[_Candidate, str]:
    """With the language, where the name alone would not tell divisions apart."""
    languages = defaultdict(set)
    for candidate in candidates:
        languages[candidate.name].add(candidate.language)
    return {
        c: (c.name or UNNAMED)
        + f"-{c.language[:20].lower()}" * bool(c.language and len(languages[c.name]) > 1)
        for c in candidates
    }


def _evident(candidates: list[_Candidate], *, marked: bool) -> list[_Candidate] | None:
    """Those that are the text, or None if that is in doubt."""
    loose = [c for c in candidates if c.loose]
    if ranked := [c for c in candidates if c.rank is not None]:
        filled = [c for c in ranked if _has_words(c.elements[0])]
        surest = min((c.rank for c in filled if c.rank is not None), default=None)
        return loose * marked + _originals([c for c in filled if c.rank == surest])
    plain = [c for c in candidates if not c.name or is_part(c.name)]
    if marked:
        return _originals(plain if any(not c.name for c in plain) else candidates)
    originals = _originals(candidates)
    names = {"" if is_part(c.name) else c.name for c in originals}
    languages = {c.language for c in originals if not c.loose}
    unlike = len(names) > 1 or (len(languages) > 1 and any(map(is_living, languages)))
    return None if unlike else originals


def _originals(candidates: list[_Candidate]) -> list[_Candidate]:
    """Without translations, and without second renderings of the first."""
    old = {c.language for c in candidates if not is_living(c.language)}
    kept = [c for c in candidates if not _translates(c, old)]
    divisions = [c for c in kept if not c.loose]
    if len(divisions) < 2:
        return kept
    from chartadate.text.plain import plain_text  # few editions need these two
    from chartadate.text.sameness import same_text

    opening, *others = (plain_text(running_text(c.elements[0])) for c in divisions)
    pairs = zip(divisions[1:], others, strict=True)
    repeats = {c for c, text in pairs if not is_part(c.name) and same_text(opening, text)}
    return [c for c in kept if c not in repeats]


def _translates(candidate: _Candidate, original_languages: set[str]) -> bool:
    return is_living(candidate.language) and bool(original_languages - {"", candidate.language})


def _opening(element: Element, length: int = SAMPLE_LENGTH) -> str:
    return shorten(words(element)[: 2 * SAMPLE_LENGTH], length, placeholder="…")


def _doubt(kinds: Mapping[str, Element]) -> FormatError:
    listed = [f"'{name}' ({_opening(e, 40)})" for name, e in reversed(list(kinds.items()))]
    return FormatError(
        f"It does not say which division is the scribe's text: {' or '.join(listed[:5])}. "
        "Choose under Parts of the text, or with --take KIND."
    )
