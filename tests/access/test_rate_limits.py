import pytest

from chartadate.access import rate_limits
from chartadate.access.rate_limits import RateLimit, TooOftenError


def test_turns_come_back_evenly_and_keys_are_apart():
    now = 0.0
    limit = RateLimit("knocks", 3, 600, clock=lambda: now)
    for _ in range(3):
        limit.take("door")
    with pytest.raises(TooOftenError, match=r"too many knocks.*4 minutes") as refusal:
        limit.take("door")
    assert refusal.value.seconds == 200
    limit.take("gate")
    now = 200
    limit.take("door")
    with pytest.raises(TooOftenError):
        limit.take("door")


def test_a_long_rest_earns_no_extra_turns():
    now = 0.0
    limit = RateLimit("knocks", 1, 1, clock=lambda: now)
    limit.take("door")
    now = 1e6
    limit.take("door")
    with pytest.raises(TooOftenError):
        limit.take("door")


def test_the_oldest_keys_are_forgotten(monkeypatch):
    monkeypatch.setattr(rate_limits, "MOST_KEYS", 2)
    limit = RateLimit("knocks", 1, 600)
    for key in "abca":
        limit.take(key)
    with pytest.raises(TooOftenError):
        limit.take("c")
