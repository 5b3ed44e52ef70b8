"""study.py AGENT STARTS: simulate 40 subjects, write trials.csv, and time fitting each by JAX and SciPy.

The first start is the one that the script declares. The others are spread about it, as sdc's are.
"""
import sys
from collections.abc import Callable

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.nn import log_softmax, sigmoid
from scipy.optimize import minimize
from scipy.special import logit

from timing import answer, best_of

jax.config.update("jax_enable_x64", True)
SUBJECTS, TRIALS = 40, 300

# An agent is its first belief, the log chances of its choices, and its next belief.
type Agent = tuple[Array, Callable[[Array], Array], Callable[[Array, Array, Array], Array]]


def learner(z: Array) -> Agent:
    rate, precision, bias = sigmoid(z[0]), jnp.exp(z[1]), z[2]
    return (
        jnp.full(2, 0.5),
        lambda Q: log_softmax(precision * Q + jnp.array([bias, 0])),
        lambda Q, choice, reward: Q.at[choice].add(rate * (reward - Q[choice])),
    )


def planner(z: Array) -> Agent:
    hazard, p, precision, bias = 0.5 * sigmoid(z[0]), 0.5 + 0.5 * sigmoid(z[1]), jnp.exp(z[2]), z[3]
    B = jnp.array([[1 - hazard, hazard], [hazard, 1 - hazard]])
    A = jnp.array([[[1 - p, p], [p, 1 - p]], [[p, 1 - p], [1 - p, p]]])
    log_C, entropy = log_softmax(jnp.array([0.0, 2.0])), -(A * jnp.log(A)).sum(-1)

    def choose(q: Array) -> Array:
        seen = q @ A
        G = (seen * (jnp.log(seen) - log_C)).sum(-1) + entropy @ q
        return log_softmax(jnp.array([bias, 0]) - precision * G)

    def update(q: Array, choice: Array, reward: Array) -> Array:
        joint = q * A[choice, :, reward]
        return joint / joint.sum() @ B

    return jnp.full(2, 0.5), choose, update


# Each agent with its declared start, and the middle of the simulated subjects, in coordinates without bounds.
AGENTS = {
    "learner": (learner, [logit(0.3), 0, 0], [-1, 1.5, 0]),
    "planner": (planner, [logit(0.2), logit(0.4), 0, 0], [-2, 0.4, 0.7, 0]),
}


def main(name: str, starts: int) -> None:
    agent, declared, typical = AGENTS[name]
    rng = np.random.default_rng(0)

    @jax.jit
    def simulate(z: Array, draws: Array) -> tuple[Array, Array]:
        first, choose, update = agent(z)

        def step(belief: Array, trial: tuple[Array, Array]) -> tuple[Array, tuple[Array, Array]]:
            t, (u, v) = trial
            choice = (u > jnp.exp(choose(belief)[0])).astype(int)
            reward = (v < jnp.where(choice == t // 30 % 2, 0.8, 0.2)).astype(int)
            return update(belief, choice, reward), (choice, reward)

        return jax.lax.scan(step, first, (jnp.arange(TRIALS), draws))[1]

    @jax.jit
    @jax.value_and_grad
    def cost(z: Array, trials: tuple[Array, Array]) -> Array:
        first, choose, update = agent(z)
        return -jax.lax.scan(lambda belief, t: (update(belief, *t), choose(belief)[t[0]]), first, trials)[1].sum()

    study = [simulate(rng.normal(typical, 0.3), rng.random((TRIALS, 2))) for _ in range(SUBJECTS)]
    rows = np.concatenate([np.column_stack([np.full(TRIALS, s), *trials]) for s, trials in enumerate(study)])
    np.savetxt("trials.csv", rows, "%d", ",", header="subject,choice,reward", comments="")
    origins = [np.array(declared, float), *rng.normal(declared, 1, (starts - 1, len(declared)))]
    cost(origins[0], study[0])

    def fit(trials: tuple[Array, Array]) -> float:
        return min(float(minimize(cost, z, (trials,), "L-BFGS-B", jac=True).fun) for z in origins)

    seconds, least = best_of(lambda: [fit(trials) for trials in study])
    answer(seconds=seconds, values=least)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
