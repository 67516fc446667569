"""The collection ranked for the queues, kept for a while so that the next charter comes at once."""

import threading
import time
from collections import Counter
from dataclasses import dataclass
from sqlite3 import Connection
from weakref import WeakKeyDictionary

from chartadate.crowd import queue
from chartadate.crowd.queue import Candidate
from chartadate.hands.samples import Box
from chartadate.store.charters import Page, pages_of
from chartadate.store.collection import Collection
from chartadate.store.desk import queue as store
from chartadate.workflows.desk.settings import TRANSCRIPTIONS_NEEDED
from chartadate.workflows.desk.specimens import strip_of_script

# They are kept for this many times as long as they took, which bounds their share of the processor.
KEPT_FOR = 200
# New charters or a new model end them sooner, but not at each request during an import.
KEPT_AT_LEAST = 10
USUAL_YEARS = (1000, 1600)


@dataclass(frozen=True)
class Ranking:
    undated: list[Candidate]
    dated: list[Candidate]


@dataclass(frozen=True)
class Rankings:
    landmarks: tuple[int | None, ...]
    taken_at: float
    seconds: float  # that it took
    has_images: bool
    languages: list[str]
    years: tuple[int, int]  # the ends of the scale for guesses
    specimens: dict[int, tuple[Page, Box]]  # by charter
    to_transcribe: Ranking
    to_read_again: Ranking
    to_guess: Ranking

    def is_stale(self, landmarks: tuple[int | None, ...]) -> bool:
        lifetime = KEPT_FOR if landmarks == self.landmarks else KEPT_AT_LEAST
        return time.monotonic() - self.taken_at > lifetime * self.seconds


_kept: WeakKeyDictionary[Collection, Rankings] = WeakKeyDictionary()
_renewing = threading.Lock()


def rankings_of(collection: Collection) -> Rankings:
    """Recent ones. Only their order can be out of date: each offer is checked when it is made."""
    landmarks = collection.read(_landmarks)
    # While one thread renews them, the others make do with the old ones.
    if _renewing.acquire(blocking=collection not in _kept):
        try:
            if collection not in _kept or _kept[collection].is_stale(landmarks):
                _kept[collection] = collection.read(_rank, collection)
        finally:
            _renewing.release()
    return _kept[collection]


def _landmarks(db: Connection) -> tuple[int | None, ...]:
    return *store.landmarks(db), TRANSCRIPTIONS_NEEDED.read(db)


def _rank(db: Connection, collection: Collection) -> Rankings:
    started = time.thread_time()
    candidates = store.candidates(db, TRANSCRIPTIONS_NEEDED.read(db))
    undated = queue.widest_first([c for c in candidates if c.year is None])
    dated = [c for c in candidates if c.year is not None]
    originals = [c for c in dated if c.original]
    guessed: Counter[int] = Counter()
    for candidate in originals:
        guessed[(candidate.year or 0) // queue.PERIOD] += candidate.guesses
    years = [c.year for c in dated if c.year is not None]
    to_transcribe = Ranking(
        [c for c in undated if c.needs_text],
        queue.thinnest_first([c for c in dated if c.needs_text], store.texts_by_period(db)),
    )
    to_guess = Ranking(queue.least_guessed_first(undated), queue.thinnest_first(originals, guessed))
    chosen = pages_of(db, [candidate.id for candidate in queue.choose_specimens(originals)])
    specimens = {
        key: (pages[0], strip_of_script(collection, pages[0])) for key, pages in chosen.items()
    }
    return Rankings(
        landmarks=_landmarks(db),
        has_images=store.has_images(db),
        languages=sorted({c.language for c in candidates} - {""}),
        years=(
            min([*years, USUAL_YEARS[0]]) // 100 * 100,
            -(-max([*years, USUAL_YEARS[1]]) // 100) * 100,
        ),
        specimens=specimens,
        to_transcribe=to_transcribe,
        to_read_again=Ranking(undated, to_guess.dated),
        to_guess=to_guess,
        taken_at=time.monotonic(),
        seconds=time.thread_time() - started,
    )
