"""A transcription day on loopback: volunteers at work while the model is retrained.

    python -m benchmarks.load --folder /tmp/load
    python -m benchmarks.load --folder /tmp/load --volunteers 100 200 300 400

The real server is started on a copy of the collection in the folder, which is made on first use.
Four in five volunteers type without a pause and finish a charter every two minutes or so; the rest
guess at a new charter every twenty seconds. An archivist looks through the results. Everyone
arrives within the first half-minute, with an empty browser cache, to images not yet cut into tiles.
Of Streamlit's own scripts, only those that its first page names are fetched.
The simulated people share the machine with the server. Exits non-zero if the first step fails.
"""

import argparse
import asyncio
import csv
import io
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import psutil
from PIL import Image

from benchmarks.load_people import AUTOSAVE, NEXT_CHARTER, Person, Tally
from chartadate.access.roles import OPERATOR, Role
from chartadate.errors import ChartadateError
from chartadate.formats.records import CharterRecord
from chartadate.practice.charters import generate_charters
from chartadate.store.collection import Collection
from chartadate.store.desk import tasks
from chartadate.workflows.archive.search import update_index
from chartadate.workflows.dating.models import load_model, required_model
from chartadate.workflows.dating.training import train_collection
from chartadate.workflows.desk.settings import TRANSCRIPTIONS_NEEDED
from chartadate.workflows.importing.imports import import_records
from chartadate.workflows.jobs import cancel_job, latest_job, start_job
from tests.support.people import cookies_of, make_account
from tests.support.running import Portal

TARGET_SECONDS = {AUTOSAVE: 0.1, NEXT_CHARTER: 1.0}
ARRIVAL_SECONDS = 30
SCAN_WIDTH = 3000
MOST_VOLUNTEERS = 1000


