"""Work on several cores at once."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from joblib import Parallel, cpu_count, delayed
from threadpoolctl import threadpool_limits

from chartadate.progress import Progress, silent

Item = TypeVar("Item")
Result = TypeVar("Result")
# Each thread holds a batch of distances, so more of them would cost too much memory.
_MOST_THREADS = 4


def in_threads(
    work: Callable[[Item], Result],
    tasks: Sequence[Item],
    progress: Progress = silent,
    step: str = "",
) -> list[Result]:
    progress(0, step)
    if len(tasks) < 2:
        return [work(task) for task in tasks]
    results = []
    threads = Parallel(min(cpu_count(), _MOST_THREADS), "threading", return_as="generator")
    with threadpool_limits(1, "blas"):
        for result in threads(delayed(work)(task) for task in tasks):
            results.append(result)
            progress(len(results) / len(tasks), step)
    return results
