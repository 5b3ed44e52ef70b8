"""Turns replies into results. internal/pipe/reply.go writes them.

Calls of a function give the same header again and again, so a header is parsed once, into readers of the numbers.
"""

from __future__ import annotations

import functools
import json
import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ._errors import Error, warn
from ._gaussians import Gaussians
from ._marginals import Marginals, Stack
from ._process import Bytes
from ._results import Fit, Verdict
from ._table import Floats, Label, Table, Wire

Description = dict[str, Any]


class Numbers:
    """The numbers of a reply, which its results take in turn."""

    __slots__ = ("_all", "_taken")

    def __init__(self, data: Bytes) -> None:
        self._all = np.frombuffer(data)
        self._taken = 0

    def take(self, count: int) -> Floats:
        self._taken += count
        return self._all[self._taken - count : self._taken]


Reader = Callable[[Numbers], Any]


class Reply:
    """A header that has been parsed."""

    def __init__(self, header: bytes) -> None:
        fields = json.loads(header)
        self.readers = [_READERS[result["kind"]](result) for result in fields.get("results", ())]
        self.notices: list[str] = fields.get("notices", [])
        self.errors: list[Description] = fields.get("errors", [])

    def results(self, data: Bytes) -> list[Any]:
        numbers = Numbers(data)
        return [read(numbers) for read in self.readers]

    def report(self) -> None:
        """Gives the notices, and raises the errors."""
        for notice in self.notices:
            warn(notice)
        if self.errors:
            first, *first.others = [Error(**error) for error in self.errors]
            raise first


_remembered = functools.lru_cache(maxsize=256)(Reply)


def parse(header: bytes) -> Reply:
    return _remembered(header) if len(header) < 1 << 16 else Reply(header)


def _wire(d: Description) -> Wire:
    return Wire(d["name"], d["size"], tuple(d["labels"]) if "labels" in d else None)


def _wires(descriptions: list[Description]) -> Callable[[Numbers], tuple[Wire, ...]]:
    runs = [(_wire(d), d["copies"], [_wire(loop) for loop in d.get("loops", ())]) for d in descriptions]

    def read(numbers: Numbers) -> tuple[Wire, ...]:
        wires: list[Wire] = []
        for wire, copies, loops in runs:
            found = tuple((loop, numbers.take(wire.size).astype(np.intp)) for loop in loops)
            wires += [replace(wire, loops=found) if found else wire] * copies
        return tuple(wires)

    if any(loops for _, _, loops in runs):
        return read
    fixed = read(Numbers(b""))
    return lambda _: fixed


def _table(d: Description) -> Reader:
    sides = d.get("inputs", []), d.get("outputs", [])
    inputs, outputs = map(_wires, sides)
    count, has_logs = math.prod(wire["size"] ** wire["copies"] for side in sides for wire in side), "logs" in d
    return lambda n: Table(inputs(n), outputs(n), n.take(count), n.take(count) if has_logs else None)


def _labels(d: Description) -> Callable[[Numbers], list[Label | None]]:
    read_wires = _wires(d.get("outputs", []))

    def read(numbers: Numbers) -> list[Label | None]:
        wires = read_wires(numbers)
        positions = numbers.take(len(wires)).tolist()
        return [wire.labels[int(at)] if at >= 0 else None for wire, at in zip(wires, positions, strict=True)]

    return read


def _point(d: Description) -> Reader:
    read_labels = _labels(d)

    def read(numbers: Numbers) -> Label | tuple[Label | None, ...] | None:
        labels = read_labels(numbers)
        return labels[0] if len(labels) == 1 else tuple(labels)

    return read


def _stack(d: Description, numbers: Numbers) -> Stack:
    count, subscripts, size = map(int, numbers.take(3))
    order, indices = numbers.take(count).astype(np.intp), numbers.take(subscripts).astype(np.int64)
    entries = numbers.take(count * size).reshape(count, size)
    logs = numbers.take(count * size).reshape(count, size) if "logs" in d else None
    on = tuple(d["names"]) if "names" in d else _wire(d["outputs"][0])
    return Stack(d["text"], indices.reshape(count, subscripts // count), order, on, entries, logs)


def _marginals(d: Description) -> Reader:
    def read(numbers: Numbers) -> Marginals:
        log_evidence, approximate, converged, cuts = numbers.take(4).tolist()
        stacks = [_stack(part, numbers) for part in d.get("parts", ())]
        return Marginals(stacks, log_evidence, bool(approximate), bool(converged), int(cuts))

    return read


def _gaussians(d: Description) -> Reader:
    read_wires, names = _wires(d.get("outputs", [])), tuple(d["names"])

    def read(numbers: Numbers) -> Gaussians:
        wires = read_wires(numbers)
        inputs, signed, count = map(int, numbers.take(3))
        return Gaussians(wires, names[:inputs], names[inputs:], bool(signed), numbers.take(count))

    return read


def _real_point(d: Description) -> Reader:
    runs = [(_wire(run), run["copies"], "real" in run) for run in d["outputs"]]

    def read(numbers: Numbers) -> object:
        found: list[Any] = []
        for wire, copies, is_real in runs:
            if not is_real:
                found += [wire.labels[int(position)] for position in numbers.take(copies)]
                continue
            values = numbers.take(copies * wire.size).reshape((copies, wire.size) if wire.size > 1 else copies).copy()
            if len(runs) == 1 and copies > 1:
                return values
            found += list(values)
        return found[0] if len(found) == 1 else tuple(found)

    return read


def _fit(d: Description) -> Reader:
    def read(numbers: Numbers) -> Fit:
        value, evidence, free, converged = numbers.take(4).tolist()
        tables = [_table(part)(numbers) for part in d["parts"]]
        estimates, errors = (dict(zip(d["names"], tables[first::2], strict=True)) for first in (0, 1))
        return Fit(estimates, errors, value, evidence, int(free), bool(converged))

    return read


def _verdict(d: Description) -> Reader:
    fields = {name.lower(): value for name, value in d["verdict"].items()}
    fields["assumes"] = tuple(fields["assumes"] or ())
    verdict = Verdict(**fields)
    return lambda _: verdict


_READERS: dict[str, Callable[[Description], Reader]] = {
    "table": _table,
    "point": _point,
    "labels": _labels,
    "marginals": _marginals,
    "gaussians": _gaussians,
    "real point": _real_point,
    "fit": _fit,
    "verdict": _verdict,
    "text": lambda d: lambda _: d.get("text", ""),
}
