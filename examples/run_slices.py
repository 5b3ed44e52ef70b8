"""Run what `sdc export` wrote on a Dask cluster, one task for each slice.

usage: run_slices.py CONTRACTION.npz RESULT.npy [SCHEDULER]

Without the address of a scheduler, it starts two local workers. It needs numpy, opt_einsum and distributed.
"""
import itertools
import json
import sys
from typing import TypedDict

import numpy as np
import opt_einsum
from distributed import Client, as_completed


class Plan(TypedDict):
    sizes: list[int]
    indices: list[list[int]]
    output: list[int]
    inputs: int
    path: list[list[int]]
    sliced: list[int]
    normalise: bool


def contract_slice(values: tuple[int, ...], plan: Plan, tables: list[np.ndarray]) -> np.ndarray:
    """Contract the tables in the planned order, with the sliced indices fixed at values."""
    fixed = dict(zip(plan["sliced"], values, strict=True))
    parts = [
        table[tuple(fixed.get(i, slice(None)) for i in axes)]
        for table, axes in zip(tables, plan["indices"], strict=True)
    ]
    terms = [[i for i in axes if i not in fixed] for axes in [*plan["indices"], plan["output"]]]
    *operands, result = ["".join(map(opt_einsum.get_symbol, term)) for term in terms]
    path = [tuple(step) for step in plan["path"]]
    return np.asarray(opt_einsum.contract(",".join(operands) + "->" + result, *parts, optimize=path))


def run(client: Client, plan: Plan, tables: list[np.ndarray]) -> np.ndarray:
    shared_plan, shared_tables = client.scatter([plan, tables], broadcast=True, hash=False)
    slices = list(itertools.product(*(range(plan["sizes"][i]) for i in plan["sliced"])))
    tasks = [client.submit(contract_slice, values, shared_plan, shared_tables, pure=False) for values in slices]
    total = np.asarray(sum(part for _, part in as_completed(tasks, with_results=True)))
    print(f"{len(slices)} slices on {len(client.nthreads())} workers")
    if not plan["normalise"]:
        return total
    sums = total.sum(axis=tuple(range(plan["inputs"], total.ndim)), keepdims=True)
    if plan["inputs"] == 0 and not sums.any():
        sys.exit("the evidence is impossible")
    return np.divide(total, sums, out=np.zeros_like(total), where=sums != 0)


def main(contraction: str, result: str, scheduler: str | None = None) -> None:
    with np.load(contraction) as file:
        plan: Plan = json.loads(file["plan.json"])
        tables = [file[f"table_{i}"] for i in range(len(plan["indices"]))]
    client = Client(scheduler) if scheduler else Client(n_workers=2, threads_per_worker=1, dashboard_address=None)
    with client:
        np.save(result, run(client, plan, tables))


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
