"""What client.py and pymdp_step.py share: an agent that Python gives each observation, and that gives back its action."""
from collections.abc import Callable

import numpy as np

from timing import answer, best_of


def report[Belief](step: Callable[[Belief, int], tuple[Belief, int]], prior: Belief, outcomes: int) -> None:
    """Prints the time of one warm step, the last belief, and the actions."""
    log = np.random.default_rng(0).integers(outcomes, size=50).tolist()

    def live() -> list[float]:
        belief, actions = prior, []
        for seen in log:
            belief, action = step(belief, seen)
            actions.append(action)
        return np.ravel(belief).tolist() + actions

    live()
    seconds, values = best_of(live, runs=200, patience=2)
    answer(seconds=seconds / len(log), values=values)
