"""pymdp_step.py WORLD H: perceive, plan and act with pymdp 1.0, the whole step compiled as one function by JAX."""
import sys

import steps
import worlds
from timing import answer

try:
    import jax

    jax.config.update("jax_enable_x64", True)  # before pymdp fixes its epsilon
    from pymdp.agent import Agent
except ImportError:
    answer(skipped="pymdp is not installed")
    sys.exit()


def main(world: str, H: int) -> None:
    A, B, C, D = map(jax.numpy.asarray, worlds.make(world))
    agent = Agent([A], [B], [C], [D], policy_len=H, sampling_mode="marginal")

    @jax.jit
    def compiled(prior: jax.Array, seen: int) -> tuple[jax.Array, jax.Array]:
        belief = agent.infer_states([jax.numpy.full((1, 1), seen)], [prior])
        action = agent.sample_action(agent.infer_policies(belief)[0])
        return agent.update_empirical_prior(action, belief)[0], action[0, 0]

    def one(prior: jax.Array, seen: int) -> tuple[jax.Array, int]:
        belief, action = compiled(prior, seen)
        return belief, int(action)

    steps.report(one, agent.D[0], len(A))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
