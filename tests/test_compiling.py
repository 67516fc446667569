import numpy as np
from numba.core import caching

from chartadate.compiling import compiled


def test_a_loop_runs_with_nowhere_to_cache_it(monkeypatch):
    monkeypatch.setattr(caching.CacheImpl, "_locator_classes", [])
    assert compiled()(lambda values: values.sum())(np.arange(4)) == 6
