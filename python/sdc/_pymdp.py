"""Writes a model that is given as pymdp's lists of arrays as a script."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import Error
from ._session import Script, compile

Arrays = Iterable[ArrayLike]
Dependencies = Sequence[Sequence[int]]

_AGENT = """
# The belief q, once the observation o is seen.
def perceive(q : 1 -> S, o : 1 -> O) = pearl(q ; graph(A), o)

# The expected free energy of each policy. Lower is better.
def G(q : 1 -> S) : U^H ~> 1 =
  sum(t in 1..H,
    let s = forecast(q, B, t, H) in
    {terms})

# The posterior over policies, and its likeliest first action.
def policies(q : 1 -> S) = plan(E, gamma * G(q))
def act(q : 1 -> S) = argmax(first_action[U](policies(q)))

# The belief q, once the action u is taken.
def advance(q : 1 -> S, u : 1 -> U) = q * u ; B
"""


def from_pymdp(
    A: Arrays,
    B: Arrays,
    C: Arrays | None = None,
    D: Arrays | None = None,
    E: ArrayLike | None = None,
    *,
    A_dependencies: Dependencies | None = None,
    B_dependencies: Dependencies | None = None,
    B_action_dependencies: Dependencies | None = None,
    num_controls: Sequence[int] | None = None,
    policy_len: int = 1,
    gamma: float = 1.0,
    arrays: str | os.PathLike[str] | None = None,
) -> Script:
    """Returns a script with a model, and the defs perceive, G, policies, act and advance of an agent.

    The arguments mean what they do for pymdp's Agent, for one agent: a batch axis must have length 1. Preferences that
    change with time have a row for each step. The tables are written into the script; or, if `arrays` names an .npz
    file, they are saved there and the script loads them.
    """
    likelihoods, transitions = _listed(A), _listed(B)
    factors = range(len(transitions))
    sees = _dependencies("A", A_dependencies, [list(factors)] * len(likelihoods), len(factors))
    follows = _dependencies("B", B_dependencies, [[f] for f in factors], len(factors))
    obeys = _dependencies("B_action", B_action_dependencies, [[f] for f in factors], len(num_controls or ()) or None)

    w = _Writer(arrays)
    w.sizes.update({f"U{c}": int(size) for c, size in enumerate(num_controls or ())})
    for m, a in enumerate(likelihoods):
        w.channel(f"A{m}", a, f"O{m}", [f"S{f}" for f in sees[m]])
    for f, b in enumerate(transitions):
        lacks_action = b.ndim == 1 + len(follows[f]) and len(obeys[f]) == 1
        inputs = [f"S{g}" for g in follows[f]] + [f"U{c}" for c in obeys[f]]
        w.channel(f"B{f}", b[..., None] if lacks_action else b, f"S{f}", inputs)
    preferences = w.preferences(C, len(likelihoods), policy_len)
    w.priors(D, E, len(factors), policy_len)

    states, terms, views = w.wires("S"), [], []
    for m, preferred in enumerate(preferences):
        seen = "s"
        if w.inputs[f"A{m}"] != states:
            views.append(_model(f"view{m}", states, [wire.lower() for wire in w.inputs[f"A{m}"]], []))
            seen = f"s ; view{m}"
        terms.append(f"step_efe({seen}, A{m}, {preferred})")
    sections = [
        f"# An agent, from pymdp's arrays. Tables have their inputs first.\nconst H = {int(policy_len)}\n"
        f"const gamma = {float(gamma)!r}",
        w.declared_wires(),
        *w.tables,
        w.joined("A", states, [wire.lower() for wire in w.wires("O")]),
        w.joined("B", states + w.wires("U"), [f"next{f}" for f in factors]),
        *(["\n".join(["# The factors that a modality sees.", *views])] if views else []),
    ]
    if arrays is not None:
        with open(arrays, "wb") as file:
            np.savez(file, **w.saved)
    return compile("\n\n".join(sections) + "\n" + _AGENT.format(terms="\n    + ".join(terms)), "<pymdp>")


def _listed(arrays: Arrays) -> list[NDArray[Any]]:
    """Returns a list of arrays. As in pymdp before 1.0, one array of numbers stands for a list of one."""
    if getattr(arrays, "dtype", np.dtype(object)) != np.dtype(object):
        return [np.asarray(arrays)]
    # pymdp's Distribution keeps its array as data.
    return [np.asarray(getattr(array, "data", array) if hasattr(array, "event") else array) for array in arrays]


def _dependencies(of: str, given: Dependencies | None, default: list[list[int]], limit: int | None) -> list[list[int]]:
    lists = default if given is None else [[int(i) for i in each] for each in given]
    if len(lists) != len(default):
        raise Error(f"{of}_dependencies has {len(lists)} lists, but {of[0]} has {len(default)} arrays")
    for i in (i for each in lists for i in each):
        if i < 0 or (limit is not None and i >= limit):
            raise Error(f"{of}_dependencies names the factor {i}, and there is none")
    return lists


def _unbatched(name: str, array: NDArray[Any], axes: int) -> NDArray[Any]:
    if array.ndim == axes + 1 and len(array) == 1:
        array = array[0]
    if array.ndim != axes:
        raise Error(f"{name} has shape {array.shape}, but with its dependencies and no batch it has {axes} axes")
    return array if array.dtype.kind == "f" else array.astype(np.float64)


def _product(wires: Sequence[str]) -> str:
    return " * ".join(wires) or "1"


def _model(name: str, inputs: Sequence[str], outputs: Sequence[str], lines: Sequence[str]) -> str:
    body = "".join(f"\n  {line}" for line in lines) + ("\n" if lines else "")
    return (
        f"model {name}({', '.join(f'{wire.lower()} : {wire}' for wire in inputs)}) -> ({', '.join(outputs)}) {{{body}}}"
    )


def _number(x: np.floating[Any]) -> str:
    """Leaves out the last digits of a float64, which arithmetic leaves to chance."""
    return f"{x:.15g}" if x.itemsize >= 8 else str(x).removesuffix(".0")


def _row(row: NDArray[Any]) -> str:
    (present,) = row.nonzero()
    if len(row) > 8 and 0 < 3 * len(present) < len(row):
        return "{" + ", ".join(f"{i}: {_number(row[i])}" for i in present) + "}"
    return "[" + ", ".join(map(_number, row)) + "]"


class _Writer:
    """Gathers the declarations of tables, and the sizes of the wires that they show."""

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self.path = path
        self.sizes: dict[str, int] = {}
        self.inputs: dict[str, list[str]] = {}
        self.tables: list[str] = []
        self.saved: dict[str, Any] = {}

    def wires(self, letter: str) -> list[str]:
        """Returns the wires of one sort. A control factor with one action is no choice, so it has none."""
        wires = sorted(
            (wire for wire in self.sizes if wire[0] == letter and wire[1:].isdigit()), key=lambda w: int(w[1:])
        )
        return [wire for wire in wires if letter != "U" or self.sizes[wire] > 1] or ["U0"]

    def declared_wires(self) -> str:
        lines = []
        for letter in "SOU":
            lines += [f"wire {wire} = {self.sizes.get(wire, 1)}" for wire in self.wires(letter)]
            lines.append(f"wire {letter} = {_product(self.wires(letter))}")
        return "\n".join(lines + ([f"wire Step = {self.sizes['Step']}"] if "Step" in self.sizes else []))

    def measure(self, name: str, array: NDArray[Any], wires: Sequence[str]) -> NDArray[Any]:
        array = _unbatched(name, array, len(wires))
        for wire, size in zip(wires, array.shape, strict=True):
            if self.sizes.setdefault(wire, size) != size:
                raise Error(
                    f"{name} has shape {array.shape}, for {', '.join(wires)}, but {wire} has {self.sizes[wire]} values"
                )
        return array

    def table(self, name: str, array: NDArray[Any]) -> str:
        if self.path is not None:
            self.saved[name] = array
            return f'load({json.dumps(os.fspath(self.path), ensure_ascii=False)}, "{name}")'
        if array.ndim == 1:
            return _row(array)
        keys = np.ndindex(array.shape[:-1])
        return "{\n" + "".join(f"  {key if len(key) > 1 else key[0]}: {_row(array[key])},\n" for key in keys) + "}"

    def channel(self, name: str, array: NDArray[Any], output: str, inputs: Sequence[str]) -> None:
        array = np.moveaxis(self.measure(name, array, [output, *inputs]), 0, -1)
        kept = self.inputs[name] = [wire for wire in inputs if wire[0] != "U" or self.sizes[wire] > 1]
        array = array.reshape([self.sizes[wire] for wire in [*kept, output]])
        self.tables.append(f"channel {name} : {_product(kept)} -> {output} = {self.table(name, array)}")

    def joined(self, name: str, inputs: Sequence[str], outputs: Sequence[str]) -> str:
        """Returns the model that has the channels of a list side by side."""
        lines = [f"{out} <- {name}{i}({', '.join(self.inputs[f'{name}{i}']).lower()})" for i, out in enumerate(outputs)]
        return _model(name, inputs, outputs, lines)

    def preferences(self, C: Arrays | None, modalities: int, steps: int) -> list[str]:
        """Declares the log preferences, and returns the distribution that each modality prefers at the step t."""
        lines, preferred = ["# Log preferences."], []
        given = [np.zeros(self.sizes[f"O{m}"]) for m in range(modalities)] if C is None else _listed(C)
        if len(given) != modalities:
            raise Error(f"C has {len(given)} arrays, but A has {modalities}")
        for m, c in enumerate(given):
            name, wire = f"C{m}", f"O{m}"
            if c.size == self.sizes[wire] or c.ndim < 2:
                lines.append(f"box {name} : 1 ~> {wire} = {self.table(name, self.measure(name, c.ravel(), [wire]))}")
                preferred.append(f"softmax({name})")
                continue
            c = _unbatched(name, c, 2)
            c = c if c.shape[1] == self.sizes[wire] else c.T  # before 1.0, pymdp had a column for each step
            if len(c) < steps:
                raise Error(f"{name} has preferences for {len(c)} steps, but a policy has {steps}")
            c = self.measure(name, c[:steps], ["Step", wire])
            lines.append(f"box {name} : Step ~> {wire} = {self.table(name, c)}")
            preferred.append(f"softmax(Step[t - 1] ; {name})")
        self.tables.append("\n".join(lines))
        return preferred

    def priors(self, D: Arrays | None, E: ArrayLike | None, factors: int, steps: int) -> None:
        lines, given = ["# The priors over states and over policies."], None if D is None else _listed(D)
        if given is not None and len(given) != factors:
            raise Error(f"D has {len(given)} arrays, but B has {factors}")
        for f in range(factors):
            name, wire = f"D{f}", f"S{f}"
            table = f"uniform[{wire}]" if given is None else self.table(name, self.measure(name, given[f], [wire]))
            lines.append(f"dist {name} : {wire} = {table}")
        lines.append(f"let D = {_product([f'D{f}' for f in range(factors)])}")
        if E is None:
            lines.append("let E = uniform[U^H]")
        else:
            habits = _unbatched("E", np.asarray(E), 1)
            shape = [self.sizes.get(wire, 1) for wire in self.wires("U")] * steps
            if habits.size != math.prod(shape):
                raise Error(f"E has {habits.size} entries, but there are {math.prod(shape)} policies")
            lines.append(f"state E : U^H = {self.table('E', habits.reshape(shape))}")
        self.tables.append("\n".join(lines))
