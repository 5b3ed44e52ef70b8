"""bumps.py TASK POSITIONS STEPS: write a log of a point that wanders on a line, and time a loop over it, by TASK:

filter       give the mean of the last belief
likelihood   give the log likelihood
viterbi      give the log probability of the best path
marginals    give the posteriors of the first step and the middle one
score        time nothing, and give the log probability of the path in path.json
"""
import json
import sys
from pathlib import Path

import numpy as np

from timing import answer, best_of_threads


def forward(bump: np.ndarray, seen: np.ndarray, beliefs: np.ndarray | None = None) -> tuple[np.ndarray, float]:
    """Return the last belief and the log likelihood, and fill `beliefs` if it is given."""
    likelihood, totals = bump.T.copy(), np.empty(len(seen))
    prior = belief = np.full(len(bump), 1 / len(bump))
    for t, o in enumerate(seen):
        belief = prior * likelihood[o]
        totals[t] = belief.sum()
        belief /= totals[t]
        if beliefs is not None:
            beliefs[t] = belief
        prior = belief @ bump
    return belief, np.log(totals).sum()


def marginals(bump: np.ndarray, seen: np.ndarray) -> list[float]:
    likelihood, beliefs, later = bump.T.copy(), np.empty((len(seen), len(bump))), np.ones(len(bump))
    forward(bump, seen, beliefs)
    for t in range(len(seen) - 2, -1, -1):
        later = bump @ (later * likelihood[seen[t + 1]])
        later /= later.sum()
        beliefs[t] *= later
    beliefs /= beliefs.sum(axis=1, keepdims=True)
    return [*beliefs[0], *beliefs[len(seen) // 2 - 1]]


def viterbi(logs: np.ndarray, seen: np.ndarray) -> list[int]:
    into, positions, choices = logs.T.copy(), np.arange(len(logs)), []
    best = into[seen[0]]
    for o in seen[1:]:
        scores = into + best
        choices.append(scores.argmax(axis=1))
        best = scores[positions, choices[-1]] + into[o]
    path = [best.argmax()]
    for choice in reversed(choices):
        path.append(choice[path[-1]])
    return path[::-1]


def main(task: str, positions: int, steps: int) -> None:
    line, noise = np.arange(positions), np.random.default_rng(0).normal(size=steps)
    logs = -((line[:, None] - line) ** 2) / 2
    logs -= np.log(np.exp(logs).sum(axis=1, keepdims=True))
    bump = np.exp(logs)
    seen = np.rint(positions * (0.5 + 0.4 * np.sin(np.arange(steps) / 200)) + noise).astype(int)
    np.save("seen.npy", seen)

    def score(path: list[int]) -> list[float]:
        return [logs[path[:-1], path[1:]].sum() + logs[path, seen].sum() - np.log(positions)]

    if task == "score":
        answer(values=score(json.loads(Path("path.json").read_text())))
        return
    work = {
        "filter": lambda: [forward(bump, seen)[0] @ line],
        "likelihood": lambda: [forward(bump, seen)[1]],
        "viterbi": lambda: score(viterbi(logs, seen)),
        "marginals": lambda: marginals(bump, seen),
    }[task]
    seconds, values = best_of_threads(lambda _: work())
    answer(seconds=seconds, values=values)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
