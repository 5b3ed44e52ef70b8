"""Write an influence diagram as diagram.bifxml, and time pyAgrum's LIMID solver on it.

decision.py KIND N    KIND is one of the functions below, and N its size
"""
import sys

import numpy as np
import pyagrum as gum

from timing import answer, best_of

rng = np.random.default_rng(0)
diagram = gum.InfluenceDiagram()


def join(name: str, parents: list[str]) -> None:
    for parent in parents:
        diagram.addArc(parent, name)


def chance(name: str, size: int, parents: list[str]) -> None:
    diagram.addChanceNode(gum.LabelizedVariable(name, "", size))
    join(name, parents)
    table = diagram.cpt(name)
    table.fillWith(rng.dirichlet(np.full(size, 0.5), table.domainSize() // size).ravel().tolist())


def decision(name: str, size: int, parents: list[str]) -> None:
    diagram.addDecisionNode(gum.LabelizedVariable(name, "", size))
    join(name, parents)


def utility(name: str, parents: list[str]) -> None:
    diagram.addUtilityNode(gum.LabelizedVariable(name, "", 1))
    join(name, parents)
    table = diagram.utility(name)
    table.fillWith(rng.uniform(0, 10, table.domainSize()).tolist())


def observed(steps: int) -> None:
    """A Markov decision process of 20 states."""
    chance("s0", 20, [])
    for t in range(steps):
        decision(f"d{t}", 4, [f"s{t}"] + [f"d{t - 1}"] * (t > 0))
        chance(f"s{t + 1}", 20, [f"s{t}", f"d{t}"])
        utility(f"u{t}", [f"s{t + 1}", f"d{t}"])


def hidden(steps: int) -> None:
    """A state that is seen only through noise, so that each decision needs the whole history."""
    chance("s0", 4, [])
    history: list[str] = []
    for t in range(steps):
        chance(f"o{t}", 3, [f"s{t}"])
        decision(f"d{t}", 2, [*history, f"o{t}"])
        history += [f"o{t}", f"d{t}"]
        chance(f"s{t + 1}", 4, [f"s{t}", f"d{t}"])
        utility(f"u{t}", [f"s{t + 1}", f"d{t}"])


def factored(parts: int) -> None:
    """Three steps of a ring of machines, each of which may be repaired."""
    for i in range(parts):
        chance(f"m0_{i}", 2, [])
    for t in range(3):
        decision(f"d{t}", parts, [f"m{t}_{i}" for i in range(parts)] + [f"d{t - 1}"] * (t > 0))
        for i in range(parts):
            chance(f"m{t + 1}_{i}", 2, [f"m{t}_{i}", f"m{t}_{(i + 1) % parts}", f"d{t}"])
            utility(f"u{t}_{i}", [f"m{t + 1}_{i}"])


def diagnosis(count: int) -> None:
    """One treatment, chosen on six signs of a large network, with many outcomes."""
    def nearby(i: int) -> list[str]:
        return [f"x{j}" for j in rng.permutation(range(max(i - 6, 0), i))[:3]]

    for i in range(count):
        chance(f"x{i}", 3, nearby(i))
    decision("treat", 4, [f"x{i}" for i in range(count // 12, count, count // 6)][:6])
    for i in range(0, count, 10):
        chance(f"y{i}", 3, [f"x{i}", "treat"])
        utility(f"u{i}", [f"y{i}"])


def solve(loaded: gum.InfluenceDiagram) -> float:
    engine = gum.ShaferShenoyLIMIDInference(loaded)
    engine.makeInference()
    return engine.MEU()["mean"]


def main(kind: str, size: str) -> None:
    {f.__name__: f for f in (observed, hidden, factored, diagnosis)}[kind](int(size))
    diagram.saveBIFXML("diagram.bifxml")
    loaded = gum.loadID("diagram.bifxml")
    seconds, expected = best_of(lambda: solve(loaded))
    answer(seconds=seconds, values=[expected])


if __name__ == "__main__":
    main(*sys.argv[1:])
