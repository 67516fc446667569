"""Work that is killed halfway, and the checks on what it leaves behind."""

import itertools
import sqlite3
from contextlib import closing
from dataclasses import replace

from chartadate.access.roles import OPERATOR
from chartadate.formats.images import open_image
from chartadate.practice.charters import generate_charters
from chartadate.store.charters import list_charters, pages_of, texts_of
from chartadate.store.collection import Collection
from chartadate.store.dating.models import current_model
from chartadate.store.desk import tasks
from chartadate.store.desk.tasks import Work
from chartadate.store.files import image_path
from chartadate.workflows.dating.cases import date_document
from chartadate.workflows.dating.training import train_collection
from chartadate.workflows.desk.drafts import Edit, save_draft
from chartadate.workflows.importing.imports import import_records
from tests.support.people import make_account

TEXTS = list(generate_charters(40, seed=5, images=False))
(PHOTOGRAPHED,) = generate_charters(1, seed=6)


def prepare(folder):
    with closing(Collection(folder)) as collection:
        import_records(collection, OPERATOR, TEXTS)
        train_collection(collection, OPERATOR)


def migrating(folder, name):
    for number in itertools.count():
        Collection(folder / f"{name}-{number}").close()
        yield number


def importing(folder, name):
    collection = Collection(folder)
    for number in itertools.count():
        reference = f"{name}-{number}"
        # Bytes after a JPEG's end change its hash but not its picture.
        image = PHOTOGRAPHED.images[0] + reference.encode()
        record = replace(PHOTOGRAPHED, reference=reference, text=reference, images=(image,))
        if import_records(collection, OPERATOR, [record]).added:
            yield reference


def saving(folder, name):
    collection = Collection(folder)
    actor = make_account(collection, name)
    with collection.writing() as db:
        task = tasks.open_task(db, actor.account_id, 1, Work.TRANSCRIBE)
    for number in itertools.count(1):
        edit = Edit(f"{number} {'verba ' * 400}", number - 1, "tab", number)
        save_draft(collection, actor, task.token, edit)
        yield task, number


def training(folder, name):
    collection = Collection(folder)
    while True:
        yield train_collection(collection, OPERATOR).id


def acknowledge_each(work, folder, name, pipe):
    for acknowledged in work(folder, name):
        pipe.send(acknowledged)


def check_opens(folder):
    Collection(folder).close()
    with closing(sqlite3.connect(folder / "collection.sqlite")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []


def check_whole(folder, work, acknowledged):
    """The collection opens, holds every acknowledged write and serves a whole model."""
    check_opens(folder)
    with closing(Collection(folder)) as collection, collection.reading() as db:
        run = current_model(db)
        (estimated,) = db.execute("SELECT count(*) FROM current_estimates").fetchone()
        assert estimated >= len(TEXTS)
        assert date_document(collection, OPERATOR, TEXTS[0].text).estimate.posterior
        if work is training and acknowledged:
            assert run.id >= acknowledged[-1]
        if work is saving and acknowledged:
            task, number = acknowledged[-1]
            assert int(tasks.draft_of(db, task).text.split()[0]) >= number
        if work is importing:
            texts, pages = texts_of(db), pages_of(db)
            imported = list_charters(db)[len(TEXTS) :]
            assert set(acknowledged) <= {charter.reference for charter in imported}
            for charter in imported:
                assert texts[charter.id] == charter.reference
                (page,) = pages[charter.id]
                assert open_image(image_path(collection, page.image_hash), 64).width == 64
