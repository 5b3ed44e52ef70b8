"""baum_welch.py STATES SEQUENCES STEPS ROUNDS: write a start and sequences of about STEPS, and time hmmlearn's fit."""
import sys

import numpy as np
from hmmlearn.hmm import CategoricalHMM

from timing import answer, best_of

OUTCOMES = 20


def main(states: int, sequences: int, steps: int, rounds: int) -> None:
    rng = np.random.default_rng(0)
    D, B = rng.dirichlet(np.ones(states)), rng.dirichlet(np.ones(states), states)
    A = rng.dirichlet(np.ones(OUTCOMES), states)
    lengths = rng.integers(steps // 2, steps * 3 // 2, sequences) if sequences > 1 else np.array([steps])
    seen, which = rng.integers(OUTCOMES, size=lengths.sum()), np.repeat(np.arange(sequences), lengths)
    for name, x in {"D": D, "B": B, "A": A, "seen": seen, "which": which}.items():
        np.save(f"{name}.npy", x)

    def fit() -> list[float]:
        hmm = CategoricalHMM(states, n_features=OUTCOMES, implementation="scaling", n_iter=rounds, tol=-np.inf, init_params="")
        hmm.startprob_, hmm.transmat_, hmm.emissionprob_ = D, B, A
        hmm.fit(seen[:, None], lengths)
        return np.concatenate([hmm.startprob_, hmm.transmat_, hmm.emissionprob_], axis=None).tolist()

    seconds, values = best_of(fit)
    answer(seconds=seconds, values=values)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
