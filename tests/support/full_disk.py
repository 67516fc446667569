"""Run on a small disk: fill it in the middle of each kind of work, then free it and check."""

import sqlite3
import sys
from contextlib import suppress
from itertools import islice
from pathlib import Path

import pytest

from chartadate.errors import ChartadateError
from tests.support import victim

disk = Path(sys.argv[1])
folder = disk / "collection"
victim.prepare(folder)
for work in (victim.importing, victim.saving, victim.training):
    rounds = work(folder, work.__name__)
    acknowledged = [next(rounds)]
    with suppress(OSError), (disk / "filler").open("wb", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))
    with pytest.raises((OSError, sqlite3.OperationalError, ChartadateError), match=r"full|space"):
        for done in islice(rounds, 2000):
            acknowledged.append(done)
    (disk / "filler").unlink()
    victim.check_whole(folder, work, acknowledged)
    next(work(folder, f"{work.__name__} again"))
    print(work.__name__)