def photographed(count: int) -> Iterator[CharterRecord]:
    """Generated pages at the size of a camera's. Three in four wait for a transcription."""
    for index, record in enumerate(generate_charters(count, seed=1)):
        page, scan = Image.open(io.BytesIO(record.images[0])), io.BytesIO()
        page.resize((SCAN_WIDTH, SCAN_WIDTH * page.height // page.width)).save(scan, "JPEG")
        text = record.text if index % 4 == 0 else ""
        yield replace(record, reference=f"P{index}", text=text, images=(scan.getvalue(),))


def texts(count: int, catalogue: Path | None) -> Iterator[CharterRecord]:
    if catalogue is None:
        yield from generate_charters(count, seed=2, images=False)
        return
    with catalogue.open(encoding="utf-8", newline="") as file:
        for row in islice(csv.DictReader(file), count):
            yield CharterRecord(row["id"], date=row["date"], text=row["text"])


def prepare(options: argparse.Namespace) -> None:
    with closing(Collection(options.folder)) as collection:
        if not has_usable_model(collection):
            print("Making and training the collection, once.", flush=True)
            with collection.writing() as db:
                TRANSCRIPTIONS_NEEDED.write(db, 2)
            import_records(collection, OPERATOR, photographed(options.photographed))
            rest = options.charters - options.photographed
            import_records(collection, OPERATOR, texts(rest, options.catalogue))
            train_collection(collection, OPERATOR)
        # A portal does this by itself in the seconds after an import.
        update_index(collection)


def has_usable_model(collection: Collection) -> bool:
    try:
        return bool(load_model(collection, required_model(collection)))
    except ChartadateError:  # there is none, or it is from another release
        return False


def copy_or_link(source: str, target: str) -> None:
    (os.link if Path(source).parents[1].name == "images" else shutil.copy)(source, target)


async def keep_training(collection: Collection, tally: Tally, finished: list[int]) -> None:
    while True:
        job_id = await asyncio.to_thread(start_job, collection, OPERATOR, "train")
        while (job := latest_job(collection, "train")).state == "running":
            await asyncio.sleep(1)
        if job.state != "done":
            tally.failures.append(f"training: {job.error}")
            return
        finished.append(job_id)


async def run_day(portal: Portal, volunteers: int, seconds: int, tally: Tally) -> None:
    def person(name: str, role: Role) -> Person:
        actor = make_account(portal.collection, name, role)
        (cookie,) = map("=".join, cookies_of(portal.collection, actor).items())
        return Person(portal.address, actor.account_id, cookie, tally)

    trainings: list[int] = []
    doings = [
        person(f"Volunteer {index}", Role.VOLUNTEER).take_part(
            "guessing" if index % 5 == 4 else "transcribing", ARRIVAL_SECONDS * index / volunteers
        )
        for index in range(volunteers)
    ]
    doings.append(person("Archivist", Role.ARCHIVIST).take_part("overseeing", 0))
    doings.append(keep_training(portal.collection, tally, trainings))
    server, own_start = psutil.Process(portal.process.pid), time.process_time()
    server.cpu_percent()
    running = [asyncio.create_task(doing) for doing in doings]
    megabytes = []
    for _ in range(10):
        await asyncio.sleep(seconds / 10)
        megabytes.append(server.memory_info().rss // 10**6)
    print(f"Server memory at each tenth of the run, MB: {', '.join(map(str, megabytes))}")
    print(
        f"Share of one core: server {server.cpu_percent():.0f}%, "
        f"simulated people {(time.process_time() - own_start) / seconds:.0%}. "
        f"Trainings finished: {len(trainings)}; one was running throughout."
    )
    for task in running:
        task.cancel()
    await asyncio.gather(*running, return_exceptions=True)
    await asyncio.to_thread(cancel_job, portal.collection, OPERATOR, "train")


def lost_saves(collection: Collection, tally: Tally) -> int:
    with collection.reading() as db:
        return sum(
            tasks.draft_of(db, tasks.find_task(db, *key)).text not in acceptable
            for key, acceptable in tally.saves.items()
        )


def measure(folder: Path, volunteers: int, seconds: int) -> bool:
    print(f"\n## {volunteers} volunteers for {seconds} s on {os.cpu_count()} cores\n", flush=True)
    tally = Tally()
    with tempfile.TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as scratch:
        copy = shutil.copytree(folder, Path(scratch) / "collection", copy_function=copy_or_link)
        with Portal(copy) as portal:
            asyncio.run(run_day(portal, volunteers, seconds, tally))
            portal.kill()
            lost, log = lost_saves(portal.collection, tally), portal.log()

    print("\n| Request | Count | Median, ms | 95th percentile | Longest |\n|---|--:|--:|--:|--:|")
    for what, times in sorted(tally.seconds.items()):
        figures = " | ".join(f"{ms:,.0f}" for ms in 1000 * np.percentile(times, [50, 95, 100]))
        print(f"| {what} | {len(times):,} | {figures} |")
    faults = {
        "Failed requests": len(tally.failures),
        "Tracebacks in the log": log.count("Traceback"),
        '"database is locked"': log.count("database is locked"),
        f"Of {len(tally.saves)} drafts, lost after the server was killed": lost,
    }
    print("", *(f"{name}: {count}" for name, count in faults.items()), sep="\n")
    print(*sorted(set(tally.failures))[:10], log[-3000:] * ("Traceback" in log), sep="\n")
    holds = not any(faults.values()) and all(
        tally.seconds[what] and np.percentile(tally.seconds[what], 95) <= target
        for what, target in TARGET_SECONDS.items()
    )
    print(f"The targets {'hold' if holds else 'do not hold'} at {volunteers} volunteers.")
    return holds


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--folder", type=Path, required=True)
    parser.add_argument(
        "--volunteers", type=int, nargs="+", default=[100], help="steps, up to the first that fails"
    )
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--charters", type=int, default=12_000)
    parser.add_argument("--photographed", type=int, default=1000)
    parser.add_argument("--catalogue", type=Path, help="a CSV of real texts: id, date, text")
    options = parser.parse_args()
    if max(options.volunteers) > MOST_VOLUNTEERS:
        parser.error(f"at most {MOST_VOLUNTEERS} volunteers")
    prepare(options)
    for step, volunteers in enumerate(options.volunteers):
        if not measure(options.folder.resolve(), volunteers, options.seconds):
            sys.exit(step == 0)


if __name__ == "__main__":
    main()
