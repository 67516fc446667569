"""Earlier imports: what each changed, and taking one back."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from chartadate.access.roles import Actor, Role
from chartadate.errors import ChartadateError
from chartadate.formats.tables.table import Table
from chartadate.store.collection import Collection
from chartadate.store.importing import log
from chartadate.store.importing.log import LoggedImport
from chartadate.workflows.permissions import reading_as, writing_as


def past_imports(collection: Collection, actor: Actor) -> list[LoggedImport]:
    with reading_as(collection, actor, Role.ARCHIVIST) as db:
        return log.list_imports(db)


def change_table(collection: Collection, actor: Actor, number: int) -> Table:
    """A row for each charter that an import added, and for each value that it changed."""
    with reading_as(collection, actor, Role.ARCHIVIST) as db:
        _numbered(log.list_imports(db), number)
        rows = [
            [reference, *change]
            for reference, before, after in log.changes(db, number)
            for change in changed_cells(before, after)
        ]
    return Table(["id", "field", "before", "after"], rows)


def changed_cells(
    before: Mapping[str, Any], after: Mapping[str, Any]
) -> Iterator[tuple[str, str, str]]:
    """Each field's name, and its old and new value in words."""
    if before.get("taken_back"):
        yield "charter", "", "added"
        return
    for name, new in after.items():
        old = before.get(name)
        if name == "details":
            cells = ((key, (old or {}).get(key, ""), new.get(key, "")) for key in old | new)
            yield from (cell for cell in cells if cell[1] != cell[2])
        elif name == "decisions":
            yield from (("decision", "", decision) for decision in new)
        elif name != "photographs" or new:
            yield name, _in_words(name, old), _in_words(name, new)


def _in_words(name: str, value: Any) -> str:
    if name == "pages":
        return " | ".join(page[1] for page in value)
    if name == "photographs" and value:
        return " | ".join(image[0] for image in json.loads(value[0]))
    return "" if value is None else str(value)


def undo_import(collection: Collection, actor: Actor, number: int | None = None) -> LoggedImport:
    """Take back this import, or else the last that stands. People's work stays."""
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        imports = log.list_imports(db)
        if number is None:
            standing = [each.number for each in imports if not each.undone_at]
            if not standing:
                raise ChartadateError("There is no import to undo.")
            number = standing[0]
        if (chosen := _numbered(imports, number)).undone_at:
            raise ChartadateError(f"Import {number} has already been undone.")
        if later := log.built_on(db, number):
            raise ChartadateError(
                f"Some charters of import {number} have been changed again since. "
                f"First undo import {', then '.join(map(str, later))}."
            )
        log.undo(db, number, actor.account_id)
    return chosen


def _numbered(imports: list[LoggedImport], number: int) -> LoggedImport:
    for each in imports:
        if each.number == number:
            return each
    raise ChartadateError(f"There is no import {number}.")
