"""worlds.py KIND-STATES-OUTCOMES-ACTIONS: write a model's A, B, C and D, in pymdp's layouts."""
import math
import sys
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from timing import answer

type Array = NDArray[np.float64]

MOVES = [(-1, 0), (1, 0), (0, -1), (0, 1), (0, 0)]


def grid(n: int) -> list[Array]:
    """An n by n grid with walls around it, whose last corner is preferred.

    A move slips with probability 0.1, and the sensor names a neighbour with probability 0.1.
    Half of the prior is on the first corner.
    """
    S = n * n
    A, B, C = np.zeros((S, S)), np.zeros((S, S, len(MOVES))), np.zeros(S)
    for s in range(S):
        r, c = divmod(s, n)
        to = [(r + i) * n + c + j if 0 <= r + i < n and 0 <= c + j < n else s for i, j in MOVES]
        for u, t in enumerate(to):
            B[t, s, u] += 0.9
            B[s, s, u] += 0.1
        near = [t for t in to if t != s]
        A[s, s], A[near, s] = 0.9, 0.1 / len(near)
        C[s] = r + c - 2 * (n - 1)
    D = np.full(S, 0.5 / S)
    D[0] += 0.5
    return [A, B, C, D]


def dense(S: int, O: int, U: int) -> list[Array]:
    """Flat Dirichlet columns, and standard normal preferences."""
    rng = np.random.default_rng(0)
    A = rng.dirichlet(np.ones(O), S).T
    B = rng.dirichlet(np.ones(S), (S, U)).transpose(2, 0, 1)
    return [A, B, rng.normal(size=O), rng.dirichlet(np.ones(S))]


def tmaze() -> list[Array]:
    """Four places (centre, two arms that cannot be left, a cue) times the side of the reward."""
    A, B = np.zeros((5, 4, 2)), np.zeros((4, 2, 4, 2, 4))
    for side in range(2):
        A[0, 0, side] = A[3 + side, 3, side] = 1
        A[1:3, 1 + side, side], A[1:3, 2 - side, side] = (0.9, 0.1), (0.1, 0.9)
        for place in range(4):
            for move in range(4):
                B[place if place in (1, 2) else move, side, place, side, move] = 1
    return [A.reshape(5, 8), B.reshape(8, 8, 4), np.array([0.0, 1, -1, 0, 0]), np.array([0.5, 0.5, *[0] * 6])]


def make(world: str) -> list[Array]:
    """Write the world's arrays, and return them."""
    kind, *sizes = world.split("-")
    S, O, U = map(int, sizes)
    kinds: dict[str, Callable[[], list[Array]]] = {
        "grid": lambda: grid(math.isqrt(S)),
        "dense": lambda: dense(S, O, U),
        "tmaze": tmaze,
    }
    model = [np.ascontiguousarray(x) for x in kinds[kind]()]
    for name, x in zip("ABCD", model, strict=True):
        np.save(f"{name}.npy", x)
    return model


if __name__ == "__main__":
    make(sys.argv[1])
    answer()
