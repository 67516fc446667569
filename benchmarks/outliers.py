"""How many wrong dates come to the top of the outlier queue.

    python -m benchmarks.outliers ../shared/data/norway/charters.csv --known DN01400355

For each seed, 2% of the dates are moved by 50 or 100 years, either way. The catalogue is then
imported and trained on, mistakes and all, and the queue is read as `export outliers` gives it.
"By probability alone" ranks by nothing but the date's held-out probability.
The ranking was chosen on rows 4,001 onwards with seeds from 101; the defaults use neither.
"""

import argparse
import csv
import random
import tempfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from chartadate.access.roles import OPERATOR
from chartadate.formats.records import CharterRecord
from chartadate.store.collection import Collection
from chartadate.workflows.archive.outliers import outlier_table
from chartadate.workflows.dating.training import train_collection
from chartadate.workflows.importing.imports import import_records

MOVED_SHARE = 0.02
TOP_SHARE = 0.04
SHIFTS = (-100, -50, 50, 100)


def read_records(catalogue: Path, count: int) -> list[CharterRecord]:
    """The first rows of a catalogue whose dates are single years."""
    with catalogue.open(encoding="utf-8", newline="") as file:
        return [
            CharterRecord(
                row["id"], row["date"], row["text"], metadata={"as": row.get("reference", "")}
            )
            for row in islice(csv.DictReader(file), count)
        ]


def queue_of(records: Sequence[CharterRecord]) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder, closing(Collection(Path(folder))) as collection:
        import_records(collection, OPERATOR, records)
        train_collection(collection, OPERATOR)
        table = outlier_table(collection)
        return [dict(zip(table.columns, row, strict=True)) for row in table.rows]


def planted(records: Sequence[CharterRecord], seed: int) -> tuple[int, int, int]:
    """How many dates were moved, and how many of them the queue, and probability alone, find."""
    rng = random.Random(seed)
    chosen = rng.sample(list(records), round(MOVED_SHARE * len(records)))
    moved = {each.reference: str(int(each.date) + rng.choice(SHIFTS)) for each in chosen}
    queue = queue_of([replace(each, date=moved.get(each.reference, each.date)) for each in records])
    by_model = sorted(queue, key=lambda row: -row["surprise"])
    top = round(TOP_SHARE * len(records))
    found, alone = (sum(row["id"] in moved for row in rows[:top]) for rows in (queue, by_model))
    return len(moved), found, alone


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("catalogue", type=Path)
    parser.add_argument("--charters", type=int, default=4000)
    parser.add_argument("--seeds", type=int, nargs="*", default=[1, 2, 3])
    parser.add_argument("--known", help="the id or reference of a date known to be wrong")
    options = parser.parse_args()
    records = read_records(options.catalogue, options.charters)
    for seed in options.seeds:
        moved, found, alone = planted(records, seed)
        print(
            f"seed {seed}: {found} of {moved} moved ({found / moved:.1%}) are in the top "
            f"{TOP_SHARE:.0%} of {len(records):,}; by probability alone, {alone}",
            flush=True,
        )
    if options.known:
        ids = {r.reference for r in records if options.known in (r.reference, r.metadata["as"])}
        ranks = [row["rank"] for row in queue_of(records) if row["id"] in ids]
        print(f"untouched: {options.known} has rank {ranks[0] if ranks else 'none'}")


if __name__ == "__main__":
    main()
