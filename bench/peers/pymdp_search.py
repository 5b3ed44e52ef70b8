"""pymdp_search.py WORLD H LEAST NODES: the log probability of each action by pymdp's sophisticated inference, compiled and warm."""
import sys

import numpy as np

import worlds
from timing import answer, best_of
from tree_search import PRECISION

try:
    import jax  # in float32, since that is all that pymdp's tree takes
    from pymdp.agent import Agent
    from pymdp.planning.si import si_policy_search
except ImportError:
    answer(skipped="pymdp is not installed")
    sys.exit()


def main(world: str, H: int, least: float, nodes: int) -> None:
    A, B, C, D = map(jax.numpy.asarray, worlds.make(world))
    agent = Agent([A], [B], [C], [D])
    # Only unlikely observations are pruned, so that both sides search the same tree.
    search = si_policy_search(
        horizon=H, max_nodes=nodes, max_branching=max(len(A), B.shape[2]), gamma=PRECISION, topk_obsspace=len(A),
        observation_prune_threshold=least, policy_prune_threshold=0.0, entropy_stop_threshold=-1.0,
    )

    def run() -> list[float]:
        return [float(p) for p in np.log(search(agent, qs=[agent.D[0][:, None]], rng_key=jax.random.key(0))[0][0])]

    run()
    seconds, values = best_of(run)
    answer(seconds=seconds, values=values)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]), int(sys.argv[4]))
