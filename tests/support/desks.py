"""Small photographed collections, and the steps of work at the desk."""

import io
import zlib

import numpy as np
from PIL import Image, ImageDraw

from chartadate.access.roles import OPERATOR
from chartadate.formats.records import CharterRecord
from chartadate.store.charters import find_charter, texts_of
from chartadate.store.desk import tasks
from chartadate.store.desk.tasks import Work
from chartadate.workflows.desk import reviewing, transcribing
from chartadate.workflows.desk.drafts import Edit
from chartadate.workflows.desk.settings import TRANSCRIPTIONS_NEEDED
from chartadate.workflows.importing.imports import import_records


def scribble(name, size=(480, 400)):
    """A PNG of lines of strokes, different for each name."""
    random = np.random.default_rng(zlib.crc32(name.encode()))
    image = Image.new("L", size, 225)
    pen = ImageDraw.Draw(image)
    for y in range(30, size[1] - 30, 30):
        for x in range(20, size[0] - 20, 9):
            pen.line((x, y, x + random.integers(-3, 4), y + random.integers(6, 16)), 40, 2)
    content = io.BytesIO()
    image.save(content, "PNG")
    return content.getvalue()


def photographed(reference, date="", **fields):
    return CharterRecord(reference, date, **{"images": (scribble(reference),), **fields})


def stock(collection, *records, needed=1):
    """Import the records, of which a string is an undated charter with only an image."""
    records = [photographed(each) if isinstance(each, str) else each for each in records]
    import_records(collection, OPERATOR, records)
    with collection.writing() as db:
        TRANSCRIPTIONS_NEEDED.write(db, needed)


def id_of(collection, reference):
    with collection.reading() as db:
        return find_charter(db, reference).id


def text_of(collection, reference):
    key = id_of(collection, reference)
    with collection.reading() as db:
        return texts_of(db, [key])[key]


def task_at(collection, actor, reference, work=Work.TRANSCRIBE):
    key = id_of(collection, reference)
    with collection.writing() as db:
        return tasks.open_task(db, actor.account_id, key, work)


def draft_of(collection, task):
    with collection.reading() as db:
        return tasks.draft_of(db, task)


def edit_of(collection, task, text, basis=""):
    draft = draft_of(collection, task)
    return Edit(text, draft.revision, "tab", draft.sequence + 1, basis)


def transcribe(collection, actor, reference, text):
    task = task_at(collection, actor, reference)
    transcribing.submit(collection, actor, task.token, edit_of(collection, task, text))
    return task


def open_review(collection, actor, reference):
    task = task_at(collection, actor, reference, Work.REVIEW)
    return reviewing.lay_out_review(collection, actor, task.token)


def approve(collection, actor, reference, text=None, note=""):
    review = open_review(collection, actor, reference)
    edit = edit_of(collection, review.task, text or review.proposal.text, review.basis)
    reviewing.approve(collection, actor, review.task.token, edit, note)


def give_back(collection, actor, reference, index=0, note="Please look at line 2."):
    review = open_review(collection, actor, reference)
    version = review.submissions[index].id
    reviewing.return_submission(collection, actor, review.task.token, version, review.basis, note)
