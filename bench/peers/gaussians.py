"""gaussians.py MODEL TASK SIZE STEPS [MODE]: write a model with real outputs and its data, and time a peer on them.

MODEL is `series`, a linear state-space model with gaps for statsmodels, or `hmm`, a hidden Markov model for hmmlearn.
TASK is `likelihood` or `marginals`. The time is that of a whole process, which MODE `run` makes this one.
With MODE `summarise`, time nothing and summarise result.npy instead.
"""
import subprocess
import sys
import time

import numpy as np

from timing import answer


def write(model: str, size: int, steps: int) -> None:
    random = np.random.default_rng(0)
    if model == "hmm":
        arrays = {"B": random.dirichlet(np.ones(size), size), "means": 2.0 * np.arange(size), "seen": random.uniform(0, 2 * size, steps)}
    else:
        outputs = max(1, size // 2)
        noise, seen = random.normal(size=(size, size)), random.normal(size=(steps, outputs))
        seen[random.random(seen.shape) < 0.1] = np.nan
        arrays = {
            "F": 0.9 * np.linalg.qr(random.normal(size=(size, size)))[0],
            "Q": noise @ noise.T / size + np.eye(size) / 10,
            "H": random.normal(size=(outputs, size)),
            "seen": seen,
        }
    for name, array in arrays.items():
        np.save(name + ".npy", array)


def series(task: str, size: int) -> np.ndarray:
    from statsmodels.tsa.statespace.kalman_smoother import SMOOTHER_STATE, SMOOTHER_STATE_COV, KalmanSmoother

    seen = np.load("seen.npy")
    model = KalmanSmoother(seen.shape[1], size, design=np.load("H.npy"), obs_cov=np.eye(seen.shape[1]),
                           transition=np.load("F.npy"), selection=np.eye(size), state_cov=np.load("Q.npy"))
    model.bind(seen)
    model.initialize_known(np.zeros(size), np.eye(size))
    if task == "likelihood":
        return np.array(model.loglike())
    smoothed = model.smooth(smoother_output=SMOOTHER_STATE | SMOOTHER_STATE_COV)
    return np.hstack([smoothed.smoothed_state.T, smoothed.smoothed_state_cov.reshape(size * size, -1).T])


def hmm(task: str, size: int) -> np.ndarray:
    from hmmlearn.hmm import GaussianHMM

    model, seen = GaussianHMM(size, implementation="scaling"), np.load("seen.npy")[:, None]
    model.startprob_, model.transmat_ = np.full(size, 1 / size), np.load("B.npy")
    model.means_, model.covars_ = np.load("means.npy")[:, None], np.full((size, 1), 4.0)
    return np.array(model.score(seen)) if task == "likelihood" else model.predict_proba(seen)


def summary(result: np.ndarray) -> list[float]:
    return np.ravel(result if result.ndim == 0 else result[:: len(result) // 10, :100]).tolist()


def main(model: str, task: str, size: int, steps: int, mode: str | None = None) -> None:
    if mode == "run":
        np.save("theirs.npy", {"series": series, "hmm": hmm}[model](task, size))
    elif mode == "summarise":
        answer(seconds=0, values=summary(np.load("result.npy")))
    else:
        write(model, size, steps)
        start = time.perf_counter()
        subprocess.run([sys.executable, *sys.argv, "run"], check=True)
        answer(seconds=time.perf_counter() - start, values=summary(np.load("theirs.npy")))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4]), *sys.argv[5:])
