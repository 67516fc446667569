"""The desk's own steps, one at a time, in collections where every charter is photographed.

    python -m benchmarks.desk
    python -m benchmarks.desk --charters 1000

The rows are written straight into the database, with no image files and no model, so this times
the queues and the store. `benchmarks.load` times the whole server under many volunteers.
"""

import argparse
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from chartadate.dates.ranges import YearRange
from chartadate.practice.charters import generate_charters
from chartadate.store.collection import Collection
from chartadate.store.desk.tasks import Work
from chartadate.workflows.desk import (
    drafts,
    guesses,
    my_work,
    queue,
    rankings,
    reviewing,
    transcribing,
)
from chartadate.workflows.desk.drafts import Edit
from chartadate.workflows.desk.settings import TRANSCRIPTIONS_NEEDED
from tests.support.people import make_account

VOLUNTEERS = 20
ROUNDS = 15


def fill(collection: Collection, count: int) -> None:
    years = [None if key % 5 == 0 else 1150 + key * 7 % 400 for key in range(count)]
    with collection.writing() as db:
        TRANSCRIPTIONS_NEEDED.write(db, 3)
        db.executemany(
            "INSERT INTO charters (reference, catalogue_min, catalogue_max) VALUES (?, ?, ?)",
            [(str(key), year, year) for key, year in enumerate(years)],
        )
        db.execute("INSERT INTO pages SELECT id, 1, hex(id), '', 3000, 2000 FROM charters")


def measure(collection: Collection) -> dict[str, list[float]]:
    seconds = defaultdict(list)

    def timed(name: str, step: Callable[..., Any], *arguments: Any) -> Any:
        started = time.process_time()
        result = step(collection, *arguments)
        seconds[name].append(time.process_time() - started)
        return result

    words = " ".join(record.text for record in generate_charters(8, images=False)).split()
    people = [make_account(collection, f"Volunteer {number}") for number in range(VOLUNTEERS)]
    timed("rank the collection", rankings.rankings_of)
    for actor in people * ROUNDS:
        for work in (Work.GUESS, Work.TRANSCRIBE):
            task = timed(f"next charter to {work}", queue.next_task, actor, work)
            timed("lay out the desk", transcribing.lay_out, actor, task.token)
            timed("guess", transcribing.make_guess, actor, task.token, YearRange(1300, 1400))
            timed("weigh the guesses", guesses.crowd_guesses, [task.charter_id])
        text = " ".join(word for word in words if random.random() > 0.05)
        timed("autosave", drafts.save_draft, actor, task.token, Edit(text[:-1], 0, "tab", 1))
        timed("submit", transcribing.submit, actor, task.token, Edit(text, 1, "tab", 2))
    for actor in people:
        task = timed("next charter to review", queue.next_task, actor, Work.REVIEW)
        timed("lay out a review", reviewing.lay_out_review, actor, task.token)
        timed("my transcriptions", my_work.my_transcriptions, actor)
        timed("everyone's progress", my_work.everyones_progress, actor)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--charters", type=int, nargs="+", default=[1000, 12_000, 120_000])
    for count in parser.parse_args().charters:
        random.seed(0)
        with tempfile.TemporaryDirectory() as folder, closing(Collection(Path(folder))) as made:
            fill(made, count)
            print(f"\n{count:,} charters: processor time in ms, median and 95th percentile")
            for name, times in measure(made).items():
                median, high = np.percentile(times, [50, 95]) * 1000
                print(f"  {name:28}{median:8.1f}{high:8.1f}")


if __name__ == "__main__":
    main()
