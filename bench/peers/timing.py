"""What the peers share: how work is timed, and how the answer is printed."""
import json
import os
import time
from collections.abc import Callable
from functools import partial

from threadpoolctl import threadpool_limits


def best_of[T](work: Callable[[], T], runs: int = 5, patience: float = 1.0) -> tuple[float, T]:
    """Return the least time of work() and its result. No run starts after `patience` seconds."""
    times: list[float] = []
    while True:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        if len(times) == runs or sum(times) > patience:
            return min(times), result


def best_of_threads[T](work: Callable[[int], T]) -> tuple[float, T]:
    """Return the better of best_of on one thread and on one for each core."""
    results = []
    for threads in sorted({1, os.cpu_count() or 1}):
        with threadpool_limits(threads):
            results.append(best_of(partial(work, threads), patience=0.5))
    return min(results, key=lambda result: result[0])


def answer(**fields: object) -> None:
    print(json.dumps(fields))
