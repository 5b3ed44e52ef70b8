"""loops.py SHAPE STEPS: write random tables and a log, and time the log likelihood of a model of that shape.

The shape `count` times counting the observations instead.
"""
import sys
from collections.abc import Callable

import numpy as np

from timing import answer, best_of

STATES, INPUTS, OUTCOMES, SEQUENCES = 3, 2, 20, 10_000


def forward(belief: np.ndarray, steps: int, step: Callable[[np.ndarray, int], np.ndarray]) -> float:
    """Return the log of the total weight after some steps, scaling the belief at each."""
    totals = np.empty(steps)
    for t in range(steps):
        belief = step(belief, t)
        totals[t] = total = belief.sum()
        belief /= total
    return np.log(totals).sum()


def side_by_side(D: np.ndarray, B: np.ndarray, given: np.ndarray, logs: np.ndarray) -> float:
    """Return the log likelihood of independent sequences, all advanced together."""
    beliefs, result = np.tile(D, (len(logs), 1)), 0.0
    for seen in np.ascontiguousarray(logs.T):
        beliefs = beliefs @ B * given[seen]
        totals = beliefs @ np.ones(STATES)
        beliefs /= totals[:, None]
        result += np.log(totals).sum()
    return result


def main(shape: str, steps: int) -> None:
    rng = np.random.default_rng(0)

    def channel(*sizes: int) -> np.ndarray:
        return rng.dirichlet(np.ones(sizes[-1]), sizes[:-1])

    D, P, B, BU = channel(STATES), channel(INPUTS), channel(STATES, STATES), channel(STATES, INPUTS, STATES)
    BS, A, AS = channel(STATES, STATES, STATES), channel(STATES, OUTCOMES), channel(STATES, STATES, OUTCOMES)
    log, actions = rng.integers(OUTCOMES, size=steps), rng.integers(INPUTS, size=steps)
    saved = log
    if shape == "gaps":
        log[rng.random(steps) < 0.2] = OUTCOMES
        saved = np.where(log == OUTCOMES, np.nan, log)
    for name, x in {"D": D, "P": P, "B": B, "BU": BU, "BS": BS, "A": A, "AS": AS, "seen": saved, "acts": actions}.items():
        np.save(f"{name}.npy", x)

    # Each likelihood is a row, and a gap has a row of ones. Coupled chains and a hierarchy become one matrix.
    given, given_both = np.vstack([A.T, np.ones(STATES)]), AS.reshape(-1, OUTCOMES).T.copy()
    by_input = BU.transpose(1, 0, 2).copy()
    coupled = np.einsum("xya,yxb->xyab", BS, BS).reshape(STATES**2, STATES**2)
    second = np.einsum("abc,bd->abdc", BS, np.eye(STATES)).reshape(STATES**2, STATES**2)
    grouped = np.einsum("gsa,gh->gsha", by_input, np.eye(INPUTS)).reshape(INPUTS * STATES, INPUTS * STATES)
    given_second, given_grouped = np.tile(given, STATES), np.tile(given, INPUTS)
    seen, acts = log.tolist(), actions.tolist()
    work = {
        "plain": lambda: forward(D, steps, lambda q, t: q @ B * given[seen[t]]),
        "gaps": lambda: forward(D, steps, lambda q, t: q @ B * given[seen[t]]),
        "inputs": lambda: forward(D, steps, lambda q, t: q @ by_input[acts[t]] * given[seen[t]]),
        "second-order": lambda: forward(np.kron(D, D), steps, lambda q, t: q @ second * given_second[seen[t]]),
        "coupled": lambda: forward(np.kron(D, D), steps, lambda q, t: q @ coupled * given_both[seen[t]]),
        "hierarchy": lambda: forward(np.kron(P, D), steps, lambda q, t: q @ grouped * given_grouped[seen[t]]),
        "sequences": lambda: side_by_side(D, B, given, log.reshape(SEQUENCES, -1)),
        "count": lambda: np.bincount(log, minlength=OUTCOMES),
    }
    seconds, values = best_of(work[shape])
    answer(seconds=seconds, values=np.atleast_1d(values).tolist())


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
