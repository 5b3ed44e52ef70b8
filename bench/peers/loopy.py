"""Run pyAgrum's loopy belief propagation on a UAI network and its .evid file: loopy.py PATH.

It takes only Bayesian networks, so each factor becomes an observed child of its variables. The factor graph is the same.
"""
import json
import sys
from pathlib import Path

import numpy as np
import pyagrum as gum

MOST_SECONDS = 20


def read(path: str) -> tuple[gum.BayesNet, dict[str, int], int]:
    """Return the network, its evidence, and the number of the file's own variables."""
    words = iter(Path(path).read_text().split()[1:])
    sizes = [int(next(words)) for _ in range(int(next(words)))]
    scopes = [[int(next(words)) for _ in range(int(next(words)))] for _ in range(int(next(words)))]
    seen = [int(word) for word in Path(path + ".evid").read_text().split()]
    pairs = seen[2 - len(seen) % 2:]
    evidence = {f"v{variable}": value for variable, value in zip(pairs[::2], pairs[1::2], strict=True)}
    bn = gum.BayesNet()
    for variable, size in enumerate(sizes):
        bn.add(f"v{variable}", max(size, 2))  # pyAgrum needs two values
        bn.cpt(f"v{variable}").fillWith([1 / size] * size + [0] * (size == 1))
    for number, scope in enumerate(scopes):
        table = np.array([float(next(words)) for _ in range(int(next(words)))]).reshape([sizes[v] for v in scope])
        table = np.pad(table / table.max(), [(0, int(sizes[v] == 1)) for v in scope]).ravel()
        bn.add(f"f{number}", 2)
        for variable in reversed(scope):
            bn.addArc(f"v{variable}", f"f{number}")
        bn.cpt(f"f{number}").fillWith(np.stack([1 - table, table], axis=1).ravel().tolist())
        evidence[f"f{number}"] = 1
    return bn, evidence, len(sizes)


def main() -> None:
    bn, evidence, count = read(sys.argv[1])
    gum.initRandom(1)
    engine = gum.LoopyBeliefPropagation(bn)
    engine.setMaxTime(MOST_SECONDS)
    engine.setEvidence(evidence)
    engine.makeInference()
    marginals = {
        str(v): {str(i): float(p) for i, p in enumerate(np.nan_to_num(engine.posterior(f"v{v}").toarray()))} for v in range(count)
    }
    print(json.dumps({"Marginals": marginals}))


main()
