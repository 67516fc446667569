"""In any order of work nothing entered is lost, and undoing all of it gives the first state."""

import random
import sqlite3
from contextlib import closing

import pytest

from chartadate.access.roles import OPERATOR
from chartadate.dates.ranges import YearRange
from chartadate.errors import ChartadateError
from chartadate.store.charters import list_charters
from chartadate.workflows.archive import decisions, withdrawing
from chartadate.workflows.exporting.exports import export
from chartadate.workflows.importing.history import past_imports, undo_import
from tests.support import desks
from tests.support.catalogues import csv_text, held, page_bytes, take, write_files
from tests.support.people import make_account

STEPS = 60
# Catalogues say nothing that people say, so that each value shows where it came from.
CELLS = {
    "date": ["", "1200", "1210", "c. 1250"],
    "text": ["", "Sciant presentes et futuri", "Sciant presentes et futuri quod", "Ollum monnum"],
    "image": ["", "0.jpg", "1.jpg", "1.jpg|2.jpg"],
    "place": ["", "Oslo", "Bergen"],
    "tradition": ["", "copy"],
    "shelf": ["", "x", "y"],
}


class Archivist:
    """Does things at random, and remembers what people have entered."""

    def __init__(self, collection, files, seed):
        self.collection, self.files, self.chance = collection, files, random.Random(seed)
        self.who = collection, OPERATOR
        self.volunteer = make_account(collection, "Ann")
        self.exports, self.withdrawn, self.restored = [], set(), set()
        self.decided = {}  # by the decision's id: its charter, field and value
        self.typed = {}

    def state(self):
        bounds = {c.reference: c.bound for c in self.collection.read(list_charters)}
        log = [d.id for d in decisions.decision_log(*self.who) if d.in_force]
        found = held(self.collection)
        return {name: found[name] | {"bound": bounds[name]} for name in found}, log

    def some_charter(self):
        return self.chance.choice(self.collection.read(list_charters) or [None])

    def take(self, path, **options):
        """Import, and half of the time show first that undoing gives the state before."""
        if self.chance.random() < 0.5:
            before, report = self.state(), take(self.collection, path, **options)
            undo_import(*self.who)
            assert self.state() == before
            assert take(self.collection, path, **options).summary == report.summary
        else:
            take(self.collection, path, **options)

    def import_catalogue(self):
        chance = self.chance
        columns = chance.sample(list(CELLS), chance.randint(1, len(CELLS)))
        rows = [
            [name, *(chance.choice(CELLS[column]) for column in columns)]
            for name in chance.sample("12345", chance.randint(1, 4))
        ]
        write_files(self.files, {"c.csv": csv_text([["id", *columns], *rows])})
        options = chance.choice([{}, {}, {"replace": True}, {"prefix": "box/"}])
        self.take(self.files / "c.csv", **options)

    def decide(self):
        if not (charter := self.some_charter()):
            return
        year = str(self.chance.randint(1400, 1403))
        function, arguments, field, value = self.chance.choice(
            [
                (decisions.correct_date, [year], "date", year),
                (decisions.correct_date, ["undated"], "date", ""),
                (decisions.confirm_date, [], "confirmed", charter.date),
                (decisions.mark_tradition, ["forgery"], "tradition", "forgery"),
                (decisions.set_bound, [f"after {year}"], "bound", YearRange(int(year), None)),
                (decisions.accept_estimate, [YearRange(1402, 1450)], None, None),
            ]
        )
        if field == "confirmed":
            corrected = any(d[:2] == (charter.reference, "date") for d in self.decided.values())
            field = None if corrected else field
        try:
            key = function(*self.who, charter, *arguments, "My grounds")
        except ChartadateError:  # such as confirming no date
            return
        self.decided[key] = charter.reference, field, value

    def undo_decision(self):
        if log := [d for d in decisions.decision_log(*self.who) if not d.undone_at]:
            decisions.undo(*self.who, key := self.chance.choice(log).id)
            del self.decided[key]

    def transcribe(self):
        if (charter := self.some_charter()) and charter.page_count:
            text = f"Typed {self.chance.random()}"
            desks.transcribe(self.collection, self.volunteer, charter.reference, text)
            self.typed.setdefault(charter.id, []).append(text)

    def export(self):
        if self.some_charter():
            ending = self.chance.choice(["csv", "json", "xml", "txt", "zip"])
            export(*self.who, "charters", path := self.files / f"{len(self.exports)}.{ending}")
            self.exports.append(path)
            report = take(self.collection, path)
            assert (report.added, report.updated, report.left_out) == (0, 0, 0)

    def import_export(self):
        if self.exports:
            self.take(self.chance.choice(self.exports), replace=self.chance.random() < 0.5)

    def undo_import(self):
        if standing := [each.number for each in past_imports(*self.who)[:-1] if not each.undone_at]:
            before = self.state()
            try:
                undo_import(*self.who, self.chance.choice(standing))
            except ChartadateError:
                assert self.state() == before

    def withdraw(self):
        if charter := self.some_charter():
            withdrawing.withdraw(*self.who, [charter.reference])
            self.withdrawn.add(charter.reference)

    def restore(self):
        if self.withdrawn:
            name = self.chance.choice(sorted(self.withdrawn))
            withdrawing.restore(*self.who, [name])
            self.withdrawn.remove(name)

    def check(self):
        now, _ = self.state()
        assert not self.withdrawn & now.keys()
        out = {each.reference for each in withdrawing.withdrawn_charters(*self.who)}
        latest = {
            (name, field.replace("confirmed", "date")): value
            for name, field, value in self.decided.values()
            if field
        }
        for (name, field), value in latest.items():
            assert now[name][field] == value if name in now else name in out

        def column(sql):
            return [value for (value,) in db.execute(sql)]

        with closing(sqlite3.connect(self.collection.database)) as db:
            sql = "SELECT id FROM decisions WHERE id NOT IN (SELECT decision_id FROM undoings)"
            assert set(column(sql)) == self.decided.keys()
            for key, texts in self.typed.items():
                assert column(f"SELECT text FROM versions WHERE charter_id = {key}") == texts
                assert column(f"SELECT reference FROM charters WHERE id = {key}")[0] in {*now, *out}
            assert set(column("SELECT catalogue_date FROM charters")) <= set(CELLS["date"])
            assert set(column("SELECT catalogue_text FROM texts")) <= set(CELLS["text"])
            assert "forgery" not in column("SELECT catalogue_tradition FROM charters")

    def undo_everything(self, first):
        """Transcriptions cannot be undone, so a charter that has one keeps it."""
        for each in past_imports(*self.who)[:-1]:
            if not each.undone_at:
                undo_import(*self.who, each.number)
        self.check()
        out = [each.reference for each in withdrawing.withdrawn_charters(*self.who)]
        withdrawing.restore(*self.who, out)
        while self.decided:
            self.undo_decision()
        withdrawing.withdraw(
            *self.who, [name for name in held(self.collection) if name not in first]
        )


@pytest.mark.parametrize("seed", range(25))
def test_nothing_is_lost_and_undoing_everything_gives_the_first_state(collection, files, seed):
    write_files(files, {f"{number}.jpg": page_bytes(number) for number in range(3)})
    start = "id,date,text,image,shelf\n1,1200,Ollum monnum,0.jpg,x\n2,,,1.jpg,"
    take(collection, write_files(files, {"c.csv": start}) / "c.csv")
    archivist = Archivist(collection, files, seed)
    first, _ = archivist.state()
    steps = "import_catalogue decide export import_export".split() * 2
    steps += "undo_decision undo_import transcribe withdraw restore".split()
    for step in archivist.chance.choices(steps, k=STEPS):
        getattr(archivist, step)()
        archivist.check()

    archivist.undo_everything(first)
    last, log = archivist.state()
    for charter in collection.read(list_charters):
        if last[charter.reference]["text"] in archivist.typed.get(charter.id, []):
            first[charter.reference]["text"] = last[charter.reference]["text"]
    assert (last, log) == (first, [])
