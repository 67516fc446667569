"""Taking a charter out of the collection, and putting it back. Nothing of it is deleted."""

from collections.abc import Sequence

from chartadate.access.roles import Actor, Role
from chartadate.errors import ChartadateError
from chartadate.store.archive import withdrawals
from chartadate.store.archive.withdrawals import Withdrawal
from chartadate.store.charters import find_charter
from chartadate.store.collection import Collection
from chartadate.workflows.archive.decisions import check_note
from chartadate.workflows.hands.attribution import known_hands, pass_on_names
from chartadate.workflows.permissions import reading_as, writing_as


def withdraw(
    collection: Collection, actor: Actor, references: Sequence[str], note: str = ""
) -> None:
    """All of these charters, or none."""
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        check_note(note)
        hands, gone = known_hands(db), set()
        for reference in dict.fromkeys(references):
            if (charter := find_charter(db, reference)) is None:
                raise ChartadateError(
                    f"There is no charter '{reference[:100]}', or it is already withdrawn."
                )
            withdrawals.set_withdrawn(db, charter.id, True, note.strip(), actor.account_id)
            gone.add(charter.id)
        pass_on_names(db, actor, hands, {one for one in hands.names if one.charter_id in gone})


def restore(
    collection: Collection, actor: Actor, references: Sequence[str], note: str = ""
) -> None:
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        check_note(note)
        ids = {each.reference: each.charter_id for each in withdrawals.list_withdrawn(db)}
        for reference in dict.fromkeys(references):
            if reference not in ids:
                raise ChartadateError(f"No withdrawn charter has the id '{reference[:100]}'.")
            withdrawals.set_withdrawn(db, ids[reference], False, note.strip(), actor.account_id)


def withdrawn_charters(collection: Collection, actor: Actor) -> list[Withdrawal]:
    with reading_as(collection, actor, Role.ARCHIVIST) as db:
        return withdrawals.list_withdrawn(db)
