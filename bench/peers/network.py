"""Run pyAgrum on net.bif.

network.py load           time the reading of the file
network.py observe        write three kinds of evidence: tenth.json, none.json and leaves.json
network.py infer KIND     write one kind, and time all marginals, the junction tree included
"""
import json
import random
import resource
import sys
from pathlib import Path

import pyagrum as gum

from timing import answer, best_of, best_of_threads

MOST_GIGABYTES = 2


def observe(bn: gum.BayesNet, kind: str) -> dict[str, int]:
    """Return the observed positions. They come from one joint sample, so they are possible."""
    rng = random.Random(0)
    sample: dict[str, int] = {}
    for node in bn.topologicalOrder():
        name = bn.variable(node).name()
        parents = {p: sample[p] for p in bn.cpt(node).names if p != name}
        weights = bn.cpt(node).extract(parents).tolist()
        sample[name] = rng.choices(range(len(weights)), weights)[0]
    names = sorted(sample)
    observed = {
        "tenth": rng.sample(names, len(names) // 10),
        "none": [],
        "leaves": [name for name in names if not bn.children(name)],
    }[kind]
    Path(f"{kind}.json").write_text(json.dumps({name: bn[name].label(sample[name]) for name in observed}))
    return {name: sample[name] for name in observed}


def posteriors(bn: gum.BayesNet, evidence: dict[str, int], threads: int) -> list[gum.Tensor]:
    gum.setNumberOfThreads(threads)
    engine = gum.LazyPropagation(bn)
    engine.setEvidence(evidence)
    engine.makeInference()
    return [engine.posterior(node) for node in bn.nodes()]


def main(task: str, kind: str = "") -> None:
    if task == "load":
        seconds, bn = best_of(lambda: gum.loadBN("net.bif"))
        answer(seconds=seconds, values=[sum(bn.variable(node).domainSize() for node in bn.nodes())])
        return
    bn = gum.loadBN("net.bif")
    if task == "observe":
        for each in ("tenth", "none", "leaves"):
            observe(bn, each)
        answer()
        return
    evidence = observe(bn, kind)
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_GIGABYTES << 30, MOST_GIGABYTES << 30))
    try:
        seconds, tables = best_of_threads(lambda threads: posteriors(bn, evidence, threads))
    except Exception as error:  # pyAgrum raises nothing more exact
        if not isinstance(error, MemoryError) and "bad_alloc" not in str(error):
            raise
        answer(skipped=f"pyAgrum needs over {MOST_GIGABYTES} GB")
        return
    answer(seconds=seconds, marginals={t.names[0]: dict(zip(t.variable(0).labels(), t.tolist(), strict=True)) for t in tables})


if __name__ == "__main__":
    main(*sys.argv[1:])
