"""The loops of a hidden Markov model, compiled by Numba. `given` has a row of likelihoods for each outcome."""
import numpy as np
from numba import njit


@njit(fastmath=True, inline="always")
def advance(belief: np.ndarray, B: np.ndarray, after: np.ndarray) -> None:
    after[:] = 0
    for i in range(len(belief)):
        weight = belief[i]
        for j in range(len(after)):
            after[j] += weight * B[i, j]


@njit(fastmath=True, inline="always")
def weigh(belief: np.ndarray, weights: np.ndarray, scaled: np.ndarray) -> float:
    """Set scaled to the product, normalised, and return the total that it had."""
    total = 0.0
    for j in range(len(belief)):
        scaled[j] = belief[j] * weights[j]
        total += scaled[j]
    for j in range(len(belief)):
        scaled[j] /= total
    return total


@njit(fastmath=True)
def likelihood(D: np.ndarray, B: np.ndarray, given: np.ndarray, seen: np.ndarray) -> float:
    predicted, belief, result = D.copy(), np.empty_like(D), 0.0
    for o in seen:
        result += np.log(weigh(predicted, given[o], belief))
        advance(belief, B, predicted)
    return result


@njit(fastmath=True)
def marginals(D: np.ndarray, B: np.ndarray, given: np.ndarray, seen: np.ndarray) -> np.ndarray:
    predicted, beliefs = D.copy(), np.empty((len(seen), len(D)))
    for t, o in enumerate(seen):
        weigh(predicted, given[o], beliefs[t])
        advance(beliefs[t], B, predicted)
    later, weighed, backwards = np.ones_like(D), np.empty_like(D), B.T.copy()
    for t in range(len(seen) - 1, -1, -1):
        weigh(beliefs[t], later, beliefs[t])
        weigh(later, given[seen[t]], weighed)
        advance(weighed, backwards, later)
    return beliefs


@njit(fastmath=True)
def viterbi(D: np.ndarray, B: np.ndarray, given: np.ndarray, seen: np.ndarray) -> np.ndarray:
    log_B, log_given, scores = np.log(B), np.log(given), np.empty((len(seen), len(D)))
    scores[0] = np.log(D) + log_given[seen[0]]
    for t in range(1, len(seen)):
        best = scores[t]
        best[:] = -1e300
        for i in range(len(D)):
            score = scores[t - 1, i]
            for j in range(len(D)):
                best[j] = max(best[j], score + log_B[i, j])
        for j in range(len(D)):
            best[j] += log_given[seen[t], j]
    path = np.empty(len(seen), np.int64)
    path[-1] = scores[-1].argmax()
    for t in range(len(seen) - 2, -1, -1):
        state, first = path[t + 1], 0
        for i in range(1, len(D)):
            if scores[t, i] + log_B[i, state] > scores[t, first] + log_B[first, state]:
                first = i
        path[t] = first
    return path
