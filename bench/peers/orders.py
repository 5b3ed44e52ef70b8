"""orders.py: the multiplications of cotengra's best plan for problem.json, after five seconds of processor time."""
import json
import sys
import time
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


def main() -> None:
    problem = json.loads(Path("problem.json").read_text())
    inputs = [tuple(map(cotengra.get_symbol, scope)) for scope in largest(problem["Scopes"])]
    sizes = {cotengra.get_symbol(variable): size for variable, size in enumerate(problem["Sizes"])}
    methods = ["greedy", "kahypar"] if find_spec("kahypar") else ["greedy"]
    optimiser = cotengra.HyperOptimizer(methods=methods, max_repeats=1, parallel=False, optlib="random", minimize="flops")
    start = time.process_time()
    tree = optimiser.search(inputs, (), sizes)
    while time.process_time() - start < SECONDS / 2:
        tree = optimiser.search(inputs, (), sizes)
    while time.process_time() - start < SECONDS:
        tree.subtree_reconfigure_(subtree_size=6, maxiter=100)
    answer(values=[float(tree.contraction_cost())])


main()
