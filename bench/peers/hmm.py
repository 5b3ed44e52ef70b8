"""hmm.py TASK STATES STEPS: write a random hidden Markov model and a log, and then, by TASK:

write        nothing more
PEER-WHAT    time hmmlearn or numba on the likelihood, the viterbi path or the marginals, and summarise the result
summarise    summarise the path or marginals in result.npy
"""
import sys
from collections.abc import Callable

import numpy as np

from timing import answer, best_of

OUTCOMES = 20


def summary(result: np.ndarray, D: np.ndarray, B: np.ndarray, A: np.ndarray, seen: np.ndarray) -> list[float]:
    """Paths may tie, so a path gives its log probability. Marginals give a thousand of their rows."""
    if result.ndim == 0:
        return [float(result)]
    if result.ndim == 2:
        return result[:: max(len(result) // 1000, 1)].ravel().tolist()
    path = result.astype(int)
    return [np.log(D[path[0]]) + np.log(B[path[:-1], path[1:]]).sum() + np.log(A[path, seen]).sum()]


def work_of(task: str, D: np.ndarray, B: np.ndarray, A: np.ndarray, seen: np.ndarray) -> Callable[[], object]:
    peer, what = task.split("-")
    if peer == "numba":  # both are slow to import
        import hmm_by_hand

        compiled, given = getattr(hmm_by_hand, what), A.T.copy()
        compiled(D, B, given, seen[:2])
        return lambda: compiled(D, B, given, seen)
    from hmmlearn.hmm import CategoricalHMM

    hmm = CategoricalHMM(n_components=len(D), n_features=OUTCOMES, implementation="scaling")
    hmm.startprob_, hmm.transmat_, hmm.emissionprob_ = D, B, A
    call = {"likelihood": hmm.score, "viterbi": hmm.predict, "marginals": hmm.predict_proba}[what]
    return lambda: call(seen[:, None])


def main(task: str, states: int, steps: int) -> None:
    rng = np.random.default_rng(0)
    D, B = rng.dirichlet(np.ones(states)), rng.dirichlet(np.ones(states), states)
    A, seen = rng.dirichlet(np.ones(OUTCOMES), states), rng.integers(OUTCOMES, size=steps)
    for name, x in {"D": D, "B": B, "A": A, "seen": seen}.items():
        np.save(f"{name}.npy", x)
    if task == "write":
        answer()
    elif task == "summarise":
        answer(values=summary(np.load("result.npy"), D, B, A, seen))
    else:
        seconds, result = best_of(work_of(task, D, B, A, seen))
        answer(seconds=seconds, values=summary(np.asarray(result), D, B, A, seen))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
