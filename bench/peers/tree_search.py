"""tree_search.py WORLD H LEAST: the sophisticated expected free energy of each action, by recursion."""
import sys

import numpy as np

import worlds
from efe import plogp, state_cost
from timing import answer, best_of
from worlds import Array

PRECISION = 16


def search(A: Array, B: Array, C: Array, D: Array, H: int, least: float) -> Array:
    cost, moves = state_cost(A, C), np.ascontiguousarray(B.transpose(2, 0, 1))

    def costs(q: Array, steps: int) -> Array:
        predicted = moves @ q
        seen = predicted @ A.T
        G: Array = predicted @ cost + plogp(seen)
        if steps == 1:
            return G
        for u, p in enumerate(seen):
            followed = (p >= least) & (p > 0)
            followed[p.argmax()] = True
            for o in np.flatnonzero(followed):
                after = costs(predicted[u] * A[o] / p[o], steps - 1)
                choice = np.exp(-PRECISION * (after - after.min()))
                G[u] += p[o] / p[followed].sum() * (choice @ after) / choice.sum()
        return G

    return costs(D, H)


def main(world: str, H: int, least: float) -> None:
    A, B, C, D = worlds.make(world)
    seconds, G = best_of(lambda: search(A, B, C, D, H, least))
    answer(seconds=seconds, values=G.tolist())


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]))
