"""The JSON of either version, in whatever shape a library has given it."""

import html
import re
from typing import Any

Json = dict[str, Any]
Version = tuple[str, str]  # a language's code, or "" for none, and the words in that language


def starts_as_json_object(content: bytes) -> bool:
    # The first bytes are those of the byte-order marks, and UTF-16 adds the zeros.
    return bool(re.match(rb'[\xef\xbb\xbf\xff\xfe\0\s]*\{[\0\s]*["}]', content[:1000]))


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def objects(parent: Json, *names: str) -> list[Json]:
    return [
        item
        for name in names
        if name in parent
        for item in listed(parent[name])
        if isinstance(item, dict)
    ]


def id_of(item: Any) -> str:
    """A link may be an object or only its address."""
    value = item.get("id") or item.get("@id") if isinstance(item, dict) else item
    return _sound(value) if isinstance(value, str) else ""


def type_of(item: Json) -> str:
    kind = item.get("type") or item.get("@type") or ""
    first = kind[0] if isinstance(kind, list) else kind
    return str(first).rpartition(":")[2].rpartition("#")[2].strip().title()


def whole_number(value: Any) -> int:
    digits = re.match(r"\d{1,12}", str(value))
    return int(digits[0]) if digits else 0


def language_code(tag: Any) -> str:
    code = tag.partition("-")[0].lower() if isinstance(tag, str) else ""
    return "" if code in ("none", "@none", "und") else code


def versions(value: Any) -> list[Version]:
    """Each part of a label or value, as plain text."""
    found: list[Version] = []
    for part in listed(value):
        if not isinstance(part, dict):
            part = {"": part}
        elif "@value" in part:
            part = {language_code(part.get("@language")): part["@value"]}
        found += [
            (language_code(tag), text)
            for tag, texts in part.items()
            for given in listed(texts)
            if isinstance(given, str | int | float) and (text := _plain(str(given)))
        ]
    return found


def words(value: Any) -> str:
    if isinstance(value, str):
        return _plain(value)
    return in_one_language(versions(value)) if value is not None else ""


def in_one_language(found: list[Version]) -> str:
    """In English, if there is a choice."""
    languages = [language for language, _ in found]
    shown = "en" if "en" in languages else next(iter(languages), "")
    return "; ".join(text for language, text in found if language == shown)


def _plain(text: str) -> str:
    if "<" in text and re.search(r"</\w+>|<br\s*/?>", text):
        text = html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"<br\s*/?>|</p>", "\n", text)))
    return _sound(text)


def _sound(text: str) -> str:
    """JSON may hold halves of letters, which SQLite would refuse."""
    return text.encode(errors="replace").decode().strip()
