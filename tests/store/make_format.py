"""Save a small generated collection in today's format: python -m tests.store.make_format NAME

Run it once for each released format, and never change the files of earlier ones.
"""

import shutil
import sys
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from chartadate.access.roles import OPERATOR, Role
from chartadate.dates.ranges import YearRange
from chartadate.hands.samples import Sample
from chartadate.practice.charters import generate_charters
from chartadate.store.charters import find_charter
from chartadate.store.collection import Collection
from chartadate.workflows.archive import decisions
from chartadate.workflows.dating.training import train_collection
from chartadate.workflows.desk.drafts import save_draft
from chartadate.workflows.desk.transcribing import make_guess
from chartadate.workflows.hands import attribution
from tests.support import desks
from tests.support.people import make_account

FORMATS = Path(__file__).with_name("formats")
TYPED = "Sciant p(re)sentes ⁊ futuri <&> þ \ue8b8"


def fill(collection):
    texts = generate_charters(15, seed=1, images=False)
    numbered = (replace(record, reference=f"G{n}") for n, record in enumerate(texts, start=1))
    desks.stock(collection, *numbered, "transcribed", "in draft")
    volunteer = make_account(collection, "Volunteer")
    archivist = make_account(collection, "Archivist", Role.ARCHIVIST)
    task = desks.task_at(collection, volunteer, "transcribed")
    make_guess(collection, volunteer, task.token, YearRange(1300, 1350))
    desks.transcribe(collection, volunteer, "transcribed", TYPED)
    desks.approve(collection, archivist, "transcribed")
    unfinished = desks.task_at(collection, volunteer, "in draft")
    save_draft(collection, volunteer, unfinished.token, desks.edit_of(collection, unfinished, "In"))
    with collection.reading() as db:
        corrected = find_charter(db, "G1")
    decisions.correct_date(collection, archivist, corrected, "1318x1321", "By its seal.")
    attribution.name_hand(collection, archivist, [Sample(task.charter_id)], "Generated hand")
    train_collection(collection, OPERATOR)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        with closing(Collection(Path(scratch))) as made:
            fill(made)
        for rebuilt in ("cache", "locks"):
            shutil.rmtree(made.folder / rebuilt)
        shutil.make_archive(str(FORMATS / sys.argv[1]), "zip", made.folder)
