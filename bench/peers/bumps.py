"""bumps.py TASK POSITIONS STEPS [RESULT]: write a log of a point that wanders on a line, and time a loop over it.

With RESULT, time nothing and summarise that file instead. The summary is, by TASK:

filter       the mean of the last belief
likelihood   the log likelihood
viterbi      the log probability of the best path, since paths may tie
marginals    the mean position at every hundredth step
"""
import sys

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


def marginals(bump: np.ndarray, seen: np.ndarray) -> np.ndarray:
    likelihood, beliefs, later = bump.T.copy(), np.empty((len(seen), len(bump))), np.ones(len(bump))
    forward(bump, seen, beliefs)
    for t in range(len(seen) - 2, -1, -1):
        later = bump @ (later * likelihood[seen[t + 1]])
        later /= later.sum()
        beliefs[t] *= later
    return beliefs / beliefs.sum(axis=1, keepdims=True)


def viterbi(logs: np.ndarray, seen: np.ndarray) -> np.ndarray:
    into, positions, choices = logs.T.copy(), np.arange(len(logs)), []
    best = into[seen[0]]
    for o in seen[1:]:
        scores = into + best
        choices.append(scores.argmax(axis=1))
        best = scores[positions, choices[-1]] + into[o]
    path = [best.argmax()]
    for choice in reversed(choices):
        path.append(choice[path[-1]])
    return np.array(path[::-1])


def main(task: str, positions: int, steps: int, saved: str | None = None) -> None:
    line, noise = np.arange(positions), np.random.default_rng(0).normal(size=steps)
    logs = -((line[:, None] - line) ** 2) / 2
    logs -= np.log(np.exp(logs).sum(axis=1, keepdims=True))
    bump = np.exp(logs)
    seen = np.rint(positions * (0.5 + 0.4 * np.sin(np.arange(steps) / 200)) + noise).astype(int)
    np.save("seen.npy", seen)

    def score(path: np.ndarray) -> float:
        return logs[path[:-1], path[1:]].sum() + logs[path, seen].sum() - np.log(positions)

    work, summary = {
        "filter": (lambda: forward(bump, seen)[0], lambda belief: belief @ line),
        "likelihood": (lambda: forward(bump, seen)[1], lambda total: total),
        "viterbi": (lambda: viterbi(logs, seen), lambda path: score(path.astype(int))),
        "marginals": (lambda: marginals(bump, seen), lambda beliefs: beliefs[::100] @ line),
    }[task]
    seconds, result = (0, np.load(saved)) if saved else best_of_threads(lambda _: work())
    answer(seconds=seconds, values=np.ravel(summary(result)).tolist())


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), *sys.argv[4:])
