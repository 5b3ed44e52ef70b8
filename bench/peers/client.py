"""client.py PACKAGE SDC call | arrays | step WORLD H: time the Python package in the folder PACKAGE, with the command SDC.

Every time is that of a whole call as Python sees it.
"""
import os
import sys

import numpy as np

import steps
import worlds
from timing import answer, best_of

sys.path.insert(0, sys.argv[1])
os.environ["SDC_BINARY"] = sys.argv[2]
import sdc

FILTER = """wire S = {rain, sun}  wire O = {wet, dry}
channel looks : S -> O = [[0.9, 0.1], [0.2, 0.8]]
channel drift : S -> S = [[0.9, 0.1], [0.1, 0.9]]
def update(q : 1 -> S, o : 1 -> O) = pearl(q ; graph(looks), o) ; drift"""


def call() -> None:
    """Prints the time of a call on an earlier result, and then that of one from an array to an array."""
    update, seen = sdc.compile(FILTER).run().function("update"), ["wet", "dry"] * 100

    def chained() -> None:
        belief = [0.5, 0.5]
        for o in seen:
            belief = update(belief, o)

    def on_arrays() -> None:
        belief = np.array([0.5, 0.5])
        for o in seen:
            belief = np.asarray(update(belief, o))

    answer(values=[best_of(work, runs=200)[0] / len(seen) for work in (chained, on_arrays)])


def arrays() -> None:
    """Prints the bytes a second of 100 MB as an input, as an argument and as a result."""
    entries = np.random.default_rng(0).random((5000, 2500))
    script = sdc.compile("wire X = 5000  wire Y = 2500  box f : X -> Y  def first(g : X -> Y) = X[0] ; g")
    session = script.run(f=entries)
    first = session.function("first")
    times = [best_of(work, runs=10, patience=3) for work in (
        lambda: script.run(f=entries), lambda: np.asarray(first(entries)), lambda: np.asarray(session.eval("f")))]
    assert np.array_equal(times[1][1], entries[0]) and np.array_equal(times[2][1], entries)
    answer(values=[entries.nbytes / seconds for seconds, _ in times])


def step(world: str, H: str) -> None:
    A, B, C, D = worlds.make(world)
    agent = sdc.from_pymdp([A], [B], [C], [D], policy_len=int(H)).run()
    perceive, act, advance = map(agent.function, ["perceive", "act", "advance"])

    def one(prior: sdc.Table, seen: int) -> tuple[sdc.Table, int]:
        belief = perceive(prior, seen)
        action = act(belief)
        return advance(belief, action), action

    steps.report(one, agent.eval("D"), len(A))


if __name__ == "__main__":
    {"call": call, "arrays": arrays, "step": step}[sys.argv[3]](*sys.argv[4:])
