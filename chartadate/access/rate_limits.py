"""How often one person, or one address, may do a thing."""

import math
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable

from chartadate.errors import ChartadateError

MOST_KEYS = 50_000


class TooOftenError(ChartadateError):
    def __init__(self, what: str, seconds: float) -> None:
        self.seconds = math.ceil(seconds)
        wait = "a minute" if self.seconds <= 60 else f"{math.ceil(seconds / 60)} minutes"
        super().__init__(f"There have been too many {what}. Please try again in {wait}.")


class RateLimit:
    """Allows each key `count` turns at once, which come back evenly over `seconds`.

    The `limits` library is half as fast, and cannot give a turn back.
    """

    def __init__(
        self, what: str, count: int, seconds: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._what = what
        self._seconds = seconds
        self._turn = seconds / count
        self._clock = clock
        # When each key will have all its turns again, least recently used first.
        self._rested_at: OrderedDict[Hashable, float] = OrderedDict()
        self._lock = threading.Lock()

    def take(self, key: Hashable, turns: int = 1) -> None:
        with self._lock:
            now = self._clock()
            owed = max(self._rested_at.get(key, now) - now, 0) + turns * self._turn
            if owed > self._seconds + 1e-6:
                raise TooOftenError(self._what, owed - self._seconds)
            self._rested_at[key] = now + owed
            self._rested_at.move_to_end(key)
            if len(self._rested_at) > MOST_KEYS:
                self._rested_at.popitem(last=False)

    def give_back(self, key: Hashable) -> None:
        """Undo a turn that should not count, such as a sign-in that succeeded."""
        with self._lock:
            if key in self._rested_at:
                self._rested_at[key] -= self._turn
