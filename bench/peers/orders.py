"""orders.py: the multiplications of cotengra's best plan for problem.json, after five seconds of processor time."""
import json
import sys
import time
from collections import defaultdict
from importlib.util import find_spec
from pathlib import Path

from timing import answer

try:
    import cotengra
except ImportError:
    answer(skipped="cotengra is not installed")
    sys.exit()

SECONDS = 5


def largest(scopes: list[list[int]]) -> list[list[int]]:
    """Leave out each table that fits inside another, at no charge. cotengra does far worse with them."""
    kept: list[set[int]] = []
    for scope in sorted(map(set, scopes), key=len, reverse=True):
        if not any(scope <= other for other in kept):
            kept.append(scope)
    return [sorted(scope) for scope in kept]


def least_fill(scopes: list[list[int]]) -> list[int]:
    """Return an order of elimination in which each variable's neighbours lack the fewest links."""
    links: dict[int, set[int]] = defaultdict(set)
    for scope in scopes:
        for v in scope:
            links[v] |= set(scope) - {v}

    def fill(v: int) -> int:
        return sum(len(links[v] - links[u]) - 1 for u in links[v])

    fills, order = {v: fill(v) for v in links}, []
    while fills:
        order.append(v := min(fills, key=fills.__getitem__))
        del fills[v]
        for u in links[v]:
            links[u] = (links[u] | links[v]) - {u, v}
        fills.update({u: fill(u) for u in links[v].union(*(links[u] for u in links[v]))})
    return order


def main() -> None:
    problem = json.loads(Path("problem.json").read_text())
    scopes = largest(problem["Scopes"])
    inputs = [tuple(map(cotengra.get_symbol, scope)) for scope in scopes]
    sizes = {cotengra.get_symbol(variable): size for variable, size in enumerate(problem["Sizes"])}
    # Without KaHyPar its own trees can be worse than this one by many powers of ten, so it gets this one for nothing.
    order = [cotengra.get_symbol(variable) for variable in least_fill(scopes)]
    tree = cotengra.ContractionTree.from_path(inputs, (), sizes, edge_path=order, autocomplete=True)
    methods = ["greedy", "kahypar"] if find_spec("kahypar") else ["greedy"]
    optimiser = cotengra.HyperOptimizer(methods=methods, max_repeats=1, parallel=False, optlib="random", minimize="flops")
    cost, start = cotengra.ContractionTree.contraction_cost, time.process_time()
    while time.process_time() - start < SECONDS / 5:
        tree = min(tree, optimiser.search(inputs, (), sizes), key=cost)
    while time.process_time() - start < SECONDS * 4 / 5:
        tree = min(tree, tree.simulated_anneal(tstart=1, tsteps=10, numiter=4), key=cost)
    while time.process_time() - start < SECONDS:
        tree.subtree_reconfigure_(subtree_size=8, subtree_search="random", maxiter=50)
    answer(values=[float(cost(tree))])


main()
